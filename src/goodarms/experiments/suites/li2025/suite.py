"""The instances, published values and notebook of Li and Cheung."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from goodarms.exceptions import InvalidArgumentError
from goodarms.experiments.published import PublishedCell, create_published_cell, read_published_rows
from goodarms.experiments.suite_registry import Family, Notebook, Suite
from goodarms.utils.arrays import Floats

DIRECTORY = Path(__file__).parent
THRESHOLD, GAP = 0.5, 0.15
PUBLISHED_FILES = {
    "li2025_fig1": DIRECTORY / "published_figure1.csv",
    "li2025_tables": DIRECTORY / "published_tables.csv",
}


def _create_two_level_means(K: int, above_count: int) -> Floats:
    return np.where(np.arange(K) < above_count, THRESHOLD + GAP, THRESHOLD)


def _create_linear_means(K: int) -> Floats:
    if K < 2:
        raise InvalidArgumentError(f"K must be at least 2 for the family linear, got {K}")
    # Integer offsets put the middle arm of an odd K exactly on the threshold.
    return THRESHOLD + GAP * ((2 * np.arange(K) - (K - 1)) / (K - 1))


# Appendix E.1.
_FAMILIES = {
    "all_worse": Family(lambda K: np.full(K, 0.25)),
    "unique": Family(lambda K: _create_two_level_means(K, 1)),
    "one_quarter": Family(lambda K: _create_two_level_means(K, K // 4)),
    "half_good": Family(lambda K: _create_two_level_means(K, K // 2)),
    "all_good": Family(lambda K: _create_two_level_means(K, K)),
    "linear": Family(_create_linear_means),
}


def _read_published_cells() -> Iterator[PublishedCell]:
    labels = {"question": "find_one", "rewards": "gaussian", "threshold": THRESHOLD, "L": 1}
    for experiment, path in PUBLISHED_FILES.items():
        for row in read_published_rows(path):
            good_count = int((_FAMILIES[row["family"]].compute_means(int(row["K"])) >= THRESHOLD).sum())
            yield create_published_cell(row, "li2025", experiment=experiment, M=good_count, **labels)


SUITE = Suite(
    directory=DIRECTORY,
    report_index=2,
    author="Li",
    in_papers=True,
    notebooks={
        "li2025": Notebook(
            "Li and Cheung",
            tuple(PUBLISHED_FILES),
            figures=("li2025_fig1", "li2025_fig2"),
            tables=("li2025_table1", "li2025_table2", "li2025_table3"),
        )
    },
    families=_FAMILIES,
    labels={name: name.replace("_", " ").capitalize() for name in _FAMILIES},
    read_published_cells=_read_published_cells,
)
