"""The workflow's jobs, each with its rule, inputs and outputs."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple


class Job(NamedTuple):
    """One job of the workflow."""

    rule: str
    inputs: list[str]
    outputs: list[str]


def list_upstream_jobs(targets: Iterable[str], rules: Iterable[Any]) -> list[Job]:
    """Return the jobs that `targets` depend on, from Snakemake's `rules`: a cluster job's DAG has only that job."""
    rules, pending = list(rules), list(targets)
    jobs, visited = [], set()
    while pending:
        if (path := pending.pop()) in visited:
            continue
        visited.add(path)
        if rule := next((rule for rule in rules if rule.is_producer(path)), None):
            wildcards = rule.get_wildcards(path)
            inputs, outputs = rule.expand_input(wildcards)[0], rule.expand_output(wildcards)[0]
            job = Job(rule.name, [str(file) for file in inputs], [str(file) for file in outputs])
            jobs.append(job)
            visited.update(job.outputs)
            pending += job.inputs
    return sorted(jobs)


def map_outputs_to_jobs(jobs: Iterable[Job], results_directory: Path) -> dict[str, Job]:
    """Map each existing output in `results_directory`, as a relative path, to the job that produced it."""
    return {
        Path(output).relative_to(results_directory).as_posix(): job
        for job in jobs
        for output in job.outputs
        if Path(output).is_relative_to(results_directory) and Path(output).is_file()
    }
