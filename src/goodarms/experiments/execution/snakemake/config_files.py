"""The config files of a Snakemake invocation."""

import sys
from pathlib import Path
from typing import Any

from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from goodarms.exceptions import ConfigError
from goodarms.experiments.config.syntax import validate_config_file
from goodarms.experiments.project import DEFAULT_CONFIG


def _list_config_files(workflow: Any) -> list[Path]:
    """Return the config files of the Snakefiles read so far, and then those given by `--configfile`."""
    return [Path(path).absolute() for path in (*workflow.configfiles, *workflow.overwrite_configfiles)]


def validate_config_files(workflow: Any) -> list[Path]:
    """Return the default config file and those of `workflow`. Exit if one has invalid syntax."""
    paths = list(dict.fromkeys([DEFAULT_CONFIG.absolute(), *_list_config_files(workflow)]))
    if workflow.is_main_process:
        try:
            for path in paths:
                validate_config_file(path)
        except ConfigError as error:
            sys.exit(str(error))
    return paths


def merge_with_defaults(config: dict[str, Any]) -> dict[str, Any]:
    """Return `config` merged into the default config. Snakemake skips a module's own `configfile`."""
    merged = load_configfile(DEFAULT_CONFIG)
    update_config(merged, config)
    return merged


def find_experiment_origins(workflow: Any) -> dict[str, Path]:
    """Return the last of the user's config files that defines each experiment, by the experiment's name."""
    origins: dict[str, Path] = {}
    for path in _list_config_files(workflow):
        experiments = None if path == DEFAULT_CONFIG else load_configfile(path).get("experiments")
        if isinstance(experiments, dict):  # `validate_config` reports any other type
            origins |= dict.fromkeys(experiments, path)
    return origins
