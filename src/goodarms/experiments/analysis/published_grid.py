"""The cells of a published figure, joined with this run's. A claim covers all of them, simulated or not."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from goodarms.experiments.analysis.checks import Check, check_at_least, check_less_than
from goodarms.experiments.analysis.samples import CellRow, Samples
from goodarms.experiments.analysis.verdicts import ClaimResult, evaluate_cell_checks
from goodarms.experiments.suite_registry import get_families, list_published_cells
from goodarms.plotting.styles import get_plot_style
from goodarms.simulation.estimates import Estimate


class GridPoint(NamedTuple):
    """The coordinates of a cell in a published figure. M is None if the family determines it."""

    family: str
    K: int
    L: int
    M: int | None
    delta: float

    def __str__(self) -> str:
        if self.M is None:
            return f"{self.family}, K = {self.K}, δ = {self.delta:g}"
        return f"L = {self.L}, M = {self.M}"


class PublishedGrid:
    """A published figure's cells and this run's means. Algorithm names omit the prefix: `see` for `li2025/see`."""

    def __init__(self, samples: Samples, experiment: str) -> None:
        published = [cell for cell in list_published_cells() if cell.experiment == experiment]
        self.samples, self.published_trial_count = samples, sum(cell.runs for cell in published)
        self._published_means = {_get_grid_key(cell._asdict()): cell.mean for cell in published}
        self._rows: dict[GridPoint, dict[str, CellRow | None]] = {}
        rows = samples.list_rows(experiment)
        simulated_rows = {_get_grid_key(row): row for row in rows if not pd.isna(row["published"])}
        for point, algorithm in self._published_means:
            self._rows.setdefault(point, {})[algorithm] = simulated_rows.get((point, algorithm))

    def list_points(self, *family_names: str) -> list[GridPoint]:
        """Return the sorted points of these families, or of all families if none is given."""
        return sorted(point for point in self._rows if point.family in family_names or not family_names)

    def list_baselines(self, point: GridPoint, algorithm: str) -> list[str]:
        """Return the algorithms at `point` other than `algorithm`."""
        return [name for name in self._rows[point] if name != algorithm]

    def get_row(self, point: GridPoint, algorithm: str) -> CellRow | None:
        """Return the simulated cell, or None if the run lacks it."""
        return self._rows[point][algorithm]

    def list_rows(self) -> list[CellRow]:
        """Return all simulated cells."""
        return [row for rows in self._rows.values() for row in rows.values() if row]

    def get_published_mean(self, point: GridPoint, algorithm: str) -> float:
        return self._published_means[point, algorithm]

    def estimate_mean_pulls(self, point: GridPoint, algorithm: str, look: int) -> Estimate:
        return self.samples.estimate_mean_pulls(self.get_row(point, algorithm), look)

    def check_faster(self, point: GridPoint, faster: str, slower: str, look: int) -> Check:
        """Test that the algorithm `faster` has a smaller mean stopping time than `slower` at `point`."""
        first, second = (self.estimate_mean_pulls(point, algorithm, look) for algorithm in (faster, slower))
        label = (
            f"{point}: {get_plot_style(faster).label} takes {first.value:,.0f} pulls "
            f"and {get_plot_style(slower).label} {second.value:,.0f}, over {first.trial_count:,} trials"
        )
        return check_less_than(first, second, label)

    def check_fastest(self, point: GridPoint, algorithm: str, baselines: Sequence[str], look: int) -> Check:
        """Test that `algorithm` is faster than each of `baselines` at `point`."""
        checks = [self.check_faster(point, algorithm, baseline, look) for baseline in baselines]
        return check_at_least(len(checks), checks, str(point))

    def check_decrease(self, algorithm: str, start: GridPoint, end: GridPoint, look: int) -> Check:
        """Test that the mean stopping time of `algorithm` is smaller at `end` than at `start`."""
        before, after = (self.estimate_mean_pulls(point, algorithm, look) for point in (start, end))
        means = f"{before.value:,.0f} pulls at {start} and {after.value:,.0f} at {end}"
        return check_less_than(after, before, f"{get_plot_style(algorithm).label}, with {means}")

    def evaluate_orderings(
        self, orderings: Sequence[tuple[GridPoint, str, str]], template: str
    ) -> ClaimResult:
        """Evaluate the claim that every (point, faster, slower) holds. See `evaluate_cell_checks` for `template`."""
        reversed_count = sum(
            self.get_published_mean(point, faster) > self.get_published_mean(point, slower)
            for point, faster, slower in orderings
        )
        method = (
            "the two mean stopping times, in each cell that the claim covers. "
            f"In the paper's own means, the order is reversed in {reversed_count} of {len(orderings)}"
        )
        tests = [partial(self.check_faster, *ordering) for ordering in orderings]
        return evaluate_cell_checks(tests, template, method)


def _get_grid_key(cell: Mapping[str, Any]) -> tuple[GridPoint, str]:
    M = cell["M"] if get_families()[cell["family"]].takes_M else None
    point = GridPoint(cell["family"], cell["K"], cell["L"], M, cell["delta"])
    return point, cell["algorithm"].partition("/")[2]
