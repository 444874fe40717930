"""E-values and confidence sequences for many arms at once. A confidence sequence holds the means not yet rejected."""

import math

import numpy as np

from goodarms.inference.e_processes import E_PROCESSES, get_e_process
from goodarms.inference.gap_grid import GAPS
from goodarms.inference.mixture import (
    ABOVE,
    BELOW,
    Hypothesis,
    Mixture,
    compute_log_e_value,
    compute_test_statistic,
    configure_mixture,
    is_significant,
)
from goodarms.inference.summary import SCATTER, ArmSummary
from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.jit.tiered import TieredKernel
from goodarms.rewards import RewardModel
from goodarms.utils.arrays import Floats

_MAX_EXPANSIONS = 12
_E_VALUE_SECONDS, _INTERVAL_SECONDS = 5e-4, 1e-2  # per arm, in plain Python


def compute_log_e_values(rewards: RewardModel, totals: Floats, states: Floats, null_mean: float) -> Floats:
    """Return (log E⁺, log E⁻) against `null_mean` for each row (pull_count, min_sum, max_sum) of `totals`."""
    return _run_kernel(rewards, totals, states, null_mean, math.nan, _E_VALUE_SECONDS)[:, :2]


def compute_intervals(
    rewards: RewardModel, totals: Floats, states: Floats, null_mean: float, log_critical_value: float
) -> tuple[Floats, Floats]:
    """Return `compute_log_e_values`, and each arm's (low, high) at which an e-value reaches the critical value."""
    output = _run_kernel(rewards, totals, states, null_mean, log_critical_value, _INTERVAL_SECONDS)
    return output[:, :2], output[:, 2:]


def _run_kernel(
    rewards: RewardModel,
    totals: Floats,
    states: Floats,
    null_mean: float,
    log_critical_value: float,
    seconds: float,
) -> Floats:
    mixture = Mixture(E_PROCESSES.index(get_e_process(rewards)), *np.zeros((4, len(GAPS))))
    constants = rewards.standard_sigma, rewards.standard_range, float(null_mean), log_critical_value
    output = np.zeros((len(totals), 4))
    arrays = np.ascontiguousarray(totals), states, output
    _KERNEL(mixture, *constants, *arrays, estimated_seconds=len(totals) * seconds)
    return output


def _fill_rows(
    mixture: Mixture,
    sigma: float,
    reward_range: tuple[float, float],
    null_mean: float,
    log_critical_value: float,
    totals: Floats,
    states: Floats,
    output: Floats,
) -> None:
    """Fill each row of `output` with log E⁺, log E⁻ and, unless `log_critical_value` is NaN, the interval."""
    for row in range(len(totals)):
        summary = ArmSummary(row, totals[row, 0], totals[row, 1], totals[row, 2], states[row])
        for column, side in enumerate((ABOVE, BELOW)):
            hypothesis = Hypothesis(mixture.e_process, sigma, null_mean, side)
            configure_mixture(mixture, hypothesis)
            output[row, column] = compute_log_e_value(
                mixture, summary, compute_test_statistic(hypothesis, summary)
            )
            if not math.isnan(log_critical_value):
                limit = reward_range[column]
                output[row, 2 + column] = _solve_endpoint(
                    mixture, sigma, log_critical_value, summary, side, limit
                )


@jit_inline
def _is_mean_rejected(
    mixture: Mixture,
    sigma: float,
    log_critical_value: float,
    summary: ArmSummary,
    side: float,
    null_mean: float,
) -> bool:
    hypothesis = Hypothesis(mixture.e_process, sigma, null_mean, side)
    configure_mixture(mixture, hypothesis)
    return is_significant(mixture, summary, compute_test_statistic(hypothesis, summary), log_critical_value)


@jit_callable
def _solve_endpoint(
    mixture: Mixture, sigma: float, log_critical_value: float, summary: ArmSummary, side: float, limit: float
) -> float:
    """Bisect between the mean and `limit`, and round outwards. The e-value is monotone in the null mean."""
    rejected, count = limit, summary.pull_count
    if count == 0:
        return rejected
    mean = retained = (summary.min_sum if side == ABOVE else summary.max_sum) / count
    if math.isinf(rejected):
        sd = math.sqrt(summary.state[SCATTER] / count) if len(summary.state) else sigma
        distance = sd * (log_critical_value + 40) / math.sqrt(count)
        for _ in range(_MAX_EXPANSIONS):  # a few rewards with an unknown sd may reject no mean at all
            if _is_mean_rejected(mixture, sigma, log_critical_value, summary, side, mean - side * distance):
                rejected = mean - side * distance
                break
            distance *= 4
    for _ in range(60 if math.isfinite(rejected) else 0):
        if abs(retained - rejected) <= 1e-4 * abs(mean - retained):
            break
        middle = (retained + rejected) / 2
        if _is_mean_rejected(mixture, sigma, log_critical_value, summary, side, middle):
            rejected = middle
        else:
            retained = middle
    return rejected


_KERNEL = TieredKernel(_fill_rows)
