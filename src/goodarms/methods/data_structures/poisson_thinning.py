"""Draw the argmax of K independent normal variables, given that the maximum reaches a threshold, in about 3 draws.

Only a few arms can exceed a high level. Concatenate segments of length h_i = −log P(θ_i < level), the hazards: arm i
exceeds the level if and only if a unit-rate Poisson process has a point in its segment. Only those arms are drawn,
from their upper tails. If there are none, all arms are drawn, truncated at the level. If the level equals the
threshold, the first point is drawn conditioned on its existence, so a negative instance needs no rejection loop.

Hazards are looked up in a table, at a z-score that is rounded down. A few more arms are then drawn, and their draws
are rejected if they are below the true level, so the distribution is exact.
"""

import math
from typing import NamedTuple

import numpy as np

from goodarms.engine.state import Run, floats, integers
from goodarms.jit.decorators import jit_callable, jit_inline, jit_setup
from goodarms.methods.data_structures.reductions import find_first_argmax
from goodarms.utils.arrays import Floats, Integers

_ROWS_PER_SD = 32
_Z = np.arange(-8 * _ROWS_PER_SD, 35 * _ROWS_PER_SD + 1) / _ROWS_PER_SD
_HAZARDS = np.array(
    [-math.log(math.erfc(-z / 2**0.5) / 2) if z < 0 else -math.log1p(-math.erfc(z / 2**0.5) / 2) for z in _Z]
)
_PROPOSAL_SCALES = 2 / (_Z + np.sqrt(_Z**2 + 4))  # of Robert's (1995) exponential proposal for the tail

_LEVEL, _TICKS_PER_HAZARD = 0, 1
# Hazards are summed in fixed point, so rounding errors do not accumulate. This is their total after calibration.
_TOTAL_TICKS = 2.0**56


class Posteriors(NamedTuple):
    """Every arm's normal posterior, and its segment of the Poisson process."""

    means: Floats
    sds: Floats
    rows: Integers  # each arm's row in the lookup tables
    segment_ends: Integers  # in ticks
    calibration: Floats  # the level, and the ticks per unit of hazard (0 when both must be recomputed)
    threshold: float


@jit_setup
def create_posteriors(run: Run, threshold: float) -> Posteriors:
    """Allocate the posteriors. Call `set_posterior` for every arm before the first draw."""
    K, calibration = run.K, floats(run, 2)
    calibration[_LEVEL] = threshold
    return Posteriors(
        floats(run, K), floats(run, K), integers(run, K), integers(run, K), calibration, threshold
    )


@jit_inline
def set_posterior(posteriors: Posteriors, arm: int, mean: float, sd: float) -> None:
    """Set the posterior of `arm` to Normal(`mean`, `sd`²)."""
    means, sds, rows, ends, calibration, threshold = posteriors
    means[arm], sds[arm] = mean, sd
    level, ticks_per_hazard = calibration[_LEVEL], calibration[_TICKS_PER_HAZARD]
    old_row, rows[arm] = rows[arm], _find_table_row((level - mean) / sd)
    if ticks_per_hazard == 0 or old_row == rows[arm]:
        return
    if _HAZARDS[rows[arm]] * ticks_per_hazard < 32 * _TOTAL_TICKS:
        shift = int(_HAZARDS[rows[arm]] * ticks_per_hazard) - int(_HAZARDS[old_row] * ticks_per_hazard)
        shifted_ends = ends[arm:]
        for index in range(len(shifted_ends)):
            shifted_ends[index] += shift
        target = _get_target_hazard(len(ends)) * ticks_per_hazard
        if _TOTAL_TICKS / 64 < ends[-1] < min(32 * _TOTAL_TICKS, 1.3 * target) and (
            ends[-1] > 0.8 * target or level == threshold
        ):
            return
    calibration[_TICKS_PER_HAZARD] = 0


