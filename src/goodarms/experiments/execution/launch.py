"""Lock and prepare a results directory for one run, and store the run's plan for its cluster jobs."""

import pickle
from collections.abc import Callable, Iterable
from pathlib import Path

from goodarms.exceptions import GoodarmsError
from goodarms.experiments.execution.archive import archive_last_run
from goodarms.experiments.execution.leases import LEASE_SECONDS, acquire_lease, is_lease_held, is_lease_path
from goodarms.experiments.execution.manifest import PLAN_NAME, Manifest, OutputConflictError
from goodarms.experiments.execution.orphaned_jobs import register_run, wait_for_orphaned_jobs
from goodarms.experiments.planning.plan import Plan
from goodarms.utils.files import delete_partial_files, write_atomically

_LOCK_NAME = ".lock"


class DirectoryLockedError(GoodarmsError):
    """Another run is writing to the results directory."""


def wait_for_killed_run(results_directory: Path, log: Callable[[str], object]) -> None:
    """Wait for the jobs of a killed run. Return at once if the run is alive, which `launch_run` then reports."""
    lock_path = results_directory / _LOCK_NAME
    if is_lease_path(lock_path) and not is_lease_held(lock_path):
        wait_for_orphaned_jobs(results_directory, log)


def launch_run(plan: Plan, output_paths: Iterable[Path], log: Callable[[str], object]) -> Manifest:
    """Lock the results directory, archive another run's outputs, and write the jobs' inputs.

    Raise OutputConflictError, before any file is changed, if the pipeline did not write one of `output_paths`.
    """
    directory = plan.results_directory
    (directory / PLAN_NAME).parent.mkdir(parents=True, exist_ok=True)
    _lock_directory(directory)
    manifest = Manifest(directory)
    if manifest.is_legacy:
        manifest.adopt_legacy_files()
    manifest.validate_paths([*output_paths, directory / PLAN_NAME])
    if (manifest.is_legacy or manifest.run_id != plan.run_id) and (archive := archive_last_run(manifest)):
        log(f"The previous run's results are kept in {archive}")
    manifest.start_run(plan.run_id)
    register_run(directory)
    # Not the whole directory, which may contain the results directory of another live run.
    for subdirectory in ("datasets", "instances", "shards", "tables", "traces"):
        delete_partial_files(directory / subdirectory)
    for path in plan.shard_plan.damaged:
        path.unlink(missing_ok=True)
    plan.save_datasets()
    with write_atomically(directory / PLAN_NAME) as file:
        pickle.dump(plan, file)
    return manifest


def load_plan(results_directory: Path) -> Plan:
    """Load the plan that `launch_run` stored."""
    return pickle.loads((results_directory / PLAN_NAME).read_bytes())


def _lock_directory(directory: Path) -> None:
    """Lock `directory`. Unlike Snakemake's own lock, this one expires however the process ends."""
    lock_path = directory / _LOCK_NAME
    if not is_lease_path(lock_path):
        raise OutputConflictError(f"{lock_path} is not a lock file of goodarms; move or delete it.")
    try:
        acquire_lease(lock_path)
    except BlockingIOError:
        raise DirectoryLockedError(
            f"Another run is writing to {directory.resolve()}. Wait for it, stop it, "
            "or give this run its own directory with --config results=DIRECTORY. "
            f"If it has just been killed, its lock expires within {LEASE_SECONDS} s."
        ) from None
