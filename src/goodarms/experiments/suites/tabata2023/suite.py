"""The instances, published values and notebooks of Tabata et al."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from goodarms.experiments.published import PublishedCell, create_published_cell, read_published_rows
from goodarms.experiments.suite_registry import Family, Notebook, Suite

DIRECTORY = Path(__file__).parent
EXPERIMENTS = ("tabata2023_fig1", "tabata2023_fig3", "tabata2023_fig5")


def _read_published_cells() -> Iterator[PublishedCell]:
    labels = {"question": "at_least", "rewards": "bernoulli", "threshold": 0.5}
    for row in read_published_rows(DIRECTORY / "published.csv"):
        experiment, L, M = f"tabata2023_fig{row['figure']}", int(row["L"]), int(row["M"])
        yield create_published_cell(row, "tabata2023", experiment=experiment, L=L, M=M, **labels)


SUITE = Suite(
    directory=DIRECTORY,
    report_index=1,
    author="Tabata",
    in_papers=True,
    notebooks={
        "tabata2023_stopping_times": Notebook(
            "Tabata et al., stopping times", EXPERIMENTS, figures=EXPERIMENTS
        ),
        "tabata2023_illustrations": Notebook(
            "Tabata et al., illustrations",
            ("tabata2023_fig1",),
            figures=("tabata2023_fig2", "tabata2023_fig4"),
            tables=("tabata2023_tableA",),
            reads_traces=True,
        ),
    },
    # K − M bad arms in increasing order, then M good ones.
    families={
        "spaced": Family(
            lambda K, M: np.concatenate([np.linspace(0, 0.45, K - M), np.linspace(0.55, 1, M)]), takes_M=True
        ),
        "two_level": Family(lambda K, M: np.repeat([0.4, 0.6], [K - M, M]), takes_M=True),
    },
    labels={"spaced": "Spaced", "two_level": "Two levels"},
    read_published_cells=_read_published_cells,
    # Figure 2 shows every pull of the trials on this instance of Figure 1.
    traced_labels={
        "experiment": "tabata2023_fig1",
        "family": "spaced",
        "K": 100,
        "L": 20,
        "M": 30,
        "delta": 1e-16,
    },
)
