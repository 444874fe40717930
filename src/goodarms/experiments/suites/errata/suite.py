"""The experiment and the notebook of the errata, which also read the papers' and Scout's experiments."""

from pathlib import Path

import numpy as np

from goodarms.experiments.suite_registry import Family, Notebook, Suite
from goodarms.experiments.suites.scout.suite import LI_GRID_EXPERIMENTS, TABATA_GRID_EXPERIMENTS
from goodarms.experiments.suites.tabata2023.suite import EXPERIMENTS

THRESHOLD_EXPERIMENTS = ("errata_threshold",)
_PAPER_EXPERIMENTS = (*EXPERIMENTS, "li2025_fig1", "li2025_tables")

SUITE = Suite(
    directory=Path(__file__).parent,
    report_index=5,
    notebooks={
        "errata": Notebook(
            "Errata",
            _PAPER_EXPERIMENTS + LI_GRID_EXPERIMENTS + TABATA_GRID_EXPERIMENTS + THRESHOLD_EXPERIMENTS,
            figures=("errata_threshold", "errata_slips"),
            tables=("errata_threshold", "errata_conclusions", "errata_computed"),
        )
    },
    families={"near_miss": Family(lambda K: np.full(K, 0.45))},  # adversarial for Tabata's threshold
    labels={"near_miss": "Near miss"},
)
