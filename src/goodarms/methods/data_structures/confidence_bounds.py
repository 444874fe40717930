"""Every arm's confidence interval {x : N · d(mean, x) ≤ β}, for a β that increases slowly with time.

An arm's bounds are solved when it is pulled. Between pulls they follow their second-order Taylor expansion in β,
which is recomputed often enough to stay within 1e-10 of the root: the tolerance of Tabata et al.'s solver.
"""

import math
from typing import NamedTuple

from goodarms.engine.state import Run, floats
from goodarms.inference import families
from goodarms.jit.decorators import jit_callable, jit_inline, jit_setup
from goodarms.utils.arrays import Floats

_MAX_RELATIVE_STEP = 5e-4  # in β, before all expansions are recomputed


class ConfidenceBounds(NamedTuple):
    """Each arm's two bounds, and the coefficients of their Taylor expansions."""

    lower: Floats  # +∞ for an eliminated arm
    upper: Floats  # −∞ for an eliminated arm
    lower_coefficients: Floats  # K each of degree 0, 1 and 2
    upper_coefficients: Floats
    expansion_beta: Floats  # one element: the point of expansion


@jit_setup
def create_confidence_bounds(run: Run) -> ConfidenceBounds:
    """Allocate the bounds. The first call to `advance_bounds` computes them."""
    K = run.K
    return ConfidenceBounds(
        floats(run, K), floats(run, K), floats(run, 3 * K), floats(run, 3 * K), floats(run, 1)
    )


@jit_inline
def solve_arm_bounds(run: Run, bounds: ConfidenceBounds, arm: int) -> None:
    """Recompute the expansions of `arm`, after it was pulled or eliminated."""
    _compute_coefficients(
        bounds.lower_coefficients,
        bounds.upper_coefficients,
        arm,
        run.family,
        run.means[arm],
        run.counts[arm] * run.active[arm],
        bounds.expansion_beta[0],
    )


@jit_inline
def advance_bounds(run: Run, bounds: ConfidenceBounds, beta: float) -> None:
    """Evaluate `bounds.lower` and `bounds.upper` at `beta`, which must not decrease between calls."""
    if beta > bounds.expansion_beta[0] * (1 + _MAX_RELATIVE_STEP):
        bounds.expansion_beta[0] = beta
        for arm in range(run.K):
            solve_arm_bounds(run, bounds, arm)
    _evaluate_expansions(bounds.lower, bounds.lower_coefficients, beta - bounds.expansion_beta[0])
    _evaluate_expansions(bounds.upper, bounds.upper_coefficients, beta - bounds.expansion_beta[0])


@jit_callable
def _evaluate_expansions(output: Floats, coefficients: Floats, step: float) -> None:
    K = len(output)
    constant, linear, quadratic = coefficients[:K], coefficients[K : 2 * K], coefficients[2 * K :]
    for arm in range(K):
        output[arm] = constant[arm] + step * (linear[arm] + step * quadratic[arm])


@jit_callable
def _compute_coefficients(
    lower: Floats, upper: Floats, arm: int, family: int, mean: float, pull_count: int, beta: float
) -> None:
    K = len(lower) // 3
    if pull_count == 0:
        lower[arm], upper[arm] = math.inf, -math.inf
        return
    low, high = families.compute_kl_interval(family, mean, pull_count, beta)
    lower[arm], upper[arm] = low, high
    lower[K + arm], lower[2 * K + arm] = _differentiate_bound(family, mean, pull_count, low)
    upper[K + arm], upper[2 * K + arm] = _differentiate_bound(family, mean, pull_count, high)


@jit_inline
def _differentiate_bound(family: int, mean: float, pull_count: int, bound: float) -> tuple[float, float]:
    """Return the first derivative of `bound` with respect to β, and half the second."""
    if bound == mean:  # a mean of 0 or 1 is its own bound
        return 0.0, 0.0
    variance, variance_slope = families.compute_variance(family, bound)
    scale = 1 / (pull_count * (bound - mean))
    slope = variance * scale
    return slope, slope * (variance_slope - pull_count * slope) * scale / 2
