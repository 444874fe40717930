"""Real runs lose no work when they are killed, run out of disk space or are started twice."""

import json
import os
import re
import resource
import shutil
import signal
from contextlib import closing

import pandas as pd
import pytest
from pipeline_runs import BARRIER_SCRIPT, TIMEOUT_SECONDS, Workspace, wait_until

from goodarms.experiments.execution.leases import is_lease_held
from goodarms.experiments.planning.shards import read_job_spec

pytestmark = pytest.mark.slow

NO_FLOCK_SCRIPT = """
import errno
import fcntl


def raise_no_locks(*arguments):
    raise OSError(errno.ENOLCK, "No locks available")


fcntl.flock = raise_no_locks
"""


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path)) as workspace:
        yield workspace


@pytest.fixture(scope="module")
def expected_tables(tmp_path_factory):
    with closing(Workspace(tmp_path_factory.mktemp("expected_tables"))) as workspace:
        workspace.run_to_completion()
        return workspace.read_tables()


def test_second_run_is_rejected_until_first_is_killed_with_its_jobs(workspace, expected_tables):
    first = workspace.start_until_blocked()
    finished = workspace.get_shard_mtimes()
    second = workspace.start_run()
    assert second.wait(TIMEOUT_SECONDS) != 0
    assert "Another run is writing to" in second.log_path.read_text()
    assert "Traceback" not in second.log_path.read_text()

    os.killpg(first.pid, signal.SIGKILL)
    first.wait()
    workspace.barrier_path.unlink()
    workspace.run_to_completion()
    assert finished.items() < workspace.get_shard_mtimes().items()
    assert workspace.read_tables() == expected_tables


def test_shard_of_orphaned_job_is_kept(workspace, expected_tables):
    first = workspace.start_until_blocked()
    first.kill()
    first.wait()
    orphan_log = next(workspace.results_directory.glob("logs/simulate/uniform/*/*.log"))
    workspace.barrier_path.unlink()
    wait_until(lambda: "Usage" in orphan_log.read_text())
    finished = workspace.get_shard_mtimes()
    assert len(finished) == 2
    workspace.run_to_completion()
    assert workspace.get_shard_mtimes() == finished
    assert workspace.read_tables() == expected_tables


def test_run_waits_for_orphaned_jobs_and_reuses_their_shards(workspace, expected_tables):
    first = workspace.start_until_blocked()
    first.kill()
    first.wait()
    second = workspace.start_run()
    wait_until(lambda: "Waiting for the orphaned jobs" in second.log_path.read_text(), second)
    workspace.barrier_path.unlink()
    workspace.wait_for_success(second)
    assert workspace.count_barrier_arrivals() == 1
    assert workspace.read_tables() == expected_tables


def test_deleting_jobs_directory_cancels_orphaned_jobs(workspace):
    first = workspace.start_until_blocked()
    first.kill()
    first.wait()
    orphan_log = next(workspace.results_directory.glob("logs/simulate/uniform/*/*.log"))
    shutil.rmtree(workspace.results_directory / ".jobs")
    wait_until(lambda: "cancelled" in orphan_log.read_text())


def test_run_works_without_flock(workspace, expected_tables):
    (workspace.path / "sitecustomize.py").write_text(BARRIER_SCRIPT + NO_FLOCK_SCRIPT)
    first = workspace.start_until_blocked()
    second = workspace.start_run()
    assert second.wait(TIMEOUT_SECONDS) != 0 and "Another run is writing to" in second.log_path.read_text()
    workspace.barrier_path.unlink()
    workspace.wait_for_success(first)
    workspace.run_to_completion("--cores", "2", "--forcerun", "tables")
    assert workspace.read_tables() == expected_tables


def test_dry_run_changes_no_file_after_kill_with_damaged_shard(workspace):
    def read_files():
        return {path: path.read_bytes() for path in workspace.path.glob("[r.]*/**/*") if path.is_file()}

    first = workspace.start_until_blocked()
    first.kill()
    first.wait()
    [damaged] = workspace.get_shard_mtimes()
    workspace.barrier_path.unlink()
    wait_until(lambda: not any(map(is_lease_held, workspace.results_directory.glob(".jobs/*/*"))))
    os.truncate(damaged, 300)
    before = read_files()
    output = workspace.run_to_completion("--dry-run")
    assert len(re.findall("^rule simulate", output, re.MULTILINE)) == 1
    assert read_files().items() >= before.items()
    workspace.run_to_completion()
    assert not damaged.exists()


def test_config_change_is_applied_without_snakemake_metadata(workspace):
    workspace.write_config(algorithms=["apgai"])
    workspace.run_to_completion()
    shutil.rmtree(workspace.path / ".snakemake")
    workspace.write_config(algorithms=["apgai"], trials=7)
    workspace.run_to_completion()
    assert pd.read_csv(workspace.results_directory / "tables/summary.csv")["trials"].tolist() == [7]


def test_run_recovers_after_full_disk(workspace):
    workspace.write_config(algorithms=["apgai"])
    workspace.run_to_completion()
    finished = workspace.get_shard_mtimes()
    workspace.write_config(algorithms=["apgai"], trials=20_000)
    limited_process = workspace.start_run(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
    )
    assert limited_process.wait(TIMEOUT_SECONDS) != 0
    assert "File too large" in limited_process.log_path.read_text()
    assert workspace.get_shard_mtimes() == finished

    workspace.run_to_completion()
    [new_shard] = workspace.get_shard_mtimes().keys() - finished.keys()
    assert [entry["trials"] for entry in json.loads(read_job_spec(new_shard))] == [[20, 20_000]]
    recovered = workspace.read_tables()
    shutil.rmtree(workspace.results_directory)
    workspace.run_to_completion()
    assert workspace.read_tables() == recovered


def test_run_reports_progress_and_cpu_time(workspace):
    process = workspace.start_until_blocked()
    wait_until(lambda: re.search(r"Simulated \d+% of the work; about", process.log_path.read_text()), process)
    workspace.barrier_path.unlink()
    output = workspace.wait_for_success(process)
    assert re.search(r"Running tables\nCPU time: \d+ s, of which.*\nThe results are in results\n$", output)
    assert "rule simulate" not in output
    assert "rule simulate" in (workspace.path / re.search("is listed in (.*)", output)[1]).read_text()
