"""`goodarms trace`: every pull of one trial of a finished run."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from goodarms.cli.options import ResultsArgument
from goodarms.cli.parsing import wrap_plugin_errors
from goodarms.cli.terminal import print_stderr
lazy from goodarms.experiments.report.replay import find_trial, trace_trial


def print_trace(
    results_directory: ResultsArgument = Path("results"),
    *,
    cell: Annotated[
        int, Option(min=0, help="The cell's row in tables/summary.csv, from 0 under the header.")
    ],
    trial: Annotated[int, Option(min=0, help="The trial's number.")] = 0,
    per_arm: Annotated[bool, Option("--per-arm", help="Print each arm's number of pulls instead.")] = False,
    run_files: Annotated[
        bool, Option("--run-files", help="Allow the cell's algorithm to be a file.")
    ] = False,
) -> None:
    """Simulate one trial of a run again, and print its pulls as CSV."""
    selected_trial = find_trial(results_directory, cell, trial, run_files)
    print_stderr(f"This is {selected_trial}.")
    with wrap_plugin_errors(run_files):
        trace_trial(selected_trial, per_arm).to_csv(sys.stdout, index=False)
