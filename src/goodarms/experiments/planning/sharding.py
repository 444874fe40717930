"""Find the trials that no shard holds, and partition them into new shards of about equal CPU time."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from goodarms.engine.algorithm import ResolvedAlgorithm
from goodarms.experiments.planning.cells import Cell
from goodarms.experiments.planning.job_specs import TrialSlice, group_by_sample_path
from goodarms.experiments.planning.limits import validate_job_limits
from goodarms.experiments.planning.shards import SHARD_SUFFIX, ShardStore
from goodarms.experiments.planning.simulation_spec import SimulationSpec, hash_content

# Estimates that size the shards and change no result. u is the time of one normal draw.
SECONDS_PER_U = 3e-9
TRIAL_OVERHEAD_U = 10_000
COMPILE_SECONDS = 2
MAX_TRIALS_PER_SHARD = 1_000_000
MAX_SMALL_SHARDS = 8
MIN_MIXED_SHARDS = 4  # so that several cores have a job

_MIXED_SUBDIRECTORY = "mixed"  # for shards with several algorithms
_SHARD_PATTERN = "[0-9a-f]" * 16 + SHARD_SUFFIX  # from `hash_content`; a file with any other name is ignored

type NewShard = tuple[str, list[TrialSlice]]  # its subdirectory and its content


@dataclass(frozen=True)
class ShardPlan:
    """The shards of a run. A shard's name is its path in the shard directory, without the suffix."""

    finished: list[str]
    new: dict[str, list[TrialSlice]]
    seconds: dict[str, float]  # the estimated CPU time of each new shard
    damaged: list[Path]  # to be deleted when the run starts


def format_file_name(algorithm: ResolvedAlgorithm) -> str:
    """Return the name of `algorithm` without slashes and the characters that Snakemake parses as patterns."""
    return re.sub(r"[^\w.-]", "_", algorithm.name.replace("/", "__"))


def count_kernels(slices: Sequence[TrialSlice]) -> int:
    """Return the number of kernels that `slices` need. The values of a sweep share one."""
    return len({simulation.algorithm.kernel_key for simulation, _ in slices})


def estimate_seconds(slices: Sequence[TrialSlice]) -> float:
    """Estimate the CPU time to simulate `slices`, without compilation."""
    longest = [group[-1] for group in group_by_sample_path(slices)]
    return SECONDS_PER_U * sum(len(trials) * _estimate_trial_u(simulation) for simulation, trials in longest)


@cache
def _estimate_trial_u(simulation: SimulationSpec) -> float:
    cost, K, optimum = simulation.algorithm.cost, len(simulation.means), simulation.allocation
    verification_pulls = optimum.complexity * (math.log(K / simulation.problem.delta) + 5)
    search_pulls = cost.search_pulls * K * float(optimum.pulls.max())
    pull_count = min(simulation.max_pulls, K + verification_pulls + search_pulls)
    return TRIAL_OVERHEAD_U + pull_count * (cost.u_per_pull + cost.u_per_arm * K)


