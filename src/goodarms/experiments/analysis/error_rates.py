"""Error rates with exact binomial confidence intervals."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from goodarms.simulation.estimates import CONFIDENCE

INTERVAL_DESCRIPTION = f"exact {CONFIDENCE:.0%} intervals"
_KEY_COLUMNS = ["question", "family", "rewards", "K", "L", "delta", "algorithm", "stopping", "max_pulls"]


def add_rate_columns(cells: pd.DataFrame, count_column: str) -> pd.DataFrame:
    """Add `rate`, which is `count_column` over `trials`, and its Clopper–Pearson limits `low` and `high`."""
    counts, trial_counts = cells[count_column].to_numpy(float), cells["trials"].to_numpy(float)
    tail = (1 - CONFIDENCE) / 2
    return cells.assign(
        rate=counts / trial_counts,
        low=np.where(counts > 0, betaincinv(counts, trial_counts - counts + 1, tail), 0.0),
        high=np.where(counts < trial_counts, betaincinv(counts + 1, trial_counts - counts, 1 - tail), 1.0),
    )


def compute_error_rates(cells: pd.DataFrame) -> pd.DataFrame:
    """Return each cell's error rate, and whether its interval lies entirely within δ or entirely above it."""
    rates = add_rate_columns(cells[[*_KEY_COLUMNS, "trials", "wrong", "undecided"]], "wrong")
    return rates.assign(
        within_delta=rates["high"] <= rates["delta"], above_delta=rates["low"] > rates["delta"]
    )


def format_rate(cell: pd.Series) -> str:
    """Format the rate of `cell` with its confidence interval."""
    return f"{cell['rate']:.3g} ({cell['low']:.2g} to {cell['high']:.2g})"
