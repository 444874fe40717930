"""One-sided hypothesis tests for the comparisons that make up a claim."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scipy import stats

from goodarms.simulation.estimates import Estimate

# Stopping times are skewed, so Student's t approximates the mean of fewer trials poorly.
MIN_TRIAL_COUNT = 30


class Check(NamedTuple):
    """One comparison, with one-sided p-values for and against it. Without enough data, both are 1.

    `can_fail` is true only if some outcome would contradict the claim. The statistical tests below set it, so a
    check that is constructed directly never yields the verdict `holds`.
    """

    label: str
    p_for: float = 1.0
    p_against: float = 1.0
    can_fail: bool = False

    @property
    def has_data(self) -> bool:
        return min(self.p_for, self.p_against) < 1

    def negate(self) -> Check:
        """Return the check of the opposite hypothesis."""
        return self._replace(p_for=self.p_against, p_against=self.p_for)


def check_less_than(left: Estimate, right: Estimate, label: str) -> Check:
    """Test `left` < `right` with Student's t-test."""
    difference = right - left
    if difference.trial_count < MIN_TRIAL_COUNT or not difference.standard_error > 0:
        return Check(label)
    t, dof = difference.value / difference.standard_error, difference.trial_count - 1
    return Check(label, stats.t.sf(t, dof), stats.t.cdf(t, dof), can_fail=True)


def check_probability_above(bound: float, event_count: int, trial_count: int, label: str) -> Check:
    """Test that an event's probability exceeds `bound`, with the exact binomial test."""
    p_for = stats.binom.sf(event_count - 1, trial_count, bound)
    return Check(label, p_for, stats.binom.cdf(event_count, trial_count, bound), can_fail=True)


def check_at_least(required_count: int, checks: Sequence[Check], label: str) -> Check:
    """Test that at least `required_count` of `checks` are true, under arbitrary dependence.

    This is the partial conjunction test with Bonferroni's correction (Benjamini and Heller 2008).
    """
    refuting_count = len(checks) - required_count + 1
    p_for = refuting_count * sorted(check.p_for for check in checks)[required_count - 1]
    p_against = required_count * sorted(check.p_against for check in checks)[refuting_count - 1]
    # Two 1s encode missing data.
    max_p = math.nextafter(1, 0) if all(check.has_data for check in checks) else 1
    can_fail = all(check.can_fail for check in checks if check.has_data)
    return Check(label, min(max_p, p_for), min(max_p, p_against), can_fail)
