"""Plan a run while Snakemake reads the rules, and install the hooks that start and finish it."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.cli import get_argument_parser
from snakemake.logging import logger
from snakemake.settings.types import DeploymentMethod

from goodarms.exceptions import GoodarmsError
from goodarms.experiments.execution.launch import launch_run, load_plan, wait_for_killed_run
from goodarms.experiments.execution.manifest import OutputConflictError
from goodarms.experiments.execution.orphaned_jobs import RUN_TOKEN_VARIABLE, register_job
from goodarms.experiments.execution.snakemake import internals
from goodarms.experiments.execution.snakemake.conda_environment import write_conda_environment
from goodarms.experiments.execution.snakemake.config_files import find_experiment_origins, merge_with_defaults
from goodarms.experiments.execution.snakemake.log_filter import install_log_filter, log_status
from goodarms.experiments.execution.snakemake.output_guard import OutputGuard
from goodarms.experiments.execution.snakemake.progress import ProgressHandler, format_estimate
from goodarms.experiments.execution.snakemake.slurm import configure_status_queries
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.project import PROJECT_DIRECTORY
from goodarms.experiments.resource_usage import format_total_usage


@contextmanager
def _exit_on_user_error() -> Iterator[None]:
    """Exit with the message of an error that the user can correct, for which Snakemake would print a traceback."""
    try:
        yield
    except (GoodarmsError, OutputConflictError) as error:
        sys.exit(str(error))


class WorkflowRun:
    """The state that the rules share. Create it in a file in the directory of the rules."""

    def __init__(self, workflow: Any, config: dict[str, Any], config_files: Sequence[Path]) -> None:
        self._workflow, self._is_module = workflow, internals.is_module(workflow)
        with _exit_on_user_error():
            self.plan = self._create_plan(config, config_files)
            self.conda_environment = str(self._get_conda_environment())
        self.record_path = self.plan.results_directory / "run.json"
        self.report_log_path = self.plan.results_directory / "logs" / "report_and_crate.log"
        self._guard = OutputGuard(workflow, self.plan.results_directory)
        self._start_time, self._is_reconciled = time.time(), False

    def install_hooks(self) -> None:
        """Make Snakemake lock and protect the results directory, and report on the run."""
        # Jobs use the Python that runs Snakemake, whether or not its environment is activated.
        os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
        hooks = {"onstart": self._start_run, "onsuccess": self._log_summary}
        internals.add_hooks(self._workflow, self.plan.results_directory, **hooks)
        if self._workflow.is_main_process:
            self._guard.guard_deletion()
            internals.call_before(self._workflow, "execute", self._prepare_execution)

    def get_job_spec_path(self, wildcards: Any) -> Path:
        """Return the input of the job for `wildcards.shard`."""
        # Only an input function runs after Snakemake opens its metadata, and before it decides which jobs to run.
        if self._workflow.is_main_process and not self._is_reconciled:
            self._reconcile_metadata()
            self._is_reconciled = True
        return self.plan.results_directory / "instances" / "shards" / f"{wildcards.shard}.json"

    def _create_plan(self, config: dict[str, Any], config_files: Sequence[Path]) -> Plan:
        workflow, results_directory = self._workflow, Path(str(config.get("results", "results"))).expanduser()
        if not workflow.is_main_process:
            # Planning again in a cluster job would see other shards, or an edited config.
            register_job(results_directory)
            return load_plan(results_directory)
        if internals.has_prefix(workflow):
            sys.exit(
                "goodarms takes no prefix. Set its directory with the key `results` of the module's config."
            )
        if not workflow.output_settings.dryrun:
            wait_for_killed_run(results_directory, log_status)
        # The tables' inputs depend on the target, which Snakemake does not expose while it reads the rules.
        papers_only = get_argument_parser().parse_known_args()[0].targets == ["papers"]
        raw_config = merge_with_defaults(config) if self._is_module else config
        plan = Plan(raw_config, papers_only, find_experiment_origins(workflow), config_files)
        if plan.shard_plan.new:
            log_status(format_estimate(plan))
        return plan

    def _get_conda_environment(self) -> Path:
        if DeploymentMethod.CONDA in self._workflow.deployment_settings.deployment_method:
            return write_conda_environment(self._workflow.snakemake_tmp_dir)
        return PROJECT_DIRECTORY / "environment.yml"

    def _reconcile_metadata(self) -> None:
        """Check shards, trace job specs and run.json by content: Snakemake's metadata may be outdated or deleted."""
        plan = self.plan
        # A shard is written atomically, and planning has verified it, even if its job outlived Snakemake.
        finished_paths = {str(plan.get_shard_path(shard)) for shard in plan.shard_plan.finished}
        internals.mark_outputs_complete(self._workflow, finished_paths)
        expected_texts = {
            plan.results_directory / "instances" / "traces" / f"{name}.json": plan.get_trace_job_spec(name)
            for name in plan.traces
        }
        for path, text in (expected_texts | {self.record_path: plan.serialize_record()}).items():
            if path.is_file() and path.read_bytes().strip() != text.encode():
                internals.force_output(self._workflow, path)

    def _prepare_execution(self, executor_settings: Any, **_: Any) -> None:
        if self._workflow.execution_settings.no_hooks and not self._workflow.output_settings.dryrun:
            sys.exit(
                "goodarms cannot run with --no-hooks: its onstart hook locks and protects the results directory."
            )
        configure_status_queries(executor_settings)

    def _start_run(self, log_paths: Sequence[str]) -> None:
        workflow = self._workflow
        with _exit_on_user_error():
            self._guard.track_jobs(launch_run(self.plan, self._guard.list_paths(), log_status))
        workflow.register_envvars(RUN_TOKEN_VARIABLE)
        logger.addHandler(ProgressHandler(self.plan))
        if self._is_module:
            return  # the main workflow controls the terminal and the scheduler
        if not (workflow.output_settings.verbose or workflow.output_settings.printshellcmds):
            install_log_filter()
            for path in log_paths:
                log_status(f"Every job is listed in {os.path.relpath(path)}")
        if not workflow.non_local_exec:
            internals.disable_rate_limiter(workflow)

    def _log_summary(self, _log_paths: Sequence[str]) -> None:
        directory = self.plan.results_directory
        # Cluster jobs are not children of this process, so their total CPU time is unknown.
        if not self._workflow.non_local_exec:
            job_logs = [*directory.glob("logs/simulate/**/*.log"), *directory.glob("logs/trace/*.log")]
            log_status(format_total_usage(filter(self._is_from_this_run, job_logs)))
        if self._is_from_this_run(self.report_log_path):
            log_status(self.report_log_path.read_text(encoding="utf-8").strip())
        else:
            log_status(f"The results are in {directory}")

    def _is_from_this_run(self, path: Path) -> bool:
        return path.exists() and path.stat().st_mtime >= self._start_time
