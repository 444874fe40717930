"""Sticky Track-and-Stop (Degenne and Koolen 2019): track the first plausible answer in a fixed order.

The order is arm 0, arm 1, and so on, then "none". An answer is plausible if it is the oracle answer of a mean vector
μ′ in the confidence region Σ N·d(mean, μ′) ≤ log(10·t¹⁰). The oracle answer of μ′ is its best arm, if that is good.
An arm's distance is the smallest Σ N·d(mean, μ′) over the μ′ whose oracle answer is that arm.
"""

import math
from typing import Annotated, NamedTuple

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.parameters import ParameterRange
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats
from goodarms.inference.families import compute_divergence
from goodarms.jit.decorators import jit_callable, jit_inline, jit_simd
from goodarms.methods.data_structures.allocation import compute_finite_cost
from goodarms.methods.data_structures.tracking import (
    add_projected_point_mass,
    add_projected_weights,
    compute_min_weight,
    find_max_deficit_arm,
)
from goodarms.methods.definitions import (
    INDEPENDENT_REWARD_MODELS,
    PROVEN,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.evalue_per_arm import EVALUE_FIND_ONE
from goodarms.methods.stopping.glr import GLR
from goodarms.utils.arrays import Floats, Integers

_ROUNDING_MARGIN = 1e-6  # far above the accumulated rounding error of the distances


class Competitors(NamedTuple):
    """The arms with an empirical mean above ξ, stored contiguously. Only these add to another arm's distance."""

    counts: Floats
    means: Floats


def sample_sticky_tas(run: Run, exploration: Annotated[float, ParameterRange(0, 1)] = 0.5) -> Pulls:
    """C-track the oracle weights of the first plausible answer, with ε = `exploration` / √(K² + t)."""
    costs, targets, cutoff = floats(run, run.K), floats(run, run.K), 0.0
    # cached_distances[arm] − drift is a lower bound on an arm's distance, so most distances are not recomputed.
    cached_distances, drift = floats(run, run.K), 0.0
    buffer = Competitors(floats(run, run.K), floats(run, run.K))
    while True:
        arm = run.now.pulls
        if arm >= run.K:
            radius = math.log(10) + 10 * math.log(run.now.pulls + 1)
            answer = _find_first_plausible_arm(
                run.family, run.threshold, run.counts, run.means, buffer, cached_distances, drift, radius
            )
            if answer < run.K:
                add_projected_point_mass(targets, answer, compute_min_weight(run, exploration))
            else:
                cutoff = add_projected_weights(targets, costs, compute_min_weight(run, exploration), cutoff)
            arm = find_max_deficit_arm(targets, run.counts, ties_to_highest=False)
        old_mean = run.means[arm]
        yield arm
        costs[arm], cached_distances[arm] = compute_finite_cost(run, arm), 0.0
        drift += _compute_max_decrease(run, arm, old_mean)


@jit_inline
def _compute_max_decrease(run: Run, arm: int, old_mean: float) -> float:
    """Return an upper bound on how much the last pull, of `arm`, has decreased any other arm's distance.

    `arm` contributes N·d(mean, level) to it. A reward r below the mean decreases that term by at most
    N·d(old mean, new mean) + d(r, new mean).
    """
    mean = run.means[arm]
    if run.counts[arm] == 1 or old_mean <= max(mean, run.threshold):
        return 0.0
    shift_term = (run.counts[arm] - 1) * compute_divergence(run.family, old_mean, mean)
    # Under Gaussian() the means are rescaled, so the reward that they imply differs from the observed one.
    implied_reward = run.sums[arm] - (run.counts[arm] - 1) * old_mean
    reward = run.now.reward if abs(implied_reward - run.now.reward) < _ROUNDING_MARGIN else implied_reward
    return shift_term + compute_divergence(run.family, reward, mean)


@jit_callable
def _find_first_plausible_arm(
    model: int,
    threshold: float,
    counts: Integers,
    means: Floats,
    buffer: Competitors,
    cached_distances: Floats,
    drift: float,
    radius: float,
) -> int:
    """Return the first arm whose distance is at most `radius`, or K if there is none."""
    size = -1  # until `buffer` is filled
    for arm in range(len(means)):
        if cached_distances[arm] <= drift + radius + _ROUNDING_MARGIN:
            distance = counts[arm] * compute_divergence(model, min(means[arm], threshold), threshold)
            if distance <= radius:  # the arm is plausibly good, so test whether it is also plausibly the best
                size = _collect_competitors(buffer, counts, means, threshold) if size < 0 else size
                competitors = Competitors(buffer.counts[:size], buffer.means[:size])
                distance = _compute_distance(model, threshold, counts[arm], means[arm], competitors)
            if distance <= radius:
                return arm
            cached_distances[arm] = distance + drift
    return len(means)


@jit_inline
def _collect_competitors(buffer: Competitors, counts: Integers, means: Floats, threshold: float) -> int:
    """Copy the arms whose mean exceeds `threshold` to the start of `buffer`, and return their number."""
    size = 0
    for arm in range(len(means)):
        buffer.counts[size], buffer.means[size] = counts[arm], means[arm]
        size += int(means[arm] > threshold)
    return size


@jit_inline
def _compute_distance(model: int, threshold: float, N: int, mean: float, competitors: Competitors) -> float:
    """Return the distance of an arm with `N` pulls and this empirical `mean`."""
    # The minimizing μ′ moves this arm, and all arms above some level, to that level.
    level, previous_level = max(mean, threshold), -math.inf
    while level > previous_level:
        pull_count, reward_sum = _pool_arms_above(competitors.counts, competitors.means, level)
        previous_level, level = level, max(level, (reward_sum + N * mean) / (pull_count + N))
    distance = N * compute_divergence(model, mean, level)
    for index in range(len(competitors.means)):
        if competitors.means[index] > level:
            distance += competitors.counts[index] * compute_divergence(model, competitors.means[index], level)
    return distance


@jit_simd
def _pool_arms_above(counts: Floats, means: Floats, level: float) -> tuple[float, float]:
    """Return the total pull count and reward sum of the arms whose mean exceeds `level`."""
    pull_count, reward_sum = 0.0, 0.0
    for arm in range(len(means)):
        N = counts[arm]  # a conditional load would prevent vectorization
        N = N if means[arm] > level else 0.0
        pull_count, reward_sum = pull_count + N, reward_sum + N * means[arm]
    return pull_count, reward_sum


STICKY_TAS = Algorithm(
    "sticky_tas",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_sticky_tas, shares_sample_paths=True),
            (GLR, EVALUE_FIND_ONE),
            CostModel(u_per_pull=40, u_per_arm=0.5, search_pulls=20),
            questions=("find_one",),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Degenne and Koolen 2019",
    guarantee=PROVEN,
    style=PlotStyle("Sticky TaS", "#6699CC", "H"),
)
