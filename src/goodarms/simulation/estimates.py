"""Monte Carlo estimates whose standard errors account for paired trials, by the delta method."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from goodarms.utils.arrays import Floats

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    """A value and each trial's term in its linearized error. `Estimate()` represents missing data.

    `error_terms` is keyed by reward stream: the n-th trials of one stream are paired, and all others are independent.
    """

    value: float = math.nan
    trial_count: float = 0  # of the smallest contributing sample; infinite for a constant
    error_terms: Mapping[Hashable, Floats] = field(default_factory=dict)

    @property
    def standard_error(self) -> float:
        return math.sqrt(sum(np.sum(terms**2) for terms in self.error_terms.values()))

    def __add__(self, other: Estimate) -> Estimate:
        error_terms = dict(self.error_terms)
        for stream, terms in other.error_terms.items():
            shorter, longer = sorted([terms, error_terms.get(stream, np.zeros(0))], key=len)
            error_terms[stream] = np.concatenate([longer[: len(shorter)] + shorter, longer[len(shorter) :]])
        return Estimate(self.value + other.value, min(self.trial_count, other.trial_count), error_terms)

    def __sub__(self, other: Estimate) -> Estimate:
        return self + other * -1

    def __mul__(self, factor: float) -> Estimate:
        error_terms = {stream: factor * terms for stream, terms in self.error_terms.items()}
        return Estimate(self.value * factor, self.trial_count, error_terms)

    def take_log(self) -> Estimate:
        """Return the estimate of the natural logarithm."""
        return Estimate(math.log(self.value), self.trial_count, (self * (1 / self.value)).error_terms)


def estimate_mean(values: NDArray, stream: Hashable = None) -> Estimate:
    """Estimate the mean of `values`, the first trials of `stream` in trial order."""
    count, mean = len(values), float(values.mean())
    return Estimate(mean, count, {stream: (values - mean) / math.sqrt(count * max(count - 1, 1))})


def create_constant(value: float) -> Estimate:
    """Return an estimate without sampling error."""
    return Estimate(value, math.inf)


def average_estimates(estimates: Sequence[Estimate]) -> Estimate:
    """Return the unweighted mean of `estimates`."""
    return reduce(add, estimates) * (1 / len(estimates))


class LogRatio(NamedTuple):
    """The logarithm of a ratio of mean pull counts, with Student's t as its sampling distribution."""

    value: float
    standard_error: float
    degrees_of_freedom: float

    @property
    def interval(self) -> tuple[float, float, float]:
        """The ratio and the lower and upper limits of its confidence interval."""
        margin = stdtrit(self.degrees_of_freedom, (1 + CONFIDENCE) / 2) * self.standard_error
        return math.exp(self.value), math.exp(self.value - margin), math.exp(self.value + margin)

    @property
    def p_value(self) -> float:
        """The two-sided p-value for equal means."""
        if self.standard_error == 0:
            return float(self.value == 0)
        return float(2 * stdtr(self.degrees_of_freedom, -abs(self.value) / self.standard_error))


def estimate_paired_log_ratio(numerator: Floats, denominator: Floats) -> LogRatio:
    """Estimate the log ratio of two means over the trials that both arrays contain.

    The arrays are in trial order, and NaN marks a missing trial. A trial's shared random effect cancels from the
    standard error.
    """
    pulls = np.array([numerator[: len(denominator)], denominator[: len(numerator)]], dtype=np.float64)
    pulls = pulls[:, ~np.isnan(pulls).any(axis=0)]
    if not (trial_count := pulls.shape[1]):
        return LogRatio(math.nan, math.nan, 0)
    first, second = map(estimate_mean, pulls)
    standard_error = (first.take_log() - second.take_log()).standard_error if trial_count > 1 else math.nan
    return LogRatio(math.log(first.value / second.value), standard_error, trial_count - 1)


def average_log_ratios(ratios: Sequence[LogRatio], streams: Sequence[Hashable], is_random: bool) -> LogRatio:
    """Return the log of the geometric mean of `ratios`, one per instance.

    If `is_random`, the instances are a sample from a family, and the interval is Student's over instances, which
    includes the trials' variance. A fixed grid has only the trials' variance. There, ratios with equal `streams`
    share their rewards, so their errors are added as if perfectly correlated.
    """
    values, count = np.array([ratio.value for ratio in ratios]), len(ratios)
    if is_random:
        sd = values.std(ddof=1) if count > 1 else math.nan
        return LogRatio(values.mean(), sd / math.sqrt(count), count - 1)
    ratios_by_stream = defaultdict(list)
    for ratio, stream in zip(ratios, streams, strict=True):
        ratios_by_stream[stream].append(ratio)
    groups = ratios_by_stream.values()
    variances = np.array([sum(ratio.standard_error for ratio in group) ** 2 for group in groups])
    group_dofs = np.array([max(min(ratio.degrees_of_freedom for ratio in group), 1) for group in groups])
    with np.errstate(invalid="ignore", divide="ignore"):  # Satterthwaite's degrees of freedom
        dof = variances.sum() ** 2 / (variances**2 / group_dofs).sum()
    return LogRatio(values.mean(), math.sqrt(variances.sum()) / count, dof if dof > 0 else math.inf)
