"""The allocation of Tabata et al.'s Theorem 1, computed in place and without sorting.

`questions.allocation` has the direct implementation.
"""

import math

from goodarms.engine.state import Run
from goodarms.inference.families import compute_divergence
from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.methods.data_structures.reductions import count_and_sum_below, find_last_argmax
from goodarms.utils.arrays import Floats

_MAX_COST = 1e100  # an arm within rounding error of ξ has an infinite cost, which cannot be summed


@jit_inline
def compute_signed_cost(run: Run, mean: float) -> float:
    """Return the pulls per nat, 1 / d(mean, ξ), with the sign of `mean` − ξ. The cost is infinite at ξ."""
    kl = compute_divergence(run.family, mean, run.threshold)
    cost = 1 / kl if kl > 0 else math.inf
    return math.copysign(cost, mean - run.threshold)


@jit_inline
def compute_finite_cost(run: Run, arm: int) -> float:
    """Return the pulls per nat at the empirical mean of `arm`, capped so that costs can be summed."""
    return min(abs(compute_signed_cost(run, run.means[arm])), _MAX_COST)


@jit_callable
def compute_optimal_weights(signed_costs: Floats, L: int, weights: Floats) -> float:
    """Fill `weights` in proportion to S, and return their sum. Ties go to the highest arm.

    By Proposition 12, the support of S is the arms that cost less than Q*. Removing the arms that cost more
    than the current Q decreases Q, so a few passes reach Q*.
    """
    K, good_count = len(weights), 0
    for arm in range(K):
        good_count += signed_costs[arm] > 0
    sign, required_count = (1.0, L) if good_count >= L else (-1.0, K - L + 1)  # Remark 1
    for arm in range(K):
        weights[arm] = max(sign * signed_costs[arm], 0.0)

    cutoff = math.inf
    support_size, total_cost = count_and_sum_below(weights, cutoff)
    if support_size < required_count:
        return _allocate_to_threshold_arms(weights, required_count - support_size)
    if required_count == 1:
        return _allocate_to_cheapest_arm(weights)
    while support_size > required_count:
        next_cutoff = total_cost / (support_size - required_count + 1)
        next_size, next_total = count_and_sum_below(weights, next_cutoff)
        if not required_count <= next_size < support_size:
            break
        cutoff, support_size, total_cost = next_cutoff, next_size, next_total
    for arm in range(K):
        weights[arm] = weights[arm] if weights[arm] < cutoff else 0.0
    return total_cost


@jit_callable
def _allocate_to_threshold_arms(weights: Floats, arm_count: int) -> float:
    """Put all the weight on `arm_count` arms whose mean equals ξ, since their cost is infinite."""
    selected_count = 0
    for arm in range(len(weights) - 1, -1, -1):
        is_selected = selected_count < arm_count and weights[arm] == math.inf
        weights[arm] = is_selected
        selected_count += is_selected
    return float(selected_count)


@jit_callable
def _allocate_to_cheapest_arm(weights: Floats) -> float:
    for arm in range(len(weights)):
        weights[arm] = -weights[arm] if weights[arm] > 0 else -math.inf
    cheapest_arm = find_last_argmax(weights)
    for arm in range(len(weights)):
        weights[arm] = arm == cheapest_arm
    return 1.0
