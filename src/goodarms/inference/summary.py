"""The sufficient statistics of one arm."""

from typing import NamedTuple

from goodarms.jit.decorators import jit_inline
from goodarms.utils.arrays import Floats

# A non-empty `ArmSummary.state` starts with these moments, and the e-process's own entries follow. SCATTER and
# CUBES sum the squared and the cubed deviations from MEAN. Every entry but MEAN is proportional to the count.
MEAN, COUNT, SUM, SCATTER, CUBES, MOMENT_COUNT = range(6)


class ArmSummary(NamedTuple):
    """Everything that an e-process or an order-invariant rule knows about one arm."""

    arm: int
    pull_count: float
    min_sum: float  # the sum of the rewards, with each unknown reward at its lowest possible value
    max_sum: float
    state: Floats  # the e-process's row for this arm, which is empty if a count and a sum are sufficient


@jit_inline
def update_moments(state: Floats, count: float, mean: float, scatter: float) -> None:
    """Add `count` rewards with this mean and scatter, and no skew, by the formulas of Pébay (2008).

    Equal rewards leave a scatter of exactly 0, which power sums would not.
    """
    previous_count = state[COUNT]
    distance, share = mean - state[MEAN], count / (previous_count + count)
    between_scatter = distance * distance * previous_count * share
    state[CUBES] += distance * (
        between_scatter * (1 - 2 * share) + 3 * (scatter - share * (scatter + state[SCATTER]))
    )
    state[SCATTER] += scatter + between_scatter
    state[MEAN] += distance * share
    state[COUNT] += count
    state[SUM] += count * mean


@jit_inline
def bound_sums[Values: (float, Floats)](
    counts: Values, sums: Values, unknown_counts: Values, is_bounded: bool
) -> tuple[Values, Values, Values]:
    """Return `pull_count`, `min_sum` and `max_sum`, given `unknown_counts` pending or missing rewards.

    An unbounded reward has no worst case. It is excluded, and a study must wait for it.
    """
    included_counts = unknown_counts * is_bounded
    return counts + included_counts, sums, sums + included_counts
