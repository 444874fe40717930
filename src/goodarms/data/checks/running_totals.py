"""Detect running totals: rows that each include the results of their arm's earlier rows."""

import math
import re

import numpy as np
lazy from scipy.special import betaln, xlogy

from goodarms.data.cells.columns import describe_row
from goodarms.data.entries import Batches, Entries, Results
from goodarms.exceptions import DataError
from goodarms.utils.arrays import Flags, Floats
from goodarms.utils.option_syntax import format_option

# Counts are rejected when they are this many times more likely as running totals than as separate batches.
# Lower odds suffice for a total that has grown by several similar increments, as few batch designs do.
_MIN_ODDS, _MIN_ODDS_IF_STEADY, _MIN_STEADY_INCREMENTS = 50, 4, 4
_SIGNIFICANCE_LEVEL = 0.001
_CUMULATIVE_HEADING = re.compile(r"[ck]umul|\bcum[\W_]|running|to[ _]date|so[ _]far|ytd", re.IGNORECASE)


def check_running_counts(batches: Batches, headings: str) -> None:
    """Reject counts that grow as running totals do, in either row order.

    Batches of growing size have growing counts too. But the variance of such a batch depends on its size, and that
    of a running total only on its last increment, so a likelihood ratio separates them. Any ratio suffices if
    `headings` has a word such as "cumulative".
    """
    has_batches = batches.counts > 1
    if not has_batches.any():
        return
    for by_arm in (batches.group_by_arm(), batches.take_entries(slice(None, None, -1)).group_by_arm()):
        log_odds, is_steady, is_constant = _compute_log_odds(by_arm)
        min_log_odds = math.log(_MIN_ODDS_IF_STEADY if is_steady[has_batches].all() else _MIN_ODDS)
        # Without both successes and failures the likelihoods are equal, and only the increments are informative.
        if _CUMULATIVE_HEADING.search(headings) or (is_steady & is_constant)[has_batches].all():
            min_log_odds = -math.inf
        has_running_arm = log_odds.max() > math.log(_MIN_ODDS * has_batches.sum())
        if has_running_arm or log_odds[has_batches].sum() > min_log_odds:
            arm_index = int(log_odds.argmax())
            raise DataError(
                f"the rows of arm {by_arm.arms[arm_index]!r} look like running totals, "
                f"{_describe_row_range(by_arm, arm_index)}. Keep only each arm's last row, as with "
                f"{format_option('where')}. If the rows are separate batches, add {format_option('trust_rows', True)}"
            )


def _compute_log_odds(by_arm: Batches) -> tuple[Floats, Flags, Flags]:
    """Return each arm's log odds of running totals, whether it grows steadily, and whether its results are equal."""
    successes, sizes = _compute_increments(by_arm, by_arm.sums), _compute_increments(by_arm, by_arm.sizes)
    is_invalid = (successes < 0) | (successes > sizes)
    is_growing = (by_arm.sum_by_arm(is_invalid) == 0) & (by_arm.sum_by_arm(sizes > 0) > 1)
    as_running = _compute_log_likelihood(by_arm, successes.clip(0, sizes.clip(0)), sizes.clip(0))
    as_separate = _compute_log_likelihood(by_arm, by_arm.sums, by_arm.sizes)
    total_successes, total_sizes = by_arm.sum_by_arm(successes), by_arm.sum_by_arm(sizes)
    max_sizes = np.zeros(len(by_arm.arms))
    np.maximum.at(max_sizes, by_arm.arm_indexes, sizes)
    is_steady = total_sizes >= _MIN_STEADY_INCREMENTS * max_sizes
    is_constant = (total_successes == 0) | (total_successes == total_sizes)
    return np.where(is_growing, as_running - as_separate, -np.inf), is_steady, is_constant


def _compute_increments(by_arm: Entries, values: Floats) -> Floats:
    """Return the differences of `values` within each arm. An arm's first increment is its first value."""
    increments, starts = np.diff(values, prepend=0), by_arm.starts[by_arm.counts > 0]
    increments[starts] = values[starts]
    return increments


def _compute_log_likelihood(entries: Entries, successes: Floats, sizes: Floats) -> Floats:
    """Return each arm's maximum log-likelihood of independent binomial batches with one rate."""
    rates = (entries.sum_by_arm(successes) / entries.sum_by_arm(sizes).clip(1))[entries.arm_indexes]
    log_binomials = -np.log1p(sizes) - betaln(successes + 1, sizes - successes + 1)
    return entries.sum_by_arm(log_binomials + xlogy(successes, rates) + xlogy(sizes - successes, 1 - rates))


def _describe_row_range(entries: Entries, arm_index: int) -> str:
    rows = entries.rows[entries.arm_indexes == arm_index]
    return f"from {describe_row(rows[0])} to {describe_row(rows[-1])}"


def check_running_values(by_arm: Results) -> None:
    """Reject results that increase from zero by increments far more even than those of sorted results.

    Sorting leaves some neighbors close together. Even for n uniform values, the probability that every increment
    is at least c times the mean increment is only (1 − c)^(n − 1).
    """
    arm_indexes = np.flatnonzero(by_arm.counts)
    starts, counts = by_arm.starts[arm_indexes], by_arm.counts[arm_indexes]
    increments = _compute_increments(by_arm, by_arm.values)
    means = by_arm.values[starts + counts - 1] / counts
    # A count may start at 0.
    increments[starts] = np.where(increments[starts] == 0, means, increments[starts])
    minima, maxima = np.minimum.reduceat(increments, starts), np.maximum.reduceat(increments, starts)
    is_increasing = (minima > 0) & (maxima <= 3 * means) & (counts > 4)
    if not is_increasing.any():
        return
    # Rounding to a grid can lengthen the smallest increment by the grid's step, and makes increments more even.
    gaps = np.diff(np.unique(increments[np.repeat(is_increasing, counts)]))
    gaps = gaps[gaps > 1e-9 * maxima[is_increasing].max()]
    ratios = (minima[is_increasing] - (gaps.min() if len(gaps) else 0)) / means[is_increasing]
    p_values = (1 - ratios.clip(0, 0.6)) ** (counts[is_increasing] - 1)
    if _combine_p_values(p_values, len(arm_indexes)) < _SIGNIFICANCE_LEVEL:
        arm_index = arm_indexes[is_increasing][p_values.argmin()]
        raise DataError(
            f"the values of arm {by_arm.arms[arm_index]!r} increase like running totals or row numbers, "
            f"{_describe_row_range(by_arm, arm_index)}. Give each result by itself or, if these are results, add "
            + format_option("trust_rows", True)
        )


def _combine_p_values(p_values: Floats, test_count: int) -> float:
    """Bound the joint probability of `p_values`, which were selected from `test_count` tests.

    For each h, multiply the h smallest by the number of ways to choose h tests, and return the minimum.
    """
    ranks = np.arange(len(p_values))
    log_terms = np.log(np.sort(p_values).clip(1e-300) * (test_count - ranks) / (ranks + 1))
    return float(np.exp(np.cumsum(log_terms).min(initial=0)))
