"""A mixture of fixed bets on rewards in [0, 1].

Relative to Bernoulli rewards with the same sum, a reward x multiplies M(λ) by (1 − x + x·e^λ) / e^(λx). The log of
that factor, summed over an arm's rewards, is the arm's gain at λ. It is 0 for rewards of 0 and 1.
"""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from goodarms.inference.e_processes.base import fill_exponents
from goodarms.inference.e_processes.bernoulli import BernoulliEProcess
from goodarms.inference.e_processes.growth_rates import compute_min_growth_rates, compute_optimal_growth_rates
from goodarms.inference.gap_grid import ADAPTIVE_LOG_WEIGHTS, GAPS
from goodarms.inference.summary import MOMENT_COUNT, ArmSummary, update_moments
from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.jit.vector_math import compute_log
from goodarms.utils.arrays import Floats

_TILTS = GAPS / 0.5  # σ is 1/2 on [0, 1]
_ODDS = np.expm1(_TILTS)
# The state holds Σx(1 − x), by which the scatter falls short of the Bernoulli scatter, and then each side's gains.
_SCATTER_DEFICIT, _GAINS_ABOVE, _GAINS_BELOW = MOMENT_COUNT, MOMENT_COUNT + 1, MOMENT_COUNT + 1 + len(GAPS)


@jit_callable
def _add_gains(gains: Floats, count: float, mean: float, variance: float) -> None:
    """Add the smallest gains that rewards with these moments can have: those of a distribution on 0 and one value."""
    value = mean + variance / mean
    weight = count * mean / value
    for j in range(len(gains)):
        gains[j] += weight * (compute_log(1 + value * _ODDS[j]) - _TILTS[j] * value)


class BettingEProcess(BernoulliEProcess):
    """The Bernoulli e-process, with each arm's gains added to its log ratios."""

    state_size: ClassVar[int] = _GAINS_BELOW + len(GAPS)

    @staticmethod
    def compute_growth_rates(
        means: Floats, null_mean: float, sds: Floats | None = None, samples: Sequence[Floats] | None = None
    ) -> Floats:
        if samples is not None:
            return compute_optimal_growth_rates(samples, means, null_mean)
        if sds is not None:
            return compute_min_growth_rates(means, sds, null_mean)
        return BernoulliEProcess.compute_growth_rates(means, null_mean)

    @staticmethod
    @jit_inline
    def update_state(state: Floats, count: float, mean: float, scatter: float, origin: float) -> None:
        bernoulli_scatter = max(count * mean * (1 - mean), 0.0)
        update_moments(state, count, mean, min(scatter, bernoulli_scatter))
        if scatter < bernoulli_scatter:
            state[_SCATTER_DEFICIT] += bernoulli_scatter - scatter
            _add_gains(state[_GAINS_ABOVE:_GAINS_BELOW], count, mean, scatter / count)
            _add_gains(state[_GAINS_BELOW:], count, 1 - mean, scatter / count)

    @staticmethod
    @jit_inline
    def fill_log_ratios(
        ratios: Floats, tilts: Floats, cumulants: Floats, summary: ArmSummary, statistic: float
    ) -> None:
        fill_exponents(ratios, tilts, cumulants, summary.pull_count, statistic)
        if len(summary.state):
            gains = summary.state[_GAINS_ABOVE if tilts[0] > 0 else _GAINS_BELOW :]
            for j in range(len(ratios)):
                ratios[j] += gains[j]

    @staticmethod
    @jit_inline
    def get_log_weight(index: int) -> float:
        return ADAPTIVE_LOG_WEIGHTS[index]

    @staticmethod
    @jit_inline
    def is_arm_specific(summary: ArmSummary) -> bool:
        return summary.state[_SCATTER_DEFICIT] > 0

    @staticmethod
    @jit_inline
    def normalize_sum(summary: ArmSummary, centered_sum: float, null_mean: float) -> float:
        """Scale by the ratio of the Bernoulli root mean square about `null_mean` to the arm's own.

        Both include one Bernoulli pseudo-observation, and a term for the limit on a bet, which binds at low variance.
        """
        bernoulli_squares = (summary.pull_count + 1) * null_mean * (1 - null_mean) + centered_sum * (
            1 - 2 * null_mean
        )
        bernoulli_squares += abs(centered_sum) * (null_mean if centered_sum > 0 else 1 - null_mean) / 2
        squares = max(bernoulli_squares - summary.state[_SCATTER_DEFICIT], null_mean * (1 - null_mean))
        return centered_sum * math.sqrt(bernoulli_squares / squares)
