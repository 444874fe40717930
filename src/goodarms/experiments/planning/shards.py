"""Shards: content-addressed Arrow IPC files of simulated trials.

Each record batch holds one slice of trials. An empty batch precedes them, with the job spec and the slices' names as
its metadata; in the footer, these would be parsed on every read. Arrow has no checksums, so the footer holds a CRC-32
of all other bytes of the file.
"""

import io
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import pyarrow as pa

from goodarms.experiments.planning.job_specs import TrialSlice
from goodarms.experiments.planning.simulation_spec import SimulationSpec
from goodarms.utils.files import write_atomically

SHARD_SUFFIX = ".arrow"

_SCALAR_FIELDS = [
    ("trial", "<i8"),
    ("pulls", "<i8"),
    ("answer", "i1"),
    ("arm", "<i4"),
    ("correct", "?"),
    ("guess_correct", "?"),
]
_LIST_FIELDS = [("identified", "<i4"), ("times", "<i8")]
# Change the version with the layout: a file without this prefix fails the checksum, and is never parsed.
_CHECKSUM_PREFIX = b"goodarms shard 1, crc32 "
_CHECKSUM_LENGTH = 8


def create_record_dtype(simulation: SimulationSpec) -> np.dtype:
    """Return the dtype of one trial. A single identified arm needs no lists: it is `arm`, at the last pull."""
    length = simulation.max_identified_count
    list_fields = [(name, dtype, (length,)) for name, dtype in _LIST_FIELDS if length > 1]
    return np.dtype([*_SCALAR_FIELDS, *list_fields])


def write_shard(path: Path, job_spec: str, results: Sequence[tuple[TrialSlice, NDArray]]) -> None:
    """Write `job_spec` and the trial records of each slice in `results` to `path`, atomically."""
    header, buffer = _convert_to_batch(np.empty(0, _SCALAR_FIELDS)), io.BytesIO()
    names = " ".join(trial_slice.name for trial_slice, _ in results)
    footer = {"checksum": _CHECKSUM_PREFIX + b"0" * _CHECKSUM_LENGTH}
    with pa.ipc.new_file(buffer, header.schema, metadata=footer) as writer:
        writer.write_batch(header, custom_metadata={"job_spec": job_spec, "names": names})
        for _, records in results:
            writer.write_batch(_convert_to_batch(records))
    offset, checksum = _compute_checksum(buffer.getvalue())
    buffer.seek(offset)
    buffer.write(checksum)
    with write_atomically(path) as file:
        file.write(buffer.getbuffer())


def _compute_checksum(content: bytes) -> tuple[int, bytes]:
    """Return the offset of the checksum in `content`, and the CRC-32 of the bytes before and after the checksum."""
    offset, view = content.rfind(_CHECKSUM_PREFIX) + len(_CHECKSUM_PREFIX), memoryview(content)
    return offset, b"%08x" % zlib.crc32(view[offset + _CHECKSUM_LENGTH :], zlib.crc32(view[:offset]))


def _convert_to_batch(records: NDArray) -> pa.RecordBatch:
    columns = {name: _convert_to_array(records[name]) for name, _ in _SCALAR_FIELDS}
    for name, dtype in _LIST_FIELDS:
        rows = records[name] if name in (records.dtype.names or ()) else np.empty((len(records), 0), dtype)
        offsets = np.arange(len(rows) + 1, dtype=np.int32) * rows.shape[1]
        columns[name] = pa.ListArray.from_arrays(_convert_to_array(offsets), _convert_to_array(rows))
    return pa.RecordBatch.from_arrays(list(columns.values()), list(columns))


def _convert_to_array(values: NDArray) -> pa.Array:
    """Return `values` as a flat Arrow array. `pa.array` would import pandas in every simulation job."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else values.ravel()
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), values.size, [None, pa.py_buffer(data)])


def _read_header(source: bytes | pa.NativeFile, key: str) -> str:
    return pa.ipc.open_file(source).get_batch_with_custom_metadata(0).custom_metadata[key].decode()


def read_job_spec(path: Path) -> str:
    """Return the job spec that the shard at `path` was simulated from."""
    with pa.OSFile(str(path)) as file:
        return _read_header(file, "job_spec")


class StoredSlice(NamedTuple):
    """The location of a slice of trials on disk."""

    path: Path
    batch_index: int
    trials: range


class ShardStore:
    """An index of the trials in some shards. It skips those with a wrong checksum, and lists them in `damaged`."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.damaged: list[Path] = []
        self._slices: dict[str, list[StoredSlice]] = defaultdict(list)
        for path in sorted(paths):
            content = path.read_bytes()
            offset, checksum = _compute_checksum(content)
            if not content.startswith(_CHECKSUM_PREFIX + checksum, offset - len(_CHECKSUM_PREFIX)):
                self.damaged.append(path)
                continue
            for batch_index, name in enumerate(_read_header(content, "names").split(), start=1):
                key, start, stop = name.split("_")
                self._slices[key].append(StoredSlice(path, batch_index, range(int(start), int(stop))))

    def find_slices(
        self, simulation: SimulationSpec, trial_count: int
    ) -> tuple[list[StoredSlice], list[range]]:
        """Return the stored slices that cover the first `trial_count` trials, and the gaps between them."""
        slices, gaps, covered_count = [], [], 0
        candidates = self._slices[simulation.key]
        for stored in sorted(candidates, key=lambda stored: (stored.trials.start, -stored.trials.stop)):
            if max(covered_count, stored.trials.start) >= min(trial_count, stored.trials.stop):
                continue
            if stored.trials.start > covered_count:
                gaps.append(range(covered_count, stored.trials.start))
            slices.append(stored)
            covered_count = stored.trials.stop
        if covered_count < trial_count:
            gaps.append(range(covered_count, trial_count))
        return slices, gaps

    def read_trials(self, simulation: SimulationSpec, trial_count: int) -> NDArray:
        """Return the records of the first `trial_count` trials. Raise RuntimeError if one is missing."""
        slices, gaps = self.find_slices(simulation, trial_count)
        if gaps:
            damage = "".join(f"; {path} is damaged" for path in self.damaged)
            raise RuntimeError(
                f"no shard holds trial {gaps[0].start} of {simulation.algorithm_name} for its current code"
                f"{damage}; start the run again"
            )
        records = np.empty(trial_count, create_record_dtype(simulation))
        for path, batch_index, trials in slices:
            destination = records[trials.start : trials.stop]
            with pa.OSFile(str(path)) as file:
                batch = pa.ipc.open_file(file).get_batch(batch_index).slice(0, len(destination))
            for name in records.dtype.names or ():
                column = batch[name].flatten() if records.dtype[name].shape else batch[name]
                destination[name] = column.to_numpy(zero_copy_only=False).reshape(destination[name].shape)
        return records
