"""Test whether an arm's e-value reaches a fixed critical value, nearly always without evaluating it.

It does when the test statistic exceeds a boundary that grows with the pull count. The boundary is solved lazily on a
logarithmic grid of counts, and E is evaluated only between two neighboring boundary values. An arm-specific
e-process has no shared boundary, so its E is evaluated whenever the centered sum favors the alternative.
"""

import math
from typing import NamedTuple

import numpy as np

from goodarms.inference.e_processes import is_arm_specific
from goodarms.inference.mixture import (
    Hypothesis,
    Mixture,
    compute_centered_sum,
    compute_test_statistic,
    create_mixture,
    is_significant,
)
from goodarms.inference.summary import ArmSummary
from goodarms.jit.decorators import jit_callable, jit_inline, jit_setup
from goodarms.jit.float_keys import encode_float
from goodarms.jit.workspace import Workspace, allocate_table
from goodarms.questions.decision_rule import NO_ARM
from goodarms.utils.arrays import Floats

# A count's grid index is its exponent and its first five mantissa bits, which gives 32 points per doubling.
_MANTISSA_SHIFT = 47
_INDEX_OF_ONE = 1023 << 5


class RejectionBoundary(NamedTuple):
    """A hypothesis with its critical value, and the memoized boundary."""

    hypothesis: Hypothesis
    log_critical_value: float
    mixture: Mixture
    values: Floats  # by grid index; 0 until solved


@jit_setup
def create_boundary(
    workspace: Workspace, hypothesis: Hypothesis, log_critical_value: float
) -> RejectionBoundary:
    """Allocate the boundary of `hypothesis`. `log_critical_value` must be positive."""
    mixture = create_mixture(workspace, hypothesis)
    return RejectionBoundary(hypothesis, log_critical_value, mixture, allocate_table(workspace))


@jit_inline
def is_crossed(boundary: RejectionBoundary, summary: ArmSummary) -> bool:
    """Return whether the arm has log E ≥ `boundary.log_critical_value`."""
    margin = boundary.hypothesis.side * compute_centered_sum(boundary.hypothesis, summary)
    if len(summary.state):
        return margin > 0 and _is_crossed_with_state(boundary, summary)
    return _is_above_boundary(boundary, summary.pull_count, margin)


@jit_callable
def _is_crossed_with_state(boundary: RejectionBoundary, summary: ArmSummary) -> bool:
    hypothesis = boundary.hypothesis
    statistic = compute_test_statistic(hypothesis, summary)
    if is_arm_specific(hypothesis.e_process, summary):
        return is_significant(boundary.mixture, summary, statistic, boundary.log_critical_value)
    return _is_above_boundary(boundary, summary.pull_count, hypothesis.side * statistic)


@jit_inline
def _is_above_boundary(boundary: RejectionBoundary, count: float, margin: float) -> bool:
    index = (encode_float(max(count, 1.0)) >> _MANTISSA_SHIFT) - _INDEX_OF_ONE
    if margin < boundary.values[np.uint64(index)]:
        return False
    if margin > boundary.values[np.uint64(index + 1)] * 1.002 > 0:
        return True
    return _is_above_exactly(boundary, index, count, margin)


@jit_callable
def _is_above_exactly(boundary: RejectionBoundary, index: int, count: float, margin: float) -> bool:
    """Evaluate E, after memoizing the boundary at the grid points on both sides of `count`."""
    values = boundary.values
    for neighbor in range(index, index + 2):
        if values[neighbor] == 0:
            grid_count = np.int64((neighbor + _INDEX_OF_ONE) << _MANTISSA_SHIFT).view(np.float64)
            values[neighbor] = _solve_boundary(boundary, grid_count)
    return _is_significant_margin(boundary, count, margin)


@jit_inline
def _is_significant_margin(boundary: RejectionBoundary, count: float, margin: float) -> bool:
    summary = ArmSummary(NO_ARM, count, math.nan, math.nan, boundary.values[:0])
    return is_significant(
        boundary.mixture, summary, boundary.hypothesis.side * margin, boundary.log_critical_value
    )


@jit_callable
def _solve_boundary(boundary: RejectionBoundary, count: float) -> float:
    """Bisect for the margin at which E reaches the critical value. The result is at most 0.1% too low."""
    low, high = 0.0, math.sqrt(count)
    while not _is_significant_margin(boundary, count, high):
        low, high = high, 2 * high
    while high - low > 0.001 * low and high > 1e-9:  # the second test is for a critical value of nearly 1
        middle = (low + high) / 2
        low, high = (low, middle) if _is_significant_margin(boundary, count, middle) else (middle, high)
    return low
