"""The shard file format."""

import numpy as np
import pyarrow as pa
import pytest

from goodarms.experiments.planning.job_specs import TrialSlice
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.planning.shards import ShardStore, create_record_dtype, read_job_spec, write_shard
from goodarms.utils.files import write_atomically

TINY_SHARDS = {"shard_seconds": 1e-9}


@pytest.mark.slow
def test_read_trials_raises_for_missing_trial(config_factory, shard_simulator):
    plan = Plan(config_factory(TINY_SHARDS))
    with pytest.raises(RuntimeError, match="no shard holds trial"):
        ShardStore(shard_simulator(plan)[1:]).read_trials(plan.cells[0].simulation, 12)


def test_atomic_write_leaves_no_file_on_failure(tmp_path):
    with pytest.raises(OSError, match="disk full"), write_atomically(tmp_path / "shard.arrow") as file:
        file.write(b"half")
        raise OSError("disk full")
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def written_shard(config_factory, tmp_path):
    """The path of a shard of random records, with and without list fields, and those records by slice."""
    rng, results = np.random.default_rng(0), []
    for question in ("classify", "find_one"):
        [cell] = Plan(config_factory(question=question, algorithms="scout")).cells
        records = np.empty(22, create_record_dtype(cell.simulation))[::2]
        for name in records.dtype.names:
            records[name] = rng.integers(-1, 2, records[name].shape)
        results.append((TrialSlice(cell.simulation, range(11)), records))
    write_shard(tmp_path / "shard.arrow", "the job spec", results)
    return tmp_path / "shard.arrow", results


@pytest.mark.parametrize("trial_count", [0, 1, 9, 11])
def test_shard_round_trips_records(written_shard, trial_count):
    path, results = written_shard
    assert read_job_spec(path) == "the job spec"
    for (simulation, _), records in results:
        actual = ShardStore([path]).read_trials(simulation, trial_count)
        np.testing.assert_array_equal(actual, records[:trial_count], strict=True)


def test_shard_is_plain_arrow_file(written_shard):
    path, results = written_shard
    table = pa.ipc.open_file(path.read_bytes()).read_all()
    table.validate(full=True)
    assert table["identified"].to_pylist() == results[0][1]["identified"].tolist() + [[]] * 11


@pytest.mark.slow
def test_store_detects_flip_and_truncation_at_every_offset(written_shard):
    path, results = written_shard
    content = path.read_bytes()
    for offset, byte in enumerate(content):
        for damaged in (content[:offset], content[:offset] + bytes([byte ^ 1]) + content[offset + 1 :]):
            path.unlink()  # ext4 flushes a file that is overwritten in place
            path.write_bytes(damaged)
            assert ShardStore([path]).damaged == [path]
    with pytest.raises(RuntimeError, match=r"shard\.arrow is damaged"):
        ShardStore([path]).read_trials(results[0][0].simulation, 1)
