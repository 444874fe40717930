"""The sequential t-test, for normal rewards with an unknown sd.

The statistic is the centered sum divided by the rewards' root mean square, so to a rule the arm looks as if σ were 1.
"""

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from goodarms.inference.e_processes.sub_gaussian import SubGaussianEProcess
from goodarms.inference.gap_grid import ADAPTIVE_LOG_WEIGHTS
from goodarms.inference.summary import COUNT, CUBES, MOMENT_COUNT, SCATTER, SUM, ArmSummary, update_moments
from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.utils.arrays import Floats

# The state sums the rewards' distances above the user's 0, and below it.
_SUM_ABOVE_ORIGIN, _SUM_BELOW_ORIGIN = MOMENT_COUNT, MOMENT_COUNT + 1
# Three times the asymptotic effect of skew on the tail, since a small misleading sample also understates its skew.
SKEW_ALLOWANCE = 2.0
_MAX_VARIATION, _RELATIVE_ROUNDING_ERROR = 1e6, 1e-14


@jit_inline
def is_constant(state: Floats) -> Any:
    """Return whether an arm's rewards are equal up to rounding. `state` may hold one arm per column."""
    magnitude = state[_SUM_ABOVE_ORIGIN] + state[_SUM_BELOW_ORIGIN] + np.abs(state[SUM])
    return state[SCATTER] * state[COUNT] <= (_RELATIVE_ROUNDING_ERROR * magnitude) ** 2


@jit_inline
def estimate_tail_length(side: float, state: Floats) -> float:
    """Estimate skew × sd in the tail opposite `side`, or return 0 if that is the shorter tail.

    Rewards of one sign are assumed to be at least as skewed as a log-normal distribution with their mean and sd.
    """
    length = max(-side * state[CUBES] / state[SCATTER], 0.0)
    tail_index, other_index = (
        (_SUM_BELOW_ORIGIN, _SUM_ABOVE_ORIGIN) if side > 0 else (_SUM_ABOVE_ORIGIN, _SUM_BELOW_ORIGIN)
    )
    if state[other_index] == 0:
        sd = math.sqrt(state[SCATTER] / state[COUNT])
        variation = min(sd * state[COUNT] / max(state[tail_index], 1e-300), _MAX_VARIATION)
        length = max(length, sd * variation * (3 + variation * variation))
    return length


@jit_inline
def studentize_sum(count: float, centered_sum: float, variance: float, tail_length: float) -> float:
    """Divide `centered_sum` by the root mean square about the null mean, inflated for `tail_length`."""
    gap = abs(centered_sum) / count
    return centered_sum / max(math.sqrt(variance + gap * (gap + SKEW_ALLOWANCE * tail_length)), 1e-300)


@jit_inline
def _compute_statistic(summary: ArmSummary, centered_sum: float) -> float:
    """Constant rewards are no sample of a normal distribution, so they give 0. A single reward gives its sign."""
    count, state = summary.pull_count, summary.state
    if is_constant(state) or count == 0:
        return float(np.sign(centered_sum)) if count == 1 else 0.0
    tail_length = estimate_tail_length(math.copysign(1.0, centered_sum), state)
    return studentize_sum(count, centered_sum, state[SCATTER] / state[COUNT], tail_length)


@jit_callable
def _fill_t_ratios(ratios: Floats, tilts: Floats, count: float, statistic: float) -> None:
    """Bound log E[exp(a·ρ)] − n·g²/2 from below, for a chi-distributed ρ with n degrees of freedom and a = g·r."""
    root, mode = math.sqrt(count), math.sqrt(max(count - 1, 1e-200))
    for j in range(len(ratios)):
        a = tilts[j] * statistic / max(root, 1.0)
        tilted_mode = (a + math.sqrt(a * a + 4 * mode * mode)) / 2
        log_moment = a * tilted_mode / 2 + mode * mode * math.asinh(a / (2 * mode)) if a > 0 else a * root
        ratios[j] = log_moment - count * tilts[j] ** 2 / 2


class TTestEProcess(SubGaussianEProcess):
    """A tilt is an effect size: a gap in units of the arm's own sd."""

    state_size: ClassVar[int] = _SUM_BELOW_ORIGIN + 1

    @staticmethod
    def compute_growth_rates(
        means: Floats, null_mean: float, sds: Floats | None = None, samples: Sequence[Floats] | None = None
    ) -> Floats:
        """The nearest normal distribution with the null mean has a larger sd, so a large gap g gives less than g²/2."""
        with np.errstate(divide="ignore", invalid="ignore"):
            gaps = np.nan_to_num((means - null_mean) / (1.0 if sds is None else sds))
        return np.log1p(gaps.clip(-1e100, 1e100) ** 2) / 2

    @staticmethod
    @jit_inline
    def update_state(state: Floats, count: float, mean: float, scatter: float, origin: float) -> None:
        update_moments(state, count, mean, scatter)
        state[_SUM_ABOVE_ORIGIN] += count * max(mean - origin, 0.0)
        state[_SUM_BELOW_ORIGIN] += count * max(origin - mean, 0.0)

    compute_statistic = staticmethod(_compute_statistic)

    @staticmethod
    @jit_inline
    def fill_log_ratios(
        ratios: Floats, tilts: Floats, cumulants: Floats, summary: ArmSummary, statistic: float
    ) -> None:
        _fill_t_ratios(ratios, tilts, summary.pull_count, statistic)

    @staticmethod
    @jit_inline
    def get_log_weight(index: int) -> float:
        return ADAPTIVE_LOG_WEIGHTS[index]

    @staticmethod
    @jit_inline
    def normalize_sum(summary: ArmSummary, centered_sum: float, null_mean: float) -> float:
        return _compute_statistic(summary, centered_sum)
