"""Handle the jobs that outlive a killed run, under any executor.

Each run has a directory under `.jobs/`, in which its simulation jobs and cluster jobs hold leases. The next run waits
for those leases, and so reuses the jobs' shards. It then deletes the directory, which cancels the jobs still queued.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn
from uuid import uuid4

from goodarms.experiments.execution.leases import acquire_lease, is_lease_held
from goodarms.utils.files import UUID_PATTERN

RUN_TOKEN_VARIABLE = "GOODARMS_RUN"  # identifies the run that started a job
_JOBS_DIRECTORY_NAME = ".jobs"
_RUN_TOKEN = uuid4().hex


def wait_for_orphaned_jobs(results_directory: Path, log: Callable[[str], object]) -> None:
    """Wait until no job of an earlier run holds a lease. Change no file."""
    jobs_directory = results_directory / _JOBS_DIRECTORY_NAME

    def has_running_job() -> bool:
        return any(map(is_lease_held, jobs_directory.glob(f"{UUID_PATTERN}/{UUID_PATTERN}")))

    if has_running_job():
        log(f"Waiting for the orphaned jobs of an earlier run. To cancel them, delete {jobs_directory}")
        while has_running_job():
            time.sleep(0.5)


def register_run(results_directory: Path) -> None:
    """Cancel the remaining jobs of earlier runs, and create the lease directory of this run."""
    jobs_directory = results_directory / _JOBS_DIRECTORY_NAME
    for run_directory in jobs_directory.glob(UUID_PATTERN):
        shutil.rmtree(run_directory, ignore_errors=True)
    (jobs_directory / _RUN_TOKEN).mkdir(parents=True)
    os.environ[RUN_TOKEN_VARIABLE] = _RUN_TOKEN


def register_job(results_directory: Path) -> None:
    """Acquire this job's lease. Exit, now or later, if another run has taken over `results_directory`."""
    if run_token := os.getenv(RUN_TOKEN_VARIABLE):
        try:
            acquire_lease(results_directory / _JOBS_DIRECTORY_NAME / run_token / uuid4().hex, _abort_job)
        except FileNotFoundError, BlockingIOError:  # the latter if the next run is probing the lease
            _abort_job()


def _abort_job() -> NoReturn:
    message = "This job is cancelled: the run that started it no longer owns the results directory."
    print(message, file=sys.stderr, flush=True)
    # Skip Snakemake's cleanup of a failed job, which would delete the new run's output of the same name.
    os._exit(1)
