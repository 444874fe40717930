"""Reject a run that is too large to plan, before the step that would exhaust time or memory."""

from collections.abc import Sequence

from goodarms.experiments.config.errors import ConfigKeyError, wrap_config_errors
from goodarms.experiments.config.schema import Config, Experiment
from goodarms.experiments.config.sources import FamilySource, GroupsSource, MeansSource, RandomSource
from goodarms.experiments.planning.job_specs import TrialSlice
from goodarms.experiments.resource_usage import format_duration
from goodarms.experiments.suite_registry import get_families

MAX_CELLS = 100_000
MAX_TOTAL_ARMS = 50_000_000
MAX_JOBS = 10_000
MAX_JOB_SPEC_BYTES = 2_000_000_000
# The approximate size of one slice in a job spec.
_BYTES_PER_SLICE, _BYTES_PER_ARM = 400, 20


def validate_grid_limits(config: Config) -> None:
    """Raise ConfigError if the grids exceed MAX_CELLS, or MAX_TOTAL_ARMS summed over their cells."""
    sizes = {}
    for name, experiment in config.selected_experiments.items():
        with wrap_config_errors(f"experiments.{name}.algorithms"):
            sizes[name] = measure_grid(experiment)
    for index, (unit, limit) in enumerate([("cells", MAX_CELLS), ("arms in all its cells", MAX_TOTAL_ARMS)]):
        counts = {name: size[index] for name, size in sizes.items()}
        if (total := sum(counts.values())) > limit:
            largest = max(counts, key=counts.__getitem__)
            reason = f"the run has {total:,} {unit}, and the limit is {limit:,}"
            raise ConfigKeyError(f"experiments.{largest}", f"{reason}; shorten the lists or split the run")


def measure_grid(experiment: Experiment) -> tuple[int, int]:
    """Return the cell count and the sum of K over the cells, without `omit` and `every_stop`."""
    instance_count, arm_count = _measure_source(experiment)
    cells_per_instance = (
        len(experiment.delta)
        * max(len(experiment.question_keys.create_questions()), 1)
        * len(experiment.max_pulls)
        * sum(len(entry.expand_sweep()) for entry in experiment.algorithms)
    )
    return instance_count * cells_per_instance, arm_count * cells_per_instance


def _measure_source(experiment: Experiment) -> tuple[int, int]:
    """Return the instance count and the sum of K. For random instances and tables, that sum is a lower bound."""
    match source := experiment.source:
        case FamilySource():
            families = [get_families()[name] for name in source.family]
            count_per_K = sum(len(source.M or ()) if family.takes_M else 1 for family in families)
            return count_per_K * len(source.K), count_per_K * sum(source.K)
        case MeansSource():
            return len(source.means), sum(map(len, source.means.values()))
        case GroupsSource():
            return len(source.arms), sum(group.count for groups in source.arms.values() for group in groups)
        case RandomSource():
            return source.random.instances, source.random.instances * source.random.K[0]
    return 1, 1


def validate_job_limits(batches: Sequence[tuple[Sequence[TrialSlice], int]], cpu_seconds: float) -> None:
    """Raise ConfigError above MAX_JOBS or MAX_JOB_SPEC_BYTES. A batch is a list of slices and their shard count."""
    job_count = sum(shard_count for _, shard_count in batches)
    job_spec_bytes = sum(
        min(shard_count, len(trials)) * (_BYTES_PER_SLICE + _BYTES_PER_ARM * len(simulation.means))
        for slices, shard_count in batches
        for simulation, trials in slices
    )
    if job_count > MAX_JOBS or job_spec_bytes > MAX_JOB_SPEC_BYTES:
        raise ConfigKeyError(
            "shard_seconds",
            f"the run needs about {format_duration(cpu_seconds)} of CPU time, in {job_count:,} jobs with "
            f"{job_spec_bytes / 1e9:,.1f} GB of input files, and the limits are {MAX_JOBS:,} jobs and "
            f"{MAX_JOB_SPEC_BYTES / 1e9:g} GB; lower trials or raise shard_seconds",
        )
