"""Connect the manifest to Snakemake, which deletes a job's outputs and logs before it runs the job."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from goodarms.experiments.execution.manifest import Manifest
from goodarms.experiments.execution.snakemake.internals import call_after, call_before


class OutputGuard:
    """Guards the files in `results_directory` of the rules defined beside the file that Snakemake is reading."""

    def __init__(self, workflow: Any, results_directory: Path) -> None:
        self._workflow, self._results_directory = workflow, results_directory
        # A workflow that uses this one as a module may write its own files to the same directory.
        self._rules_directory = workflow.current_basedir

    def list_paths(self) -> list[Path]:
        """Return the outputs and logs of every job behind the targets, whether or not it has to run."""
        return self._select_paths(self._workflow.dag.jobs, "output", "log")

    def track_jobs(self, manifest: Manifest) -> None:
        """Claim each job's files in `manifest` before it starts, and record their checksums when it ends."""

        def claim_files(jobs: Iterable[Any], **_: Any) -> None:
            if paths := self._select_paths(jobs, "output", "log"):
                manifest.claim_paths(paths)

        def record_files(job: Any) -> None:
            if paths := self._select_paths([job], "output"):
                manifest.record_outputs(paths)

        call_before(self._workflow.scheduler, "run", claim_files)
        call_after(self._workflow.persistence, "finished", record_files)

    def guard_deletion(self) -> None:
        """Make `--delete-all-output` fail before its first deletion if an output is not the pipeline's."""
        workflow = self._workflow

        def validate_outputs(only_temp: bool, dryrun: bool) -> None:
            if not only_temp:
                paths = self._select_paths(workflow.dag.jobs, "output")
                Manifest(self._results_directory).validate_paths(paths)

        call_before(workflow, "_build_dag", lambda: call_before(workflow.dag, "clean", validate_outputs))

    def _select_paths(self, jobs: Iterable[Any], *attributes: str) -> list[Path]:
        paths = [
            Path(file)
            for job_or_group in jobs
            for job in (job_or_group.jobs if job_or_group.is_group() else [job_or_group])
            if job.rule.basedir == self._rules_directory and "shard" not in job.rule.wildcard_names
            for attribute in attributes
            for file in getattr(job, attribute)
        ]
        return [path for path in paths if path.is_relative_to(self._results_directory)]