@jit_inline
def draw_conditional_argmax(posteriors: Posteriors, rng: np.random.Generator) -> int:
    """Return the arm with the largest posterior draw, conditioned on that draw reaching the threshold."""
    means, sds, rows, ends, calibration, threshold = posteriors
    if calibration[_TICKS_PER_HAZARD] == 0:
        _calibrate_level(means, sds, rows, ends, calibration, threshold)
    level, ticks_per_hazard, total = calibration[_LEVEL], calibration[_TICKS_PER_HAZARD], float(ends[-1])
    if total < 1e6 * _HAZARDS[-1] * len(ends) * ticks_per_hazard:
        return _find_nearest_arm(means, sds, threshold)
    while True:
        if level == threshold:
            point = -math.log1p(rng.random() * math.expm1(-total / ticks_per_hazard)) * ticks_per_hazard
        else:
            point = rng.standard_exponential() * ticks_per_hazard
        best_arm, max_theta, previous_arm = -1, level, -1
        while point < total:
            arm = _find_segment(ends, int(point))
            theta = means[arm] + sds[arm] * _draw_normal_tail(rows[arm], rng)
            is_best = (theta > max_theta) & (arm != previous_arm)  # only a segment's first point counts
            best_arm, max_theta, previous_arm = (
                best_arm + (arm - best_arm) * is_best,
                max(max_theta, theta if arm != previous_arm else max_theta),
                arm,
            )
            point += rng.standard_exponential() * ticks_per_hazard
        if best_arm < 0 and level > threshold:
            best_arm = _draw_truncated_argmax(means, sds, level, threshold, rng)
        if best_arm >= 0:
            return best_arm


@jit_inline
def _get_target_hazard(K: int) -> float:
    """Return the total hazard that balances the number of tail draws against the probability of drawing all K."""
    return 1.5 if K < 25 else 2.2 if K < 75 else 3.2 if K < 500 else 6.0


@jit_inline
def _find_table_row(z: float) -> int:
    """Return the row for `z`, clamped. Below the first row, the tail probability is 1 to floating-point precision."""
    return int(min(max((z - _Z[0]) * _ROWS_PER_SD, 0.0), len(_Z) - 1.0))


@jit_callable
def _calibrate_level(
    means: Floats, sds: Floats, rows: Integers, ends: Integers, calibration: Floats, threshold: float
) -> None:
    """Bracket and bisect, from the previous level, for a level ≥ `threshold` with about the target hazard."""
    target, level, step = _get_target_hazard(len(ends)), calibration[_LEVEL], sds[find_first_argmax(sds)] / 16
    low, high = -math.inf, math.inf
    for iteration in range(200):
        total = 0.0
        for arm in range(len(ends)):
            rows[arm] = _find_table_row((level - means[arm]) / sds[arm])
            total += _HAZARDS[rows[arm]]
        if iteration == 199 or (total < 1.15 * target and (total > 0.9 * target or level == threshold)):
            break
        low, high = (level, high) if total > target else (low, level)
        if high - low < math.inf:
            level = (low + high) / 2
        else:
            level = max(threshold, level + (step if total > target else -step))
            step *= 2
    calibration[_LEVEL], calibration[_TICKS_PER_HAZARD] = level, _TOTAL_TICKS / total
    end = 0
    for arm in range(len(ends)):
        end += int(_HAZARDS[rows[arm]] * calibration[_TICKS_PER_HAZARD])
        ends[arm] = end


@jit_inline
def _find_segment(ends: Integers, point: int) -> int:
    """Return the first arm whose segment ends after `point`. A SIMD count is faster than a binary search."""
    arm = 0
    for index in range(len(ends) - 1):
        arm += ends[index] <= point
    return arm


@jit_inline
def _draw_normal_tail(row: int, rng: np.random.Generator) -> float:
    """Draw a standard normal variable, conditioned on exceeding the z-score of `row`."""
    z, proposal_scale = _Z[0] + row / _ROWS_PER_SD, _PROPOSAL_SCALES[row]
    while True:
        if z < 0:
            x = rng.standard_normal()
            if x > z:
                return x
        else:
            overshoot = rng.standard_exponential()
            if (proposal_scale * (overshoot - 1)) ** 2 <= 2 * rng.standard_exponential():
                return z + proposal_scale * overshoot


@jit_callable
def _draw_truncated_argmax(
    means: Floats, sds: Floats, level: float, threshold: float, rng: np.random.Generator
) -> int:
    """Draw the argmax, given that no arm exceeds `level`. Return −1 if the maximum is below `threshold`."""
    best_arm, max_theta = -1, threshold
    for arm in range(len(means)):
        theta = math.inf
        while theta > level:
            theta = means[arm] + sds[arm] * rng.standard_normal()
        best_arm, max_theta = best_arm + (arm - best_arm) * (theta >= max_theta), max(max_theta, theta)
    return best_arm


@jit_callable
def _find_nearest_arm(means: Floats, sds: Floats, threshold: float) -> int:
    """Return the arm with the smallest z-score of `threshold`.

    It is the argmax with probability near 1 when every z-score is beyond the table's last row, 35.
    """
    best_arm = 0
    for arm in range(len(means)):
        if (threshold - means[arm]) / sds[arm] < (threshold - means[best_arm]) / sds[best_arm]:
            best_arm = arm
    return best_arm
