"""Report progress by estimated CPU time. Snakemake counts jobs, most of which are trivial."""

import logging
import math
import time

from goodarms.experiments.execution.snakemake.log_filter import log_status
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.resource_usage import format_duration

_MAX_PROGRESS_LINES = 20


def format_estimate(plan: Plan) -> str:
    """Return a line with the number of trials that `plan` must simulate and their estimated CPU time."""
    trial_count = sum(len(trials) for slices in plan.shard_plan.new.values() for _, trials in slices)
    cpu_time = format_duration(sum(plan.shard_plan.seconds.values()))
    return f"Trials to simulate: {trial_count:,}, at a rough estimate of {cpu_time} of CPU time"


def format_progress(completed_work: float, remaining_work: float, elapsed_seconds: float) -> str:
    """Return a line with the completed percentage, and the remaining time at the mean rate so far."""
    percentage = math.floor(100 * completed_work / (completed_work + remaining_work))
    remaining_time = format_duration(elapsed_seconds * remaining_work / completed_work)
    return f"Simulated {percentage}% of the work; about {remaining_time} left"


class ProgressHandler(logging.Handler):
    """Observes Snakemake's log, and logs the progress of the simulation and the start of each later step."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._pending = {plan.get_shard_path(name): work for name, work in plan.shard_plan.seconds.items()}
        self._work_per_line = sum(self._pending.values()) / _MAX_PROGRESS_LINES
        self._completed_work = self._reported_work = 0.0
        self._start_time = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        fields = vars(record)
        if fields.get("event") == "progress":
            self._update_progress()
        elif fields.get("event") == "job_info" and fields["log"] and not fields["wildcards"]:
            log_status(f"Running {fields['rule_name']}")

    def _update_progress(self) -> None:
        finished_paths = [path for path in self._pending if path.exists()]
        self._completed_work += sum(map(self._pending.pop, finished_paths))
        if self._pending and self._completed_work >= self._reported_work + self._work_per_line:
            self._reported_work = self._completed_work
            elapsed_seconds = time.monotonic() - self._start_time
            log_status(format_progress(self._completed_work, sum(self._pending.values()), elapsed_seconds))
