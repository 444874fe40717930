"""Expand an experiment's source of arms into problems and instances."""

import logging
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from goodarms.data.cells.percentages import check_scale
from goodarms.engine.instance import create_instance
from goodarms.exceptions import InvalidArgumentError
from goodarms.experiments.config.errors import wrap_config_errors
from goodarms.experiments.config.schema import Experiment
from goodarms.experiments.config.sources import (
    NORMAL_QUANTILE_COUNT,
    ArmGroup,
    FamilySource,
    GroupsSource,
    MeansSource,
    RandomSource,
    Source,
    TableKeys,
    TableSource,
)
from goodarms.experiments.planning.dataset import Dataset
from goodarms.experiments.planning.random_instances import draw_instance
from goodarms.experiments.suite_registry import compute_family_means, get_families
from goodarms.problem import MAX_ARMS, Problem
from goodarms.problem_options import create_reward_model
from goodarms.rewards import RewardModel
lazy from goodarms.data.models.fitting import fit_reward_model
lazy from goodarms.data.models.replay import create_replay_instance
lazy from goodarms.data.reading import read_table

MAX_REPEATS = 10_000_000

_logger = logging.getLogger(__name__)

# A family's name, a problem, and arms in any form that `simulate` takes.
type RawInstance = tuple[str, Problem, Any]


class ProblemInstance(NamedTuple):
    """A problem and its validated arms."""

    family: str
    problem: Problem
    means: tuple[float, ...]
    dataset: Dataset | None
    sds: tuple[float, ...] | None


def expand_instances(
    key_path: str, experiment: Experiment, draw_seed: int, dataset_directory: Path
) -> Iterator[ProblemInstance]:
    """Yield the instances of `experiment`. Raise ConfigError, under `key_path`, for invalid arms."""
    source = experiment.source
    source_path = f"{key_path}.{next(iter(type(source).model_fields))}"
    is_table = isinstance(source, TableSource)
    with wrap_config_errors(
        source_path if is_table else key_path, TableKeys.model_fields if is_table else ()
    ):
        raw_instances = list(_iterate_raw_instances(experiment, draw_seed))
    datasets: dict[str, Dataset] = {}  # by family, so that the cells of a grid share one
    for family, problem, raw_arms in raw_instances:
        with wrap_config_errors(f"{key_path}.L" if problem.question.L > 1 else key_path):
            problem.validate_arm_count(len(raw_arms))
        with wrap_config_errors(f"{source_path} ({family})"):
            arms = create_instance(problem, raw_arms, getattr(experiment.reward_keys, "sd", None))
            if not (problem.rewards.has_known_scale or arms.observations or arms.sds is not None):
                raise InvalidArgumentError(
                    "sigma is missing; rewards: gaussian needs it, or sd if the algorithms must estimate it"
                )
        if arms.observations and family not in datasets:
            datasets[family] = Dataset.from_arms(arms.observations, dataset_directory)
        sds = None if arms.sds is None else tuple(arms.sds.tolist())
        yield ProblemInstance(family, problem, tuple(arms.means.tolist()), datasets.get(family), sds)


def _iterate_raw_instances(experiment: Experiment, draw_seed: int) -> Iterator[RawInstance]:
    source, question_keys, threshold = experiment.source, experiment.question_keys, experiment.threshold
    if isinstance(source, RandomSource):
        for index in range(source.random.instances):
            yield (
                f"random_{index:02}",
                *draw_instance(source.random, question_keys.question, draw_seed, index),
            )
        return
    assert threshold is not None and experiment.reward_keys is not None
    reward_options = experiment.reward_keys.model_dump(exclude={"rewards", "sd"})
    rewards = create_reward_model(experiment.reward_keys.rewards, **reward_options)
    if isinstance(source, TableSource):
        rewards, table_arms = _read_table_arms(source.table, threshold, rewards)
        named_arms = [("table", table_arms)]
    else:
        named_arms = list(_expand_source(source))
    questions = question_keys.create_questions()
    for (family, raw_arms), question, delta in product(named_arms, questions, experiment.delta):
        problem = Problem(
            question, threshold, delta, rewards=rewards, good=experiment.good, tolerance=experiment.tolerance
        )
        yield family, problem, raw_arms


def _expand_source(source: Source) -> Iterator[tuple[str, Any]]:
    match source:
        case MeansSource():
            yield from source.means.items()
        case GroupsSource():
            yield from ((name, _expand_groups(name, groups)) for name, groups in source.arms.items())
        case FamilySource():
            for family, K in product(source.family, source.K):
                for M in source.M if source.M and get_families()[family].takes_M else [None]:
                    yield family, compute_family_means(family, K, M).tolist()


def _read_table_arms(table_keys: Any, threshold: float, rewards: RewardModel) -> tuple[RewardModel, Any]:
    table = read_table(table_keys.file, **table_keys.model_dump(exclude={"file"}))
    check_scale(table, threshold)
    rewards = fit_reward_model(table, rewards)
    for note in table.notes:
        _logger.warning("%s: %s", table_keys.file, note)
    if missing_count := table.missing.sum():
        _logger.warning("%s: the replay leaves out missing results: %d", table_keys.file, missing_count)
    return rewards, create_replay_instance(table, rewards)


def _expand_groups(name: str, groups: list[ArmGroup]) -> list:
    if len({group.mean is None for group in groups}) > 1:
        raise InvalidArgumentError(
            f"the arms of {name} mix means with observations; use values or normal for all"
        )
    if (arm_count := sum(group.count for group in groups)) > MAX_ARMS:
        raise InvalidArgumentError(f"{name} has {arm_count:,} arms, and the limit is {MAX_ARMS:,}")
    if (repeat_count := sum(sum(group.repeats or ()) for group in groups)) > MAX_REPEATS:
        raise InvalidArgumentError(
            f"the repeats of {name} add up to {repeat_count:,}, and the limit is {MAX_REPEATS:,}"
        )
    return [arm for group in groups for arm in [_create_arm(group)] * group.count]


def _create_arm(group: ArmGroup) -> Any:
    """Return the observations of one arm of `group`, or its mean."""
    if group.normal:
        distribution, count = NormalDist(*group.normal), NORMAL_QUANTILE_COUNT
        return [distribution.inv_cdf((rank + 0.5) / count) for rank in range(count)]
    return np.repeat(group.values, group.repeats or 1) if group.values else group.mean
