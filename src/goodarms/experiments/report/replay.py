"""Simulate recorded trials of a results directory again, to verify or to trace them."""

import json
import math
import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import pyarrow.dataset as ds

from goodarms.engine.streams import STREAM_VERSION
from goodarms.exceptions import ConfigError, DataError, InvalidArgumentError
from goodarms.experiments.analysis.results import read_result_table
from goodarms.experiments.config.schema import Config
from goodarms.experiments.execution.aggregation import create_trial_table
from goodarms.experiments.execution.worker import simulate_slice
from goodarms.experiments.planning.cells import Cell, expand_experiment
from goodarms.experiments.planning.job_specs import TrialSlice
from goodarms.methods.registry import load_named_algorithms
from goodarms.simulation.simulate import trace
from goodarms.utils.option_syntax import format_option

RUN_FILE, TRIALS_FILE = "run.json", "tables/trials.parquet"
MAX_PREFERRED_PULLS = 300_000  # longer trials are sampled last, so that verification takes seconds
_CANDIDATES_PER_TRIAL = 3


class Trial(NamedTuple):
    """A trial of a finished run."""

    cell: Cell
    number: int  # its index in the cell; a tuple reserves the name `index`
    recorded_row: dict[str, Any] | None = None  # from trials.parquet

    def __str__(self) -> str:
        template = "{algorithm} on {family} in {experiment} (K = {K}, L = {L}, delta = {delta:g})"
        return f"trial {self.number} of {template.format_map(self.cell.labels)}"


@contextmanager
def _wrap_parse_errors(path: Path) -> Iterator[None]:
    """Convert the ValueError that json, pydantic, pandas or pyarrow raises for the file at `path` to a DataError."""
    try:
        yield
    except ValueError as error:
        raise DataError(f"cannot parse {path}: {error}") from None


def has_current_streams(results_directory: Path) -> bool:
    """Return whether the run derived its random streams from its seed as this version does."""
    with _wrap_parse_errors(path := results_directory / RUN_FILE):
        return json.loads(path.read_text(encoding="utf-8")).get("streams") == STREAM_VERSION


def list_runnable_cells(results_directory: Path, run_files: bool) -> tuple[list[Cell], list[str]]:
    """Return the run's cells, and the reason for each omission. Algorithm files are loaded only if `run_files`."""
    with _wrap_parse_errors(path := results_directory / RUN_FILE):
        config = Config.model_validate(json.loads(path.read_text(encoding="utf-8"))["config"])
    cells, skip_reasons = [], []
    for name, experiment in config.selected_experiments.items():
        allowed = []
        for entry in experiment.algorithms:
            if run_files or entry.name in load_named_algorithms():
                allowed.append(entry)
            else:
                remedy = f"pass {format_option('run_files', True)} if you trust it"
                skip_reasons.append(f"{entry.name} in {name}: it is a Python file; {remedy}")
        if not allowed:
            continue
        restricted = experiment.model_copy(update={"algorithms": allowed, "baseline": None, "figure": None})
        try:
            cells += expand_experiment(name, restricted, config)
        except ConfigError as error:
            skip_reasons.append(str(error))
    return cells, skip_reasons


def find_trial(results_directory: Path, row_index: int, trial_index: int, run_files: bool) -> Trial:
    """Return trial `trial_index` of the cell in row `row_index` of summary.csv, if this version can simulate it."""
    if not has_current_streams(results_directory):
        raise DataError(
            f"{results_directory} was written by a version with other random streams; run its config again"
        )
    with _wrap_parse_errors(path := results_directory / "tables" / "summary.csv"):
        summary = read_result_table(path)
    if row_index >= len(summary):
        last_index = len(summary) - 1
        raise InvalidArgumentError(f"{format_option('cell')} must be 0 to {last_index}, got {row_index}")
    row, (cells, skip_reasons) = summary.iloc[row_index], list_runnable_cells(results_directory, run_files)
    cell = next((cell for cell in cells if _matches_row(cell, row)), None)
    if cell is None:
        raise DataError(f"cell {row_index} cannot be simulated again. Skipped: {'; '.join(skip_reasons)}")
    if trial_index >= cell.trial_count:
        last_index = cell.trial_count - 1
        raise InvalidArgumentError(f"{format_option('trial')} must be 0 to {last_index}, got {trial_index}")
    return Trial(cell, trial_index)


def _matches_row(cell: Cell, row: pd.Series) -> bool:
    return all(
        row[name] == value or (isinstance(value, float) and math.isclose(row[name], value))
        for name, value in (cell.labels | {"budget": cell.budget}).items()
    )


def trace_trial(trial: Trial, per_arm: bool) -> pd.DataFrame:
    """Return one row per pull of `trial` or, if `per_arm`, each arm's mean and pull count."""
    simulation = trial.cell.simulation
    algorithm = {
        "name": simulation.algorithm_name,
        "params": dict(simulation.params),
        "stopping": simulation.requested_stopping,
    }
    pulls = trace(simulation.problem, simulation.arms, algorithm, trial.number, **simulation.run_options)
    if not per_arm:
        return pulls
    pull_counts = np.bincount(pulls["arm"], minlength=len(simulation.means))
    return pd.DataFrame({"arm": np.arange(len(pull_counts)), "mean": simulation.means, "pulls": pull_counts})


def sample_trials(results_directory: Path, cells: list[Cell], trial_count: int, seed: int) -> list[Trial]:
    """Sample up to `trial_count` recorded trials. Every cell is equally likely, however few trials it has."""
    rng = random.Random(seed)
    cell_indices = rng.choices(range(len(cells)), k=_CANDIDATES_PER_TRIAL * trial_count) if cells else []
    candidates = dict.fromkeys((index, rng.randrange(cells[index].trial_count)) for index in cell_indices)
    with _wrap_parse_errors(path := results_directory / TRIALS_FILE):
        dataset = ds.dataset(path)
        trials = [_read_trial(dataset, cells[index], trial_index) for index, trial_index in candidates]
    trials.sort(key=lambda trial: max((trial.recorded_row or {}).get("pulls", 0), MAX_PREFERRED_PULLS))
    return trials[:trial_count]


def _read_trial(dataset: ds.Dataset, cell: Cell, trial_index: int) -> Trial:
    condition = (pc.field("trial") == trial_index) & (pc.field("budget") == cell.budget)
    for name, value in cell.labels.items():
        condition &= pc.field(name) == value
    return Trial(cell, trial_index, next(iter(dataset.to_table(filter=condition).to_pylist()), None))


def find_mismatch(trial: Trial) -> str | None:
    """Simulate `trial` again. Return how the result differs from the recorded row, or None if it is equal."""
    if trial.recorded_row is None:
        return f"{TRIALS_FILE} does not contain it"
    records = simulate_slice(TrialSlice(trial.cell.simulation, range(trial.number, trial.number + 1)))
    [simulated_row] = create_trial_table(trial.cell, records).to_pylist()
    differences = [
        f"{name} is {value}, but was recorded as {trial.recorded_row.get(name)}"
        for name, value in simulated_row.items()
        if value != trial.recorded_row.get(name)
    ]
    return "; ".join(differences) or None
