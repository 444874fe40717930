"""The plan of one run: its cells, shards, traces and notebooks. The Snakemake rules read it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from goodarms.engine.streams import STREAM_VERSION
from goodarms.experiments.config.errors import ConfigKeyError
from goodarms.experiments.config.user_files import resolve_user_files
from goodarms.experiments.config.validation import validate_config
from goodarms.experiments.planning.cells import Cell, expand_config
from goodarms.experiments.planning.job_specs import TrialSlice, serialize_job_spec
from goodarms.experiments.planning.limits import validate_grid_limits
from goodarms.experiments.planning.notebooks import (
    get_notebooks,
    list_paper_experiments,
    list_user_experiments,
)
from goodarms.experiments.planning.sharding import (
    count_kernels,
    estimate_seconds,
    format_file_name,
    plan_shards,
)
from goodarms.experiments.planning.shards import SHARD_SUFFIX, read_job_spec
from goodarms.experiments.planning.simulation_spec import hash_content
from goodarms.experiments.suite_registry import Notebook, list_published_cells, list_suites
from goodarms.inference.e_processes import get_e_process

MAX_TRACED_TRIALS = 100
_UNRECORDED_KEYS = {"results", "shard_seconds", "author", "license"}  # they change no result


class Plan:
    """The outputs that a config requires, given the shards that its results directory already holds."""

    def __init__(
        self,
        raw_config: Mapping[str, Any],
        papers_only: bool = False,
        origins: Mapping[str, Path] | None = None,
        config_files: Sequence[Path] = (),
    ) -> None:
        """Validate `raw_config` and find the missing trials. Raise ConfigError if it is invalid.

        `origins` maps each experiment's name to its config file, which resolves its relative paths.
        `config_files` are the files that `raw_config` was merged from.
        """
        self.config_files = config_files
        config = validate_config(raw_config)
        if papers_only:
            names = [name for name in config.selected_experiments if name in list_paper_experiments()]
            if not names:
                raise ConfigKeyError("experiments", "the target papers needs one of the papers' experiments")
            config = config.model_copy(update={"only": names})
        elif not config.only and (names := list_user_experiments(config.selected_experiments)):
            config = config.model_copy(update={"only": names})
        self.config = resolve_user_files(config, origins or {})
        validate_grid_limits(self.config)
        self.cells = expand_config(self.config)
        self.results_directory = self.config.results_directory
        self.shard_plan = plan_shards(self.cells, self.results_directory / "shards", config.shard_seconds)
        self.traces: dict[str, TrialSlice] = {}
        for cell in filter(_is_traced, self.cells):
            trials = range(min(cell.trial_count, MAX_TRACED_TRIALS))
            self.traces[format_file_name(cell.simulation.algorithm)] = TrialSlice(cell.simulation, trials)

    @property
    def shards(self) -> list[str]:
        """The names of all shards that the tables read, finished or new."""
        return sorted([*self.shard_plan.finished, *self.shard_plan.new])

    @property
    def notebooks(self) -> dict[str, Notebook]:
        """The notebooks whose experiments are all in this run."""
        return {
            name: notebook
            for name, notebook in get_notebooks(self.config.selected_experiments).items()
            if set(notebook.experiments) <= self.config.selected_experiments.keys()
            and (self.traces or not notebook.reads_traces)
        }

    @property
    def is_reduced(self) -> bool:
        """Whether the run has fewer trials than the papers, or than the config's full scale."""
        published_counts = {cell.experiment: cell.runs for cell in list_published_cells()}
        return self.config.trial_fraction < 1 or any(
            cell.trial_count < published_counts.get(cell.experiment, 0) for cell in self.cells
        )

    @property
    def attribution(self) -> dict[str, str | None]:
        """The `author` and `license` of the results."""
        return {"author": self.config.author, "license": self.config.license}

    @cached_property
    def run_id(self) -> str:
        """A hash of the config and of the algorithms' code."""
        return hash_content([self._dump_config(), sorted(cell.simulation.key for cell in self.cells)])[:8]

    def _dump_config(self) -> dict[str, Any]:
        selection = {"experiments": self.config.selected_experiments, "only": None}
        config = self.config.model_copy(update=selection)
        return config.model_dump(mode="json", exclude=_UNRECORDED_KEYS, exclude_none=True)

    def serialize_record(self) -> str:
        """Return the text of run.json."""
        record = {
            "id": self.run_id,
            "seed": self.config.seed,
            "reduced": self.is_reduced,
            "streams": STREAM_VERSION,
            "traces": sorted(self.traces),
            "config": self._dump_config(),
        }
        return json.dumps(record, indent=2)

    def get_shard_path(self, shard: str) -> Path:
        """Return the path of the shard with the name `shard`."""
        return self.results_directory / "shards" / f"{shard}{SHARD_SUFFIX}"

    def get_shard_job_spec(self, shard: str) -> str:
        """Return the job spec of `shard`, from the file if it is finished."""
        if shard in self.shard_plan.new:
            return serialize_job_spec(self.shard_plan.new[shard])
        return read_job_spec(self.get_shard_path(shard))

    def get_trace_job_spec(self, algorithm: str) -> str:
        """Return the job spec of the trace of `algorithm`."""
        return serialize_job_spec([self.traces[algorithm]])

    def list_exhibit_paths(self, notebook: Notebook) -> list[Path]:
        """Return the paths of the figures and tables that `notebook` writes."""
        names = [f"figures/{stem}.{suffix}" for stem in notebook.figures for suffix in ("pdf", "png")]
        names += [f"tables/{stem}.{suffix}" for stem in notebook.tables for suffix in ("csv", "tex", "md")]
        return [self.results_directory / name for name in names]

    def list_notebook_outputs(self, names: Iterable[str]) -> list[Path]:
        """Return the executed copies, figures and tables of those notebooks in `names` that this run executes."""
        notebooks, paths = self.notebooks, []
        for name in filter(notebooks.__contains__, names):
            paths.append(self.results_directory / "notebooks" / f"{name}.ipynb")
            paths += self.list_exhibit_paths(notebooks[name])
        return paths

    def estimate_shard_seconds(self, shard: str) -> float:
        """Estimate the CPU time of `shard`. One that is not new in this plan counts as `shard_seconds`."""
        return self.shard_plan.seconds.get(shard, self.config.shard_seconds)

    def estimate_trace_seconds(self, algorithm: str) -> float:
        """Estimate the CPU time of the trace of `algorithm`."""
        return estimate_seconds([self.traces[algorithm]])

    def estimate_shard_bytes(self, shard: str) -> int:
        """Estimate the memory for the kernels, arms, trials and observations of `shard`."""
        slices = self.shard_plan.new.get(shard, [])
        byte_count = 60_000_000 * count_kernels(slices) + 50 * _count_observations(slices)
        for simulation, trials in slices:
            state_size = get_e_process(simulation.problem.rewards).state_size
            byte_count += len(simulation.means) * (400 + 8 * state_size)
            byte_count += len(trials) * (150 + 50 * simulation.max_identified_count)
        return byte_count

    def estimate_aggregation_bytes(self) -> int:
        """Estimate the memory that the tidy tables need for the largest cell and for the observations."""
        return 50 * max(cell.trial_count for cell in self.cells) + 300 * _count_observations(self.cells)

    def save_datasets(self) -> None:
        """Write the observations that the new jobs will resample."""
        jobs = [*self.shard_plan.new.values(), self.traces.values()]
        for dataset in {simulation.dataset for slices in jobs for simulation, _ in slices}:
            if dataset:
                dataset.save()


def _count_observations(items: Iterable[Cell | TrialSlice]) -> int:
    datasets = {item.simulation.dataset for item in items}
    return sum(dataset.observation_count for dataset in datasets if dataset)


def _is_traced(cell: Cell) -> bool:
    return any(
        suite.traced_labels.items() <= cell.labels.items()
        for suite in list_suites()
        if suite.traced_labels.get("experiment") == cell.experiment
    )
