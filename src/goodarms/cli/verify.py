"""`goodarms verify`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from goodarms.cli.options import ResultsArgument
from goodarms.cli.parsing import wrap_plugin_errors
from goodarms.cli.terminal import print_line
from goodarms.data.text import format_count
lazy from goodarms.experiments.checksums import read_checksums
lazy from goodarms.experiments.report import replay
lazy from goodarms.experiments.report.crate import read_version
lazy from goodarms.experiments.report.integrity import find_damaged_files, list_unrecorded_exhibits


def verify_results(
    results_directory: ResultsArgument = Path("results"),
    trials: Annotated[int, Option(min=0, help="How many trials to simulate again.")] = 12,
    seed: Annotated[int, Option(help="Another seed selects other trials.")] = 0,
    run_files: Annotated[
        bool, Option("--run-files", help="Also run the algorithm files that the run's config names.")
    ] = False,
) -> None:
    """Check a run's files and repeat some of its trials."""
    checksums = read_checksums(results_directory)
    damaged = dict(find_damaged_files(results_directory, checksums))
    for name, status in damaged.items():
        print_line(f"{status}: {name}")
    print_line(f"Files that match their checksums: {len(checksums) - len(damaged):,} of {len(checksums):,}.")
    if unrecorded := list_unrecorded_exhibits(results_directory, checksums):
        files = format_count(len(unrecorded), "file")
        print_line(f"Not part of the last run, so not checked: {files}, such as {unrecorded[0]}.")

    repeated_count, mismatch_count = 0, 0
    if damaged.keys() & {replay.RUN_FILE, replay.TRIALS_FILE}:
        print_line("No trial was simulated again, since the record of the trials is damaged.")
    elif trials and not replay.has_current_streams(results_directory):
        print_line(
            f"{read_version(results_directory)} wrote this directory, with other random streams. "
            "Only it can repeat these trials."
        )
    elif trials:
        with wrap_plugin_errors(run_files):
            repeated_count, mismatch_count = _repeat_trials(results_directory, trials, seed, run_files)
    if damaged or mismatch_count:
        print_line("Not verified.")
        raise Exit(1)
    print_line("Verified." if repeated_count else "Verified the files alone: no trial was simulated again.")


def _repeat_trials(results_directory: Path, trial_count: int, seed: int, run_files: bool) -> tuple[int, int]:
    """Print the outcome of repeating a sample of trials. Return the sample size and the number of mismatches."""
    cells, skip_reasons = replay.list_runnable_cells(results_directory, run_files)
    for reason in skip_reasons:
        print_line(f"skipped: {reason}")
    sample = replay.sample_trials(results_directory, cells, trial_count, seed)
    mismatch_count = 0
    for trial in sample:
        if mismatch := replay.find_mismatch(trial):
            print_line(f"differs: {trial}: {mismatch}")
            mismatch_count += 1
    if sample:
        match_count = len(sample) - mismatch_count
        print_line(f"Trials that matched when simulated again: {match_count:,} of {len(sample):,}.")
    if mismatch_count:
        print_line(
            "Other code, package versions or CPUs can cause this too; report.html names the run's own."
        )
    return len(sample), mismatch_count