def plan_shards(cells: Sequence[Cell], directory: Path, shard_seconds: float) -> ShardPlan:
    """Assign the trials of `cells` that `directory` lacks to new shards. Write nothing."""
    required: dict[str, dict[str, Cell]] = defaultdict(dict)
    # Cells with equal specs share their trials, so keep the one with the most.
    for cell in sorted(cells, key=lambda cell: cell.trial_count):
        algorithm = cell.simulation.algorithm
        subdirectory = f"{format_file_name(algorithm)}/{algorithm.kernel_key[:8]}"
        required[subdirectory][cell.simulation.key] = cell
    store = ShardStore(
        path for name in (*required, _MIXED_SUBDIRECTORY) for path in (directory / name).glob(_SHARD_PATTERN)
    )
    finished = set()
    missing: dict[str, list[TrialSlice]] = defaultdict(list)
    for subdirectory, cells_by_key in required.items():
        for cell in cells_by_key.values():
            stored_slices, gaps = store.find_slices(cell.simulation, cell.trial_count)
            finished |= {stored.path for stored in stored_slices}
            missing[subdirectory] += [TrialSlice(cell.simulation, gap) for gap in gaps]
    batches = [(slices, _count_shards(slices, shard_seconds)) for slices in missing.values()]
    validate_job_limits(batches, sum(map(estimate_seconds, missing.values())))
    shards = [
        (name, slices) for name in missing for slices in _partition_trials(missing[name], shard_seconds)
    ]
    new = {
        f"{subdirectory}/{_create_shard_stem(slices, store.damaged)}": slices
        for subdirectory, slices in _merge_small_shards(shards, shard_seconds)
    }
    finished_names = sorted(path.relative_to(directory).with_suffix("").as_posix() for path in finished)
    seconds = {name: _estimate_job_seconds(slices) for name, slices in new.items()}
    return ShardPlan(finished_names, new, seconds, store.damaged)


def _estimate_job_seconds(slices: Sequence[TrialSlice]) -> float:
    return estimate_seconds(slices) + COMPILE_SECONDS * count_kernels(slices)


def _merge_small_shards(shards: list[NewShard], shard_seconds: float) -> list[NewShard]:
    """Merge the small shards of different algorithms if there are many, since each job has to start numba."""
    small = [shard for shard in shards if _estimate_job_seconds(shard[1]) < shard_seconds / 3]
    large = [shard for shard in shards if _estimate_job_seconds(shard[1]) >= shard_seconds / 3]
    if len(small) <= MAX_SMALL_SHARDS:
        return shards
    total_seconds = sum(_estimate_job_seconds(slices) for _, slices in small)
    shard_count = max(MIN_MIXED_SHARDS, round(total_seconds / shard_seconds))
    # Kernels with the same stopping rule share most of their code, which one process compiles only once.
    small.sort(key=lambda shard: (shard[1][0].simulation.algorithm.stopping_rule.init.__module__, shard[0]))
    merged: dict[int, list[TrialSlice]] = defaultdict(list)
    assigned_seconds = 0.0
    for _, slices in small:
        seconds = _estimate_job_seconds(slices)
        merged[int((assigned_seconds + seconds / 2) / total_seconds * shard_count)] += slices
        assigned_seconds += seconds
    return [*large, *((_MIXED_SUBDIRECTORY, slices) for slices in merged.values())]


def _create_shard_stem(slices: Sequence[TrialSlice], damaged: Sequence[Path]) -> str:
    """Hash the names of `slices`. Avoid the stems in `damaged`: Snakemake treats any existing file as finished."""
    stem = hash_content([trial_slice.name for trial_slice in slices])
    while any(path.stem == stem for path in damaged):
        stem = hash_content(stem)
    return stem


def _count_shards(slices: list[TrialSlice], shard_seconds: float) -> int:
    trial_count = sum(len(trials) for _, trials in slices)
    count_by_time = round(min(estimate_seconds(slices) / shard_seconds, trial_count))
    return max(count_by_time, math.ceil(trial_count / MAX_TRIALS_PER_SHARD))


def _partition_trials(slices: list[TrialSlice], shard_seconds: float) -> Iterator[list[TrialSlice]]:
    """Give every shard a part of every slice, so that the shards are balanced even if the estimates are wrong."""
    shard_count = _count_shards(slices, shard_seconds)
    groups = group_by_sample_path(slices)
    for shard_index in range(shard_count):
        parts = []
        for group_index, group in enumerate(groups):
            # The offset spreads the remainders, which matters when there are more shards than trials.
            offset, trials = group_index * shard_count // len(groups), group[0].trials
            start, stop = ((len(trials) * i + offset) // shard_count for i in (shard_index, shard_index + 1))
            if start < stop:
                parts += [TrialSlice(simulation, trials[start:stop]) for simulation, _ in group]
        if parts:
            yield parts
