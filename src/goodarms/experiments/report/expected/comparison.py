"""Write tables/expected.csv: `python -m goodarms.experiments.report.expected.comparison RESULTS`."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from goodarms.experiments.analysis.results import Results, read_result_table
from goodarms.experiments.columns import CELL_COLUMNS

EXPECTED_SUMMARY = Path(__file__).with_name("summary.csv")
SIGNIFICANCE_LEVEL = 0.01  # family-wise, over all cells
_KEYS = [*CELL_COLUMNS, "max_pulls"]
_FLOAT_KEYS = ["threshold", "delta"]
_VALUES = ["trials", "mean", "sd", "wrong", "undecided"]


def compare_with_expected(summary: pd.DataFrame, expected: pd.DataFrame) -> pd.DataFrame:
    """Return one row per cell of `summary`, whose `match` is identical, consistent, differs or not compared."""
    left, right = (_normalize_summary(table) for table in (summary, expected))
    merged = left.merge(right, on=_KEYS, how="left", suffixes=("", "_expected"))
    values, expected_values = merged[_VALUES], merged[[f"{name}_expected" for name in _VALUES]]
    identical = np.isclose(values, expected_values, rtol=1e-12, atol=0, equal_nan=True).all(axis=1)
    # As with the published cells, use the larger sd for the two samples, since either may have missed a tail.
    sd = merged[["sd", "sd_expected"]].max(axis="columns")
    difference = merged["mean"] - merged["mean_expected"]
    standard_error = sd * np.sqrt(1 / merged["trials"] + 1 / merged["trials_expected"])
    z = (difference / standard_error).mask(difference == 0, 0.0)
    p_values = [2 * stats.t.sf(z.abs(), merged["trials"] + merged["trials_expected"] - 2)]
    p_values += [_compute_fisher_p_value(merged, column) for column in ("wrong", "undecided")]
    differs = np.fmin.reduce(p_values) * len(p_values) * z.count() <= SIGNIFICANCE_LEVEL
    match = np.select([identical, z.isna(), differs], ["identical", "not compared", "differs"], "consistent")
    return merged.assign(z=z, match=match)


def _normalize_summary(summary: pd.DataFrame) -> pd.DataFrame:
    # A random instance's δ and threshold may differ in the last bit from one CPU to another.
    rounded = {key: [float(f"{value:.12g}") for value in summary[key]] for key in _FLOAT_KEYS}
    dtypes = dict.fromkeys(_VALUES + _FLOAT_KEYS, float) | dict.fromkeys(["K", "L", "M", "max_pulls"], int)
    return summary[_KEYS + _VALUES].assign(**rounded).astype(dtypes)


def _compute_fisher_p_value(merged: pd.DataFrame, column: str) -> np.ndarray:
    """Return the p-value of Fisher's exact test for equal rates of `column`, as twice the smaller tail."""
    event_count, trial_count = merged[column], merged["trials"] + merged["trials_expected"]
    distribution = stats.hypergeom(trial_count, event_count + merged[f"{column}_expected"], merged["trials"])
    return 2 * np.minimum(distribution.cdf(event_count), distribution.sf(event_count - 1))


if __name__ == "__main__":
    results = Results(sys.argv[1])
    summary = results.read_summary()
    expected = read_result_table(EXPECTED_SUMMARY)
    results.save_csv("expected", compare_with_expected(summary, expected))
