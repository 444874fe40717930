"""The trials on which claims are evaluated: a run's own, plus follow-up trials for inconclusive checks."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from goodarms.experiments.analysis.results import Results
from goodarms.experiments.columns import STREAM_COLUMNS
from goodarms.experiments.config.schema import Config
from goodarms.experiments.config.validation import validate_config
from goodarms.experiments.planning.cells import Cell, expand_experiment
from goodarms.experiments.planning.job_specs import TrialSlice
from goodarms.experiments.planning.sharding import estimate_seconds
from goodarms.simulation.estimates import Estimate, estimate_mean
lazy from goodarms.experiments.execution.worker import simulate_slice  # imports numba

LOOK_GROWTH_FACTOR = 4  # the ratio of the trial counts of consecutive looks
MAX_FOLLOW_UP_SECONDS = 20  # per cell, by the planner's machine-independent estimate
_KEY_COLUMNS = ("experiment", "family", "K", "L", "M", "delta", "algorithm", "stopping")

# A row of summary.csv, with the arrays `pulls` and `answer`, and its `cell_index` within its experiment.
type CellRow = dict[Any, Any]


class FollowUpUnavailableError(Exception):
    """A look would exceed `MAX_FOLLOW_UP_SECONDS`, or the run is reduced."""


class Samples:
    """A run's cells and their trials. Look 0 is the run itself, and later looks continue its random streams."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self._rows: dict[str, list[CellRow]] = {}
        self._cells: dict[str, list[Cell]] = {}
        self._follow_ups: dict[tuple[str, int], tuple[NDArray, NDArray]] = {}

    def list_rows(self, experiment: str) -> list[CellRow]:
        """Return the rows of `experiment`, or an empty list if the run lacks it."""
        if experiment not in self._rows:
            cells = self.results.read_paired_cells(experiment, columns=["pulls", "answer"])
            self._rows[experiment] = cells.assign(cell_index=range(len(cells))).to_dict("records")
        return self._rows[experiment]

    def get_cell(self, row: CellRow) -> Cell:
        """Return the planned cell that produced `row`."""
        name = row["experiment"]
        if name not in self._cells:
            self._cells[name] = expand_experiment(name, self._config.selected_experiments[name], self._config)
        return self._cells[name][row["cell_index"]]

    def collect_trials(self, row: CellRow, look: int) -> tuple[NDArray, NDArray]:
        """Return each trial's pull count and whether it was capped. Raise FollowUpUnavailableError if over budget."""
        key, trial_count = (row["experiment"], row["cell_index"]), row["trials"] * LOOK_GROWTH_FACTOR**look
        pulls, capped = self._follow_ups.get(key) or (row["pulls"], row["answer"] == "undecided")
        if trial_count > len(pulls):
            new_pulls, new_capped = self._simulate_follow_up(row, range(len(pulls), trial_count))
            pulls, capped = self._follow_ups[key] = np.r_[pulls, new_pulls], np.r_[capped, new_capped]
        return pulls[:trial_count], capped[:trial_count]

    def estimate_mean_pulls(self, row: CellRow | None, look: int) -> Estimate:
        """Estimate the mean pull count of `row`. The estimate is missing if `row` is None or a trial was capped."""
        if row is None:
            return Estimate()
        pulls, capped = self.collect_trials(row, look)
        stream = tuple(row[name] for name in STREAM_COLUMNS)
        return Estimate() if capped.any() else estimate_mean(pulls, stream)

    def summarize_follow_ups(self) -> pd.DataFrame:
        """Return one row per cell that received follow-up trials, with statistics over all of its trials."""
        summaries = []
        for (experiment, cell_index), (pulls, capped) in sorted(self._follow_ups.items()):
            row, mean = self.list_rows(experiment)[cell_index], estimate_mean(pulls)
            keys = [row[name] for name in _KEY_COLUMNS]
            summaries.append([*keys, len(pulls), mean.value, mean.standard_error, capped.sum()])
        return pd.DataFrame(summaries, columns=[*_KEY_COLUMNS, "trials", "mean", "se", "undecided"])

    @cached_property
    def _config(self) -> Config:
        return validate_config(self.results.config)

    def _simulate_follow_up(self, row: CellRow, trial_range: range) -> tuple[NDArray, NDArray]:
        if self.results.reduced:
            raise FollowUpUnavailableError
        spec = self.get_cell(row).simulation
        if estimate_seconds([TrialSlice(spec, range(trial_range.stop))]) > MAX_FOLLOW_UP_SECONDS:
            raise FollowUpUnavailableError
        records = simulate_slice(TrialSlice(spec, trial_range))
        return records["pulls"], records["answer"] == 0
