"""The table that describes each arm of a study."""

import math
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from goodarms.inference.confidence_sequences import compute_intervals
from goodarms.study.totals import ArmTotals


def create_arm_table(totals: ArmTotals, names: Sequence[Hashable]) -> pd.DataFrame:
    """Return a row per arm: its counts, its mean, its confidence interval and its log e-values."""
    problem, rows, states = totals.problem, totals.compute_sum_bounds(), totals.update_states()
    if not problem.rewards.is_bounded:  # a pending result has no worst case
        rows[totals.pending > 0] = 0
    row_indices: NDArray = np.arange(len(names))
    if not states.size:  # arms with equal totals then have equal results, so compute each once
        row_indices = pd.DataFrame(rows).groupby([0, 1, 2], sort=False).ngroup().to_numpy()
        rows = rows[np.unique(row_indices, return_index=True)[1]]
    log_critical_value = math.log(2 * len(names) / problem.delta)
    log_e_values, intervals = compute_intervals(
        problem.rewards, rows, states, problem.standard_threshold, log_critical_value
    )
    intervals = np.sort(problem.unstandardize(intervals), axis=1)
    means = np.divide(totals.sums, totals.counts, out=np.full(len(names), np.nan), where=totals.counts > 0)
    return pd.DataFrame(
        {
            "arm": pd.Series(list(names), dtype=object),
            "count": totals.counts.astype(np.int64),
            "missing": totals.missing.astype(np.int64),
            "pending": totals.pending.astype(np.int64),
            "mean": problem.unstandardize(means),
            "low": intervals[row_indices, 0],
            "high": intervals[row_indices, 1],
            "evidence_good": log_e_values[row_indices, 0],
            "evidence_bad": log_e_values[row_indices, 1],
        }
    )
