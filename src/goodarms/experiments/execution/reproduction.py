"""Compare the simulated cells with the published ones."""

import numpy as np
import pandas as pd

from goodarms.experiments.columns import list_shared_key_columns
from goodarms.experiments.suite_registry import list_published_cells

MAX_AGREEING_Z = 3.5
_LABEL_COLUMNS = ["experiment", "family", "K", "L", "M", "delta", "algorithm"]  # of reproduction.csv


def join_published(cells: pd.DataFrame) -> pd.DataFrame:
    """Inner-join `cells` with the columns `published`, `published_sd`, `runs` and `resolution`."""
    published = pd.DataFrame(list_published_cells())
    published = published.rename(columns={"mean": "published", "sd": "published_sd"})
    return published.merge(cells, on=list_shared_key_columns(published, cells))


def compute_z_score(
    difference: pd.Series,
    sds: tuple[pd.Series, pd.Series],
    trial_counts: tuple[pd.Series, pd.Series],
    resolution: pd.Series | float = 0,
) -> pd.Series:
    """Return the `difference` of two sample means in standard errors.

    Both standard errors use the larger of `sds`: several cells have heavy tails, which either sample may have missed.
    The digitization error counts as uniform within ± `resolution`.
    """
    variance = np.fmax(*sds) ** 2 * (1 / trial_counts[0] + 1 / trial_counts[1]) + resolution**2 / 3
    return difference / np.sqrt(variance)


def compare_with_published(summary: pd.DataFrame) -> pd.DataFrame:
    """Return reproduction.csv, with a row for each published cell in `summary`."""
    joined = join_published(summary)
    sds, trial_counts = (joined["sd"], joined["published_sd"]), (joined["trials"], joined["runs"])
    z = compute_z_score(joined["mean"] - joined["published"], sds, trial_counts, joined["resolution"])
    comparison = joined.assign(
        published_se=joined["published_sd"] / np.sqrt(joined["runs"]),
        z=z,
        sd_ratio=joined["sd"] / joined["published_sd"],
        agrees=z.abs() <= MAX_AGREEING_Z,
    )
    columns = ["published", "published_se", "resolution", "mean", "sd", "se", "z", "sd_ratio", "agrees"]
    return comparison[_LABEL_COLUMNS + columns].reset_index(drop=True)
