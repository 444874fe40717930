"""Summary statistics of simulated trials, for `goodarms simulate` and for summary.csv."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from goodarms.simulation.comparison import compare, is_dominated

_ALGORITHM_STATISTICS = ("mean", "se", "median", "q90", "q99", "wrong", "undecided", "guess_wrong")


def summarize_trials(
    pulls: NDArray, is_decided: NDArray, is_correct: NDArray, is_guess_correct: NDArray
) -> dict[str, Any]:
    """Return statistics of the pull counts and the errors, from arrays with one element per trial.

    An undecided trial counts at its cap, and does not count as wrong.
    """
    sd = float(pulls.std(ddof=1)) if len(pulls) > 1 else math.nan
    return {
        "trials": len(pulls),
        "mean": float(pulls.mean()),
        "sd": sd,
        "se": sd / math.sqrt(len(pulls)),
        "median": float(np.median(pulls)),
        "q90": float(np.quantile(pulls, 0.9)),
        "q99": float(np.quantile(pulls, 0.99)),
        "longest": int(pulls.max()),
        "dominated": is_dominated(pulls),
        "wrong": int((is_decided & ~is_correct).sum()),
        "undecided": int((~is_decided).sum()),
        "guess_wrong": int((~is_guess_correct).sum()),
    }


def summarize_algorithms(trials: pd.DataFrame, baseline: str | None = None) -> list[dict[str, Any]]:
    """Return one row per algorithm in the result of `simulate`: its statistics and its ratio to `baseline`."""
    groups = trials.assign(is_decided=trials["answer"] != "undecided").groupby("algorithm", sort=False)
    comparisons = compare(trials, baseline)[["ratio", "low", "high", "p", "dominated"]].to_dict("records")
    rows: list[dict] = []
    for (name, group), comparison in zip(groups, comparisons, strict=True):
        statistics = summarize_trials(
            *(group[column].to_numpy() for column in ("pulls", "is_decided", "correct", "guess_correct"))
        )
        row: dict = {"algorithm": name} | {key: statistics[key] for key in _ALGORITHM_STATISTICS}
        rows.append(row | comparison)
    return rows
