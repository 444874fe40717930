"""`goodarms run`: start the Snakemake workflow from any directory."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goodarms.exceptions import InvalidArgumentError
lazy from goodarms.experiments.config.syntax import validate_config_file
lazy from goodarms.experiments.project import PROJECT_DIRECTORY

_OPTIONS_THAT_SET_CORES = ("-c", "--cores", "-j", "--jobs", "--profile", "-e", "--executor")


def run_pipeline(
    options: Annotated[list[str] | None, Argument(metavar="[SNAKEMAKE OPTIONS]")] = None,
    quick: Annotated[bool, Option("--quick", help="Every output from a twentieth of the trials.")] = False,
    slurm: Annotated[bool, Option("--slurm", help="Submit the jobs to Slurm.")] = False,
) -> None:
    """Reproduce both papers, or run your own experiments, into ./results.

    Other arguments go to Snakemake, as in `goodarms run papers --cores 2` or
    `goodarms run --configfile mine.yaml`.
    """
    _validate_config_files(options or [])
    command = build_snakemake_command(options or [], quick, slurm)
    os.execv(command[0], command)


def _validate_config_files(options: list[str]) -> None:
    """Report a missing file or a syntax error, for which Snakemake would print a traceback."""
    if options and options[0].endswith((".yaml", ".yml")) and not options[0].startswith("-"):
        raise InvalidArgumentError(f"a config file needs its option: --configfile {options[0]}")
    _, files, _ = _partition_config_files(options)
    for path in map(Path, files):
        if not path.exists():
            hint = "" if path.suffix else "; a target goes before --configfile"
            raise InvalidArgumentError(f"there is no config file {path}{hint}")
        validate_config_file(path)


def build_snakemake_command(options: list[str], quick: bool, slurm: bool) -> list[str]:
    """Return the command that runs the packaged workflow with the user's Snakemake `options`."""
    defaults = ["--workflow-profile", PROJECT_DIRECTORY / "profiles/default/config.yaml"]
    if slurm:
        defaults += ["--profile", PROJECT_DIRECTORY / "workflow/profiles/slurm"]
    elif not any(option.startswith(_OPTIONS_THAT_SET_CORES) for option in options):
        defaults += ["--cores", "all"]
    # --snakefile takes exactly one value and comes last, so that a target after it is not parsed as a value.
    defaults += ["--snakefile", PROJECT_DIRECTORY / "Snakefile"]
    options = _merge_config_files(options, [PROJECT_DIRECTORY / "config/quick.yaml"] if quick else [])
    return [sys.executable, "-m", "snakemake", *map(str, defaults), *options]


def _merge_config_files(options: list[str], base_files: list[Path]) -> list[str]:
    """Put `base_files` and the user's config files after one --configfile, since Snakemake uses only the last."""
    before, files, after = _partition_config_files(options)
    files = [*map(str, base_files), *files]
    return [*before, "--configfile", *files, *after] if files else options


def _partition_config_files(options: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Return the other arguments before the last --configfile, all config files, and the arguments after it."""
    arguments = []
    for option in options:
        arguments += option.split("=", 1) if option.startswith("--configfile") else [option]
    others, files, index, is_file = [], [], None, False
    for argument in arguments:
        if argument.startswith("-"):
            is_file = argument.startswith("--configfile")
        if not is_file:
            others.append(argument)
        elif argument.startswith("-"):
            index = len(others)
        else:
            files.append(argument)
    index = len(others) if index is None else index
    return others[:index], files, others[index:]
