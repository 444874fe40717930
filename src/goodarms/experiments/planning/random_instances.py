"""Random problems, for comparing algorithms on instances that they were not tuned on."""

import math
from random import Random

import numpy as np

from goodarms.engine.instance import Instance, create_instance
from goodarms.exceptions import InvalidArgumentError
from goodarms.experiments.config.sources import RandomFamily
from goodarms.problem import Problem
from goodarms.problem_options import create_question
from goodarms.rewards import Bernoulli, Bounded, Gaussian, RewardModel
from goodarms.theory import lower_bound

_MAX_ATTEMPTS = 1000
_NORMAL_SD_RANGE, _BERNOULLI_SD_FRACTION_RANGE = (0.01, 100.0), (0.02, 0.7)
_QUANTILE_LEVELS = (np.arange(32) + 0.5) / 32
# Quantiles with a mean of 0 and an sd of 1: uniform, logistic, and exponential in either direction.
_SHAPES = [
    (values - values.mean()) / values.std()
    for values in (
        _QUANTILE_LEVELS,
        np.log(_QUANTILE_LEVELS / (1 - _QUANTILE_LEVELS)),
        np.log(_QUANTILE_LEVELS),
        -np.log(_QUANTILE_LEVELS),
    )
]


def draw_instance(ranges: RandomFamily, question: str, seed: int, index: int) -> tuple[Problem, Instance]:
    """Draw the problem and the arms of the instance at `index`.

    The answer and the reward model alternate with `index`, so that rejecting expensive instances cannot bias them.
    """
    # Python guarantees the same `random()` in every version; numpy does not.
    rng = Random(f"{seed} {question} {index}" + f" {ranges.model}" * (ranges.model != "known"))
    is_positive, known_model = index % 2 == 0, Gaussian(1) if index % 4 < 2 else Bernoulli()
    rewards = {"known": known_model, "normal": Gaussian(), "bounded": Bounded(0, 1)}[ranges.model]
    for _ in range(_MAX_ATTEMPTS):
        K = _draw_log_uniform_integer(rng, *ranges.K)
        problem = _draw_problem(rng, ranges, question, K, rewards)
        if problem.question.name != question:  # Find(1) is FindOne()
            continue
        L = problem.question.L
        if is_positive:
            good_count = L - 1 + _draw_log_uniform_integer(rng, 1, K - L + 1)
        else:
            good_count = L - _draw_log_uniform_integer(rng, 1, L)
        arms = _draw_arms(rng, problem, _draw_gaps(rng, ranges, K, good_count))
        if lower_bound(problem, arms) < ranges.largest_bound:
            return problem, arms
    raise InvalidArgumentError(
        f"none of {_MAX_ATTEMPTS} random instances has a lower bound under largest_bound, {ranges.largest_bound:g}"
    )


def _draw_problem(rng: Random, ranges: RandomFamily, question: str, K: int, rewards: RewardModel) -> Problem:
    # L is uniform or log-uniform, with equal probability.
    L = 1 + int(K * rng.random()) if rng.random() < 0.5 else _draw_log_uniform_integer(rng, 1, K)
    odds = _draw_log_uniform(rng, *(endpoint / (1 - endpoint) for endpoint in ranges.threshold))
    threshold = 0.0 if isinstance(rewards, Gaussian) else _round_significant(odds / (1 + odds))
    delta = _round_significant(_draw_log_uniform(rng, *ranges.delta))
    return Problem(create_question(question, L), threshold, delta, rewards=rewards)


def _draw_gaps(rng: Random, ranges: RandomFamily, K: int, good_count: int) -> list[float]:
    """Draw the gaps in sds. Each instance has its own range, so the gaps of some are nearly equal."""
    endpoints = [_draw_log_uniform(rng, *ranges.gap) for _ in range(2)]
    return [_draw_log_uniform(rng, *endpoints) * (1 if arm < good_count else -1) for arm in range(K)]


def _draw_arms(rng: Random, problem: Problem, gaps: list[float]) -> Instance:
    threshold = problem.threshold
    bernoulli_sd = math.sqrt(threshold * (1 - threshold))
    if problem.rewards == Gaussian(1):
        return create_instance(problem, [_round_significant(gap) for gap in gaps])
    if problem.rewards == Bernoulli():
        means = [min(max(threshold + bernoulli_sd * gap, 0.0), 1.0) for gap in gaps]
        return create_instance(problem, [_round_significant(mean) for mean in means])
    is_normal = problem.rewards == Gaussian()
    sd_range = _NORMAL_SD_RANGE if is_normal else _BERNOULLI_SD_FRACTION_RANGE
    endpoints = [_draw_log_uniform(rng, *sd_range) for _ in range(2)]
    sds = [_round_significant(_draw_log_uniform(rng, *endpoints)) for _ in gaps]
    if is_normal:
        means = [_round_significant(gap * sd) for gap, sd in zip(gaps, sds, strict=True)]
        return create_instance(problem, means, sds)
    shape, observations = _SHAPES[int(len(_SHAPES) * rng.random())], []
    for gap, sd_fraction in zip(gaps, sds, strict=True):
        # Scaling keeps the observations inside the range, and their mean on its side of the threshold.
        offsets = shape + gap
        max_sd = min(threshold / max(-offsets.min(), 1e-9), (1 - threshold) / max(offsets.max(), 1e-9))
        sd = min(sd_fraction * bernoulli_sd, max_sd)
        observations.append((threshold + sd * offsets).round(9).clip(0, 1))
    return create_instance(problem, observations)


def _draw_log_uniform(rng: Random, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def _draw_log_uniform_integer(rng: Random, low: int, high: int) -> int:
    return min(int(_draw_log_uniform(rng, low, high + 1)), high)


def _round_significant(value: float) -> float:
    """Round to six digits: the means are part of the cache key, and their last bits differ between math libraries."""
    return float(f"{value:.6g}")
