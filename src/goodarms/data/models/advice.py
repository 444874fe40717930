"""The message for numeric results without a reward model: the three choices, and a test of normality."""

import numpy as np
lazy from scipy import stats

from goodarms.data.table import Table
from goodarms.rewards.messages import format_model_option
from goodarms.utils.arrays import Floats
from goodarms.utils.option_syntax import Placeholder, format_option

# Passing the test counts as evidence for normality only with this many values in arms of _MIN_ARM_SIZE or more.
_MIN_SAMPLE_SIZE, _MIN_ARM_SIZE = 100, 20
_MAX_TESTED_ARMS, _MAX_TESTED_VALUES = 200, 5000
_SIGNIFICANCE_LEVEL = 0.05


def format_model_choices() -> list[str]:
    """Return the options for bounded, normal and sub-Gaussian rewards, in the caller's syntax."""
    return list(map(format_model_option, ("Bounded(low, high)", "Gaussian()", "Gaussian(sigma)")))


def describe_model_choices(table: Table) -> str:
    """Explain why `table` needs a stated model, list the choices, and assess whether its results are normal."""
    bounded, normal, sigma = format_model_choices()
    choices = (
        f"State their reward model. {bounded}: no value can lie outside that range, which is safe for any "
        f"distribution (yes/no data have the bounds 0 and 1). {normal}: each arm's values are normal, with an "
        f"unknown sd. {sigma}: the same, with an upper bound on the sd that is known beforehand."
    )
    extremes = {extreme.value for extreme in table.extremes}
    if not extremes:
        return f"there are no results yet to show whether they are yes/no. {choices}"
    if extremes in ({0}, {1}):
        return f"every value so far is {extremes.pop():g}, which does not show that only 0 and 1 can occur. {choices}"
    finding = f"the values run from {min(extremes):.15g} to {max(extremes):.15g} and are not plainly yes/no"
    return f"{finding}. {choices} {_assess_normality(table, bounded, normal)}"


def _assess_normality(table: Table, bounded: str, normal: str) -> str:
    """Recommend one of the formatted options `bounded` and `normal`."""
    if table.observations is None:
        return f"Means and sds do not show a shape, so {normal} suits only if you know it; {bounded} is always safe"
    over, under = (format_option(name, Placeholder("X")) for name in ("over", "under"))
    remedy = (
        f"so {bounded} suits them. If there is no limit, ask about the share of values beyond a level, with {over} "
        f"or {under}"
    )
    samples = sorted((values for values in table.observations if len(values) > 2), key=len, reverse=True)
    samples = samples[:_MAX_TESTED_ARMS]
    large_samples = [values for values in samples if len(values) >= _MIN_ARM_SIZE]
    if any(_compute_p_value(group) < _SIGNIFICANCE_LEVEL for group in (samples, large_samples) if group):
        return f"These are not normal by the Shapiro-Wilk test, {remedy}"
    if sum(map(len, large_samples)) < _MIN_SAMPLE_SIZE:
        return f"Too few results to tell whether they are normal, {remedy}"
    return f"These pass the Shapiro-Wilk test, so {normal} suits them unless rare extreme values can occur"


def _compute_p_value(samples: list[Floats]) -> float:
    """Combine the arms' Shapiro-Wilk tests by Fisher's method. An arm of equal values is not normal."""
    thinned = [values[:: -(-len(values) // _MAX_TESTED_VALUES)] for values in samples]
    p_values = [
        stats.shapiro(values).pvalue if np.ptp(values) else 0.5 ** (len(values) - 1) for values in thinned
    ]
    return float(stats.combine_pvalues(np.maximum(p_values, 1e-300)).pvalue)
