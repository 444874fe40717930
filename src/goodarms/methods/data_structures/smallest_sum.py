"""Test the sum of the R smallest of K values against a critical value, when one value changes at a time.

The sum over any R arms is an upper bound. The arms that were smallest at the last selection are therefore cached,
and the exact sum is computed only when their sum reaches the critical value.
"""

from typing import NamedTuple

from goodarms.engine.state import Run, floats, integers
from goodarms.jit.decorators import jit_inline, jit_setup
from goodarms.methods.data_structures.reductions import sum_masked_values
from goodarms.methods.data_structures.top_k import select_top_k
from goodarms.utils.arrays import Floats, Integers

_ROUNDING_MARGIN = 1e-7  # far above the accumulated rounding error of the running sum


class SmallestSum(NamedTuple):
    """One value per arm, and a running sum over the `size` arms that were smallest at the last selection."""

    negated_values: Floats
    is_selected: Integers
    selected_sum: Floats  # one element
    size: int


@jit_setup
def create_smallest_sum(run: Run, size: int) -> SmallestSum:
    """Allocate the sum of the `size` smallest values. Every value is initially 0."""
    state = SmallestSum(floats(run, run.K), integers(run, run.K), floats(run, 1), size)
    for arm in range(size):
        state.is_selected[arm] = 1
    return state


@jit_inline
def set_value(state: SmallestSum, arm: int, value: float) -> None:
    """Set the `value` of `arm`."""
    state.selected_sum[0] += state.is_selected[arm] * (value + state.negated_values[arm])
    state.negated_values[arm] = -value


@jit_inline
def compute_exact_sum(state: SmallestSum) -> float:
    """Reselect the smallest values, and return their sum."""
    select_top_k(state.negated_values, state.is_selected, state.size)
    state.selected_sum[0] = -sum_masked_values(state.negated_values, state.is_selected)
    return state.selected_sum[0]


@jit_inline
def is_sum_at_least(state: SmallestSum, critical_value: float) -> bool:
    """Return whether the sum of the smallest values is at least `critical_value`."""
    return (
        state.selected_sum[0] + _ROUNDING_MARGIN >= critical_value
        and compute_exact_sum(state) >= critical_value
    )
