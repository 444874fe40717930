"""The groups of instances over which Scout's ratios are aggregated."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from goodarms.experiments.analysis.labels import QUESTION_LABELS
from goodarms.experiments.suites.scout.baselines import rank_baselines

_UNKNOWN_VARIANCE_SUFFIXES = {"normal": ", unknown sd", "bounded": ", bounded"}


@dataclass(frozen=True, eq=False)
class InstanceGroup:
    """The cells of instances that are aggregated together."""

    name: str
    cells: pd.DataFrame
    is_random: bool  # if so, confidence intervals include the variance between instances

    @cached_property
    def baselines(self) -> list[tuple[str, str]]:
        """The baselines that ran on all instances of the group, the closest to Scout first."""
        return rank_baselines(self.cells)


def create_groups(
    li_cells: pd.DataFrame, tabata_cells: pd.DataFrame, random_cells: pd.DataFrame
) -> list[InstanceGroup]:
    """Return the groups of both papers' grids, followed by those of the random instances."""
    return [
        InstanceGroup("Li's grid", li_cells, is_random=False),
        InstanceGroup("Tabata's grid", tabata_cells, is_random=False),
        *group_random_instances(random_cells),
    ]


def group_random_instances(cells: pd.DataFrame) -> list[InstanceGroup]:
    """Group `cells` by question, and by reward model if that estimates the variance."""
    suffixes = cells["rewards"].map(_UNKNOWN_VARIANCE_SUFFIXES).fillna("")
    return [
        InstanceGroup(f"Random: {label}{suffix}", cells[mask], is_random=True)
        for suffix in ("", *_UNKNOWN_VARIANCE_SUFFIXES.values())
        for question, label in QUESTION_LABELS.items()
        if (mask := (cells["question"] == question) & (suffixes == suffix)).any()
    ]
