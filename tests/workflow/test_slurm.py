"""The shipped profile on a real Slurm. With GOODARMS_REQUIRE_SLURM set, its absence is a failure."""

import os
import re
import subprocess
from contextlib import ExitStack, closing

import pytest
from local_slurm import SlurmUnavailableError, start_local_slurm
from pipeline_runs import PROJECT_DIRECTORY, Workspace, wait_until

pytestmark = pytest.mark.slow

PROFILE = ("--profile", PROJECT_DIRECTORY / "workflow/profiles/slurm")
FAST_POLLING = ("--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1")


@pytest.fixture
def cluster():
    with ExitStack() as stack:
        try:
            environment = stack.enter_context(start_local_slurm())
        except SlurmUnavailableError as error:
            (pytest.fail if os.getenv("GOODARMS_REQUIRE_SLURM") else pytest.skip)(str(error))
        yield environment


def list_jobs(cluster, state, fields="%i %l %m"):
    """Return the `fields` of each job in `state`: by default its id, time limit and memory."""
    command = ["squeue", "--noheader", f"--states={state}", f"--format={fields}", "--sort=i"]
    return [line.split() for line in subprocess.check_output(command, env=cluster, text=True).splitlines()]


def test_preempted_job_is_retried_with_more_resources_and_matches_local_run(cluster, tmp_path_factory):
    with closing(Workspace(tmp_path_factory.mktemp("local"))) as local:
        local.run_to_completion()
    with closing(Workspace(tmp_path_factory.mktemp("cluster"), cluster)) as remote:
        process = remote.start_until_blocked(*PROFILE, *FAST_POLLING)
        [(job_id, minutes, memory)] = list_jobs(cluster, "RUNNING")
        # The jobs that are yet to start must follow the plan, and not this edit.
        remote.write_config(trials=7)
        [[node]] = list_jobs(cluster, "RUNNING", "%N")
        urgent_job = [
            "sbatch",
            "--partition=urgent",
            f"--nodelist={node}",
            "--output=/dev/null",
            "--wrap=false",
        ]
        subprocess.run(urgent_job, env=cluster, check=True)
        wait_until(lambda: list_jobs(cluster, "PREEMPTED"), process)
        remote.barrier_path.unlink()
        output = remote.wait_for_success(process)

    assert re.search(rf"SLURM jobid {job_id} \(log: .*{job_id}\.log\)", output)
    assert remote.read_tables() == local.read_tables()
    _, (_, retry_minutes, retry_memory), _ = list_jobs(cluster, "COMPLETED")
    assert int(retry_minutes.split(":")[0]) == 2 * int(minutes.split(":")[0])
    assert int(retry_memory.removesuffix("M")) == 2 * int(memory.removesuffix("M"))


def test_restart_reuses_running_jobs_and_cancels_queued_jobs(cluster, tmp_path):
    def set_partition_state(state):
        subprocess.run(
            ["scontrol", "update", "PartitionName=debug", f"State={state}"], env=cluster, check=True
        )

    with closing(Workspace(tmp_path, cluster)) as workspace:
        # Only the second node, so that the second of the two jobs has to queue.
        subprocess.run(
            ["scontrol", "update", "NodeName=first", "State=drain", "Reason=test"], env=cluster, check=True
        )
        workspace.write_config(algorithms=[{"name": "uniform", "trials": 2}])
        workspace.barrier_path.touch()
        options = (*PROFILE, *FAST_POLLING, "--config", "shard_seconds=1e-9")
        first = workspace.start_run(*options)
        wait_until(lambda: (tmp_path / "arrivals").exists() and list_jobs(cluster, "PENDING"), first)
        first.kill()
        first.wait()
        [[queued_job_id]] = list_jobs(cluster, "PENDING", "%i")
        set_partition_state("down")

        second = workspace.start_run(*options)
        wait_until(lambda: "Waiting for the orphaned jobs" in second.log_path.read_text(), second)
        workspace.barrier_path.unlink()
        wait_until(lambda: len(list_jobs(cluster, "PENDING")) == 2, second)
        set_partition_state("up")
        workspace.wait_for_success(second)
    assert workspace.count_barrier_arrivals() == len(workspace.get_shard_mtimes()) == 2
    assert list_jobs(cluster, "FAILED", "%i") == [[queued_job_id]]
    assert {node for [node] in list_jobs(cluster, "COMPLETED", "%N")} == {"second"}
