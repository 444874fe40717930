"""Correct the status queries of Snakemake's Slurm executor plugin where they would make it poll forever."""

import asyncio
import logging
from typing import Any

import snakemake_executor_plugin_slurm as plugin
from snakemake_executor_plugin_slurm.job_status_query import query_job_status, query_job_status_sacct

_logger = logging.getLogger(__name__)


def configure_status_queries(executor_settings: Any) -> None:
    """If the executor is Slurm's, use `sacct` only where accounting works, and install `query_job_states`."""
    if not isinstance(executor_settings, plugin.ExecutorSettings):
        return
    # The plugin's default is sacct whenever that program is installed.
    if executor_settings.status_command == "sacct":
        states, _ = asyncio.run(query_job_status(query_job_status_sacct("goodarms-probe"), _logger))
        if states is None:
            executor_settings.status_command = "squeue"
    plugin.query_job_status = query_job_states


async def query_job_states(
    command: str, logger: logging.Logger
) -> tuple[dict[str, str] | None, float | None]:
    """Run the plugin's status `command`. Return each job's state as the plugin recognises it, and the query time."""
    is_sacct = command.startswith("sacct")
    # Without --all, squeue omits hidden partitions.
    states, seconds = await query_job_status(command if is_sacct else f"{command} --all", logger)
    if states is None:
        return None, None
    # sacct reports "CANCELLED by UID".
    states = {job_id: state.partition(" ")[0] for job_id, state in states.items()}
    if "PREEMPTED" in states.values():
        # The plugin waits for Slurm to requeue a preempted job, which PreemptMode=CANCEL never does.
        queue_command = "squeue --me --all --noheader --format=%i|%T" + " --clusters=all" * is_sacct
        queued_states, _ = await query_job_status(queue_command, logger)
        for job_id, state in states.items():
            if state == "PREEMPTED" and queued_states is not None and job_id not in queued_states:
                states[job_id] = "CANCELLED"
    return states, seconds
