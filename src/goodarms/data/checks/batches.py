"""Test whether an arm's batches are overdispersed: far more variable than one rate, or one mean, allows."""

import numpy as np
lazy from scipy.special import chdtrc, fdtrc, rel_entr

from goodarms.data.cells.columns import describe_row
from goodarms.data.entries import Batches
from goodarms.utils.arrays import Floats

# The level of the test on all arms together, and again of the tests on single arms.
_SIGNIFICANCE_LEVEL = 0.002
# Many batches expose any overdispersion, but the intervals tolerate twice the variance.
_MAX_VARIANCE_RATIO = 2


def describe_rate_overdispersion(batches: Batches) -> str | None:
    """Describe how an arm's `batches` contradict independent trials with one rate, or return None if none do."""
    successes, sizes = batches.sum_by_arm(batches.sums), batches.sum_by_arm(batches.sizes)
    is_tested = (batches.counts > 1) & (successes > 0) & (successes < sizes)
    if not is_tested.any():
        return None
    batches = batches.select_entries(is_tested[batches.arm_indexes])
    rates = successes[batches.arm_indexes] / sizes[batches.arm_indexes]
    expected, failures = rates * batches.sizes, batches.sizes - batches.sums
    pearson = (batches.sums - expected) ** 2 / (expected * (1 - rates))
    deviance = 2 * (rel_entr(batches.sums, expected) + rel_entr(failures, (1 - rates) * batches.sizes))
    # Both have a χ² distribution. Each is too large for some kinds of small counts, where the other is not.
    chi2 = np.minimum(batches.sum_by_arm(pearson), batches.sum_by_arm(deviance))[is_tested].clip(0)
    dof = batches.counts[is_tested] - 1
    for statistics, degrees in ((chi2, dof), (chi2.sum(keepdims=True), dof.sum(keepdims=True))):
        is_significant = chdtrc(degrees, statistics) < _SIGNIFICANCE_LEVEL / len(statistics)
        if (is_significant & (statistics > _MAX_VARIANCE_RATIO * degrees)).any():
            arm_index = np.flatnonzero(is_tested)[np.lexsort((-chi2 / dof, chdtrc(dof, chi2)))[0]]
            return _describe_rate_range(batches.select_entries(batches.arm_indexes == arm_index))
    return None


def _describe_rate_range(batches: Batches) -> str:
    rates = batches.sums / batches.sizes
    low, high = (
        f"{batches.sums[index]:,.0f} of {batches.sizes[index]:,.0f} in {describe_row(batches.rows[index])}"
        for index in (rates.argmin(), rates.argmax())
    )
    arm = batches.get_arm(0)
    return f"the rows of arm {arm!r} differ far more than one rate allows, from {low} to {high}"


def describe_mean_overdispersion(batches: Batches, ss_within: Floats, ss_between: Floats) -> str | None:
    """Describe an arm whose batch means fail the F test on its sums of squares, or return None if none does."""
    dof_between, dof_within = batches.counts - 1, batches.sum_by_arm(batches.sizes - 1)
    if not len(tested := np.flatnonzero((dof_between > 0) & (ss_within > 0))):
        return None
    ratios = (ss_between / dof_between.clip(1))[tested] / (ss_within / dof_within.clip(1))[tested]
    p_values = fdtrc(dof_between[tested], dof_within[tested], ratios)
    p_values = np.where(ratios > _MAX_VARIANCE_RATIO, p_values, 1)
    if p_values.min() >= _SIGNIFICANCE_LEVEL / len(tested):
        return None
    arm = batches.arms[tested[p_values.argmin()]]
    return f"the means in the rows of arm {arm!r} differ far more than their sds allow"
