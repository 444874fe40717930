"""Tracking (Garivier and Kaufmann 2016): pull the arm with the largest deficit, its target minus its pull count.

In C-tracking, an arm's target is its cumulative weight. The weights are first projected to max(ε, w_i − λ), with λ
such that they sum to 1. The term ε is common to all arms, so `targets` accumulates only the part above ε.

In D-tracking, an arm's target is t times its current weight, and an under-sampled arm is pulled first.
"""

import math

from goodarms.engine.state import Run
from goodarms.jit.decorators import jit_callable, jit_inline, jit_simd
from goodarms.jit.float_keys import MIN_KEY, compute_tag_mask, encode_with_tag
from goodarms.jit.selection import sum_prefix
from goodarms.utils.arrays import Floats, Integers


@jit_inline
def compute_min_weight(run: Run, exploration: float) -> float:
    """Return C-tracking's minimum weight, ε = `exploration` / √(K² + t). The paper's `exploration` is 1/2."""
    return exploration / math.sqrt(run.K**2 + run.now.pulls + 1)


@jit_inline
def is_undersampled(run: Run, arm: int) -> bool:
    """Return whether D-tracking forces exploration of `arm`: its pull count is below √t − K/2."""
    return run.counts[arm] < math.sqrt(run.now.pulls + 1) - run.K / 2


@jit_callable
def set_targets(targets: Floats, weights: Floats, t: int) -> None:
    """Overwrite `targets` with `t` times the normalized `weights`."""
    scale = t / sum_prefix(weights, len(weights))
    for arm in range(len(targets)):
        targets[arm] = scale * weights[arm]


@jit_callable
def find_max_deficit_arm(targets: Floats, counts: Integers, ties_to_highest: bool) -> int:
    """Return the argmax of `targets` − `counts`.

    `counts` is subtracted on each call, because inside the cumulative sum its rounding errors would break ties.
    """
    max_key, mask = MIN_KEY, compute_tag_mask(len(targets))
    flipped_bits = 0 if ties_to_highest else mask
    for arm in range(len(targets)):
        max_key = max(max_key, encode_with_tag(targets[arm] - counts[arm], arm ^ flipped_bits, mask))
    return (max_key & mask) ^ flipped_bits


@jit_inline
def add_projected_point_mass(targets: Floats, arm: int, epsilon: float) -> None:
    """Add to `targets` the projection of a unit weight on `arm`."""
    targets[arm] += 1 - len(targets) * epsilon


@jit_callable
def add_projected_weights(targets: Floats, weights: Floats, epsilon: float, cutoff: float) -> float:
    """Add to `targets` the projection of the normalized `weights`.

    Return (λ + ε) · Σ `weights`, for which `cutoff` is the initial estimate.
    """
    total, count_above, sum_above = _sum_weights(weights, cutoff)
    if count_above == 0:
        total, count_above, sum_above = _sum_weights(weights, 0.0)
    free_mass, scale = total * (1 - len(targets) * epsilon), 1 / total
    # Newton's method on a convex, piecewise linear function: after the first step, `count_above` only decreases.
    for iteration in range(len(targets) + 1):
        cutoff, previous_count = (sum_above - free_mass) / count_above, count_above
        if _count_weights_above(weights, cutoff) == previous_count:
            break
        _, count_above, sum_above = _sum_weights(weights, cutoff)
        if count_above == 0 or (iteration > 0 and count_above > previous_count):
            break
    for arm in range(len(targets)):
        targets[arm] += max(weights[arm] - cutoff, 0.0) * scale
    return cutoff


@jit_simd
def _sum_weights(weights: Floats, cutoff: float) -> tuple[float, int, float]:
    """Return the sum of all `weights`, and the count and the sum of those above `cutoff`."""
    total, count_above, sum_above = 0.0, 0, 0.0
    for arm in range(len(weights)):
        weight = weights[arm]
        total += weight
        count_above += weight > cutoff
        sum_above += weight if weight > cutoff else 0.0
    return total, count_above, sum_above


@jit_inline
def _count_weights_above(weights: Floats, cutoff: float) -> int:
    count_above = 0
    for arm in range(len(weights)):
        count_above += weights[arm] > cutoff
    return count_above
