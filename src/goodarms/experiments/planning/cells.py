"""Expand the config's grids into cells, the rows of summary.csv."""

import math
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from goodarms.experiments.columns import AXIS_COLUMNS
from goodarms.experiments.config.errors import ConfigKeyError, wrap_config_errors
from goodarms.experiments.config.schema import SEARCH_PULLS_PER_ARM, AlgorithmEntry, Config, Experiment
from goodarms.experiments.planning.instances import expand_instances
from goodarms.experiments.planning.simulation_spec import SimulationSpec
from goodarms.methods.algorithm_spec import AlgorithmSpec
from goodarms.methods.registry import find_algorithm
from goodarms.problem import Problem


@dataclass(frozen=True)
class Cell:
    """One algorithm on one instance and problem of an experiment."""

    experiment: str
    family: str
    simulation: SimulationSpec
    trial_count: int
    algorithm_spec: AlgorithmSpec
    budget: int  # the experiment's `max_pulls`; `simulation.max_pulls` may be lower

    @property
    def labels(self) -> dict[str, Any]:
        """The columns that identify this cell in every table."""
        problem, means = self.simulation.problem, self.simulation.means
        return {
            "experiment": self.experiment,
            "family": self.family,
            "question": problem.question.name,
            "rewards": problem.rewards.name,
            "threshold": problem.threshold,
            "K": len(means),
            "L": problem.question.L,
            "M": int(problem.is_good(np.array(means)).sum()),
            "delta": problem.delta,
            "algorithm": self.algorithm_spec.title,
            "stopping": self.simulation.algorithm.stopping,
        }

    @property
    def comparison_key(self) -> tuple:
        """A key that is equal for the cells of an experiment that differ only in the algorithm."""
        return self.experiment, self.family, self.simulation.problem, self.simulation.means, self.budget


def expand_config(config: Config) -> list[Cell]:
    """Return the cells of every selected experiment."""
    return [
        cell
        for name, experiment in config.selected_experiments.items()
        for cell in expand_experiment(name, experiment, config)
    ]


def expand_experiment(name: str, experiment: Experiment, config: Config) -> list[Cell]:
    """Return the cells of `experiment`. Raise ConfigError for errors that the schema cannot detect, such as L > K."""
    key_path = f"experiments.{name}"
    omitted = {(omission.algorithm, omission.family) for omission in experiment.omit}
    with wrap_config_errors(f"{key_path}.algorithms"):
        specs = [(entry, spec) for entry in experiment.algorithms for spec in entry.expand_sweep()]
    cells = []
    dataset_directory = config.results_directory / "datasets"
    instances = expand_instances(key_path, experiment, config.draw_seed, dataset_directory)
    for instance, budget, (entry, spec) in product(instances, experiment.max_pulls, specs):
        family, problem, means, dataset, sds = instance
        with wrap_config_errors(f"{key_path}.algorithms"):
            stopping_names = _list_stopping_names(spec, problem, experiment.every_stop)
        for stopping in () if (entry.name, family) in omitted else stopping_names:
            options = config.seed, experiment.shuffle, budget
            simulation = SimulationSpec(
                problem, means, entry.name, stopping, *options, dataset, sds, spec.params
            )
            simulation = replace(simulation, max_pulls=_compute_max_pulls(experiment, entry, simulation))
            cells.append(Cell(name, family, simulation, config.count_trials(experiment, entry), spec, budget))
    if not cells:
        raise ConfigKeyError(f"{key_path}.omit", "every cell is omitted")
    _validate_unique_labels(key_path, cells)
    _validate_baseline_and_figure(key_path, experiment, [spec for _, spec in specs])
    return cells


def _list_stopping_names(spec: AlgorithmSpec, problem: Problem, every_stop: bool) -> list[str | None]:
    """Return the stopping rules to run `spec` with. Resolve it for `problem` too, to raise any error now."""
    names = [spec.stopping]
    spec.resolve_rules(problem)
    if every_stop and not spec.stopping:
        # The default stays None, so that its trials are shared with experiments that run only the default.
        names += list(find_algorithm(spec.name).resolve_options(problem))[1:]
        for name in names[1:] if spec.params else ():
            replace(spec, stopping=name).resolve_rules(problem)
    return names


def _compute_max_pulls(experiment: Experiment, entry: AlgorithmEntry, simulation: SimulationSpec) -> int:
    caps: list[float] = [simulation.max_pulls]
    K = len(simulation.means)
    if experiment.max_pulls_per_arm:
        caps.append(experiment.max_pulls_per_arm * K)
    if entry.max_pulls_over_bound:
        caps.append(entry.max_pulls_over_bound * (simulation.lower_bound + SEARCH_PULLS_PER_ARM * K))
    return math.ceil(min(caps))


def _validate_baseline_and_figure(key_path: str, experiment: Experiment, specs: list[AlgorithmSpec]) -> None:
    """Reject an unknown baseline or figure axis before anything is simulated."""
    titles = list(dict.fromkeys(spec.title for spec in specs))
    if experiment.baseline not in (None, *titles):
        reason = f"expected one of {', '.join(titles)}, got {experiment.baseline!r}"
        raise ConfigKeyError(f"{key_path}.baseline", reason)
    if figure := experiment.figure:
        axes = [*dict.fromkeys([*AXIS_COLUMNS, *(name for spec in specs for name, _ in spec.params)])]
        for name in {figure.x, *(figure.panels or ())} - {None, *axes}:
            raise ConfigKeyError(f"{key_path}.figure", f"{name!r} is none of {', '.join(axes)}")
        if figure.x in (figure.panels or ()):
            raise ConfigKeyError(f"{key_path}.figure", f"{figure.x} cannot be both x and one of panels")


def _validate_unique_labels(key_path: str, cells: list[Cell]) -> None:
    seen = set()
    for cell in cells:
        labels = cell.labels
        if (row := (*labels.values(), cell.budget)) in seen:
            template = "{algorithm} on {family} with K = {K}, L = {L}, delta = {delta:g} and {M} good arms"
            reason = f"two cells are both {template.format_map(labels)}"
            raise ConfigKeyError(key_path, f"{reason}; is a value repeated, or a label needed?")
        seen.add(row)
