"""Resolve the paths of the algorithm files and tables in a config."""

import os
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from goodarms.experiments.config.errors import ConfigKeyError
from goodarms.experiments.config.schema import Config, Experiment
from goodarms.experiments.config.sources import TableSource
from goodarms.methods.plugins.local_modules import find_local_modules


def resolve_user_files(config: Config, origins: Mapping[str, Path]) -> Config:
    """Return `config` with absolute paths. `origins` maps each experiment's name to its config file."""
    resolved = {
        name: _resolve_experiment_files(f"experiments.{name}", experiment, origins.get(name))
        for name, experiment in config.selected_experiments.items()
    }
    return config.model_copy(update={"experiments": config.experiments | resolved})


def list_user_files(config: Config) -> list[Path]:
    """Return the tables and algorithm files of a resolved `config`, and the local modules that those import."""
    paths = []
    for experiment in config.selected_experiments.values():
        if isinstance(experiment.source, TableSource):
            paths.append(Path(experiment.source.table.file))
        for path in (Path(entry.name) for entry in experiment.algorithms if entry.name.endswith(".py")):
            paths += [path, *chain.from_iterable(find_local_modules(path, path.read_bytes()).values())]
    return paths


def _resolve_experiment_files(key_path: str, experiment: Experiment, origin: Path | None) -> Experiment:
    directories = [origin.parent, Path.cwd()] if origin else [Path.cwd()]
    paths = {
        entry.name: _find_file(f"{key_path}.algorithms", entry.name, directories)
        for entry in experiment.algorithms
        if entry.name.endswith(".py")
    }
    updates: dict[str, object] = {
        "algorithms": [
            entry.model_copy(update={"name": paths.get(entry.name, entry.name)})
            for entry in experiment.algorithms
        ],
        "omit": [
            omission.model_copy(update={"algorithm": paths.get(omission.algorithm, omission.algorithm)})
            for omission in experiment.omit
        ],
    }
    if isinstance(source := experiment.source, TableSource):
        table_path = _find_file(f"{key_path}.table", source.table.file, directories)
        updates["source"] = TableSource(table=source.table.model_copy(update={"file": table_path}))
    return experiment.model_copy(update=updates)


def _find_file(key_path: str, path: str, directories: list[Path]) -> str:
    if "\0" in path:
        raise ConfigKeyError(key_path, f"a path cannot contain a null character, got {path!r}")
    expanded = os.path.expanduser(path)  # unlike Path.expanduser, it accepts an unknown user
    candidates = dict.fromkeys((directory / expanded).resolve() for directory in directories)
    for candidate in filter(Path.is_file, candidates):
        return str(candidate)
    raise ConfigKeyError(key_path, f"there is no file {' or '.join(map(str, candidates))}")
