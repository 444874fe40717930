"""Compare two algorithms over many cells by the geometric mean of the ratio of their mean stopping times."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from goodarms.experiments.columns import INSTANCE_COLUMNS, STREAM_COLUMNS
from goodarms.simulation.estimates import LogRatio, average_log_ratios, estimate_paired_log_ratio

_LARGE_SAMPLE_DOF = 1e6  # degrees of freedom for a mean whose trials are unavailable


class RatioSummary(NamedTuple):
    """A geometric mean of ratios over cells, with its confidence interval. The fields are CSV columns."""

    cells: int
    geometric_mean: float
    low: float
    high: float
    capped_cells: int  # cells in which either algorithm has a capped trial

    def __str__(self) -> str:
        return f"{self.geometric_mean:.2f} ({self.low:.2f} to {self.high:.2f})" if self.cells else "–"


def select_algorithm(cells: pd.DataFrame, algorithm: str, stopping: str | None = None) -> pd.DataFrame:
    """Return the rows of `algorithm` with the stopping rule `stopping`, or with any if that is None."""
    rows = cells[cells["algorithm"] == algorithm]
    return rows if stopping is None else rows[rows["stopping"] == stopping]


def pair_cells(numerators: pd.DataFrame, denominators: pd.DataFrame) -> pd.DataFrame:
    """Return one row per shared instance, with both means, their `ratio` and whether each side was capped.

    `standard_error` and `degrees_of_freedom` refer to the log ratio. Where both rows have `pulls`, the ratio uses
    their shared trials. A published mean has no `pulls`.
    """
    columns = [*INSTANCE_COLUMNS, "mean", "se", "undecided", "pulls"]
    left, right = numerators.reindex(columns=columns), denominators.reindex(columns=columns)
    merged = left.merge(right, on=INSTANCE_COLUMNS, suffixes=("", "_denominator"), validate="many_to_one")
    log_ratios = map(_estimate_row_log_ratio, merged.to_dict("records"))
    ratios = pd.DataFrame(log_ratios, columns=list(LogRatio._fields), dtype=float)
    return merged[[*INSTANCE_COLUMNS, "mean", "mean_denominator"]].assign(
        ratio=np.exp(ratios.pop("value")),
        **ratios,
        numerator_capped=merged["undecided"] > 0,
        denominator_capped=merged["undecided_denominator"] > 0,
    )


def _estimate_row_log_ratio(row: dict[Any, Any]) -> LogRatio:
    if np.ndim(row["pulls"]) and np.ndim(row["pulls_denominator"]):
        return estimate_paired_log_ratio(row["pulls"], row["pulls_denominator"])
    standard_error = math.hypot(row["se"] / row["mean"], row["se_denominator"] / row["mean_denominator"])
    return LogRatio(math.log(row["mean"] / row["mean_denominator"]), standard_error, _LARGE_SAMPLE_DOF)


def list_log_ratios(pairs: pd.DataFrame) -> list[LogRatio]:
    """Convert the rows of `pair_cells` to estimates."""
    columns = np.log(pairs["ratio"]), pairs["standard_error"], pairs["degrees_of_freedom"]
    return list(map(LogRatio, *columns, strict=True))


def summarize_ratios(pairs: pd.DataFrame, is_random: bool = False) -> RatioSummary:
    """Return the geometric mean of the ratios of `pair_cells`. Set `is_random` for randomly drawn instances."""
    if pairs.empty:
        return RatioSummary(0, math.nan, math.nan, math.nan, 0)
    streams = list(pairs[STREAM_COLUMNS].itertuples(index=False))
    average = average_log_ratios(list_log_ratios(pairs), streams, is_random)
    capped_count = int((pairs["numerator_capped"] | pairs["denominator_capped"]).sum())
    return RatioSummary(len(pairs), *average.interval, capped_count)


def evaluate_ratio(ratio: RatioSummary, bound: float, at_least: bool = True) -> str:
    """Return the verdict on ratio ≥ `bound`, or on ≤ unless `at_least`. The whole interval must be on one side."""
    if ratio.low >= bound or ratio.high <= bound:
        return "holds" if (ratio.low >= bound) == at_least else "fails"
    return "inconclusive"
