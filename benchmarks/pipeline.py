"""Measure the pipeline's overhead: a small and a large run, a no-op run, aggregation and the notebooks."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from timing import Timing, measure_wall_time

PROJECT_DIRECTORY = Path(__file__).parents[1]


def _time_snakemake(working_directory: Path, *arguments: str) -> float:
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--snakefile",
        str(PROJECT_DIRECTORY / "Snakefile"),
        "--cores",
        "2",
    ]
    return measure_wall_time(
        lambda: subprocess.run([*command, *arguments], cwd=working_directory, check=True, capture_output=True)
    )


def _measure_papers_target(working_directory: Path, trial_fraction: float) -> Iterator[Timing]:
    (working_directory / "scale.json").write_text(
        json.dumps({"trial_fraction": trial_fraction}), encoding="utf-8"
    )
    arguments, size = ["papers", "--configfile", "scale.json"], f"{trial_fraction:.0%} of the trials"
    yield "`papers`", size, _time_snakemake(working_directory, *arguments), "s"
    yield "A no-op run", size, _time_snakemake(working_directory, *arguments), "s"
    (working_directory / "results/tables/summary.csv").unlink()
    yield "Aggregation", size, _time_snakemake(working_directory, *arguments, "--until", "tables"), "s"
    yield "The papers' notebooks", size, _time_snakemake(working_directory, *arguments), "s"


def measure_pipeline() -> pd.DataFrame:
    """Return wall-clock times on two cores, including start-up. The second run reuses the first run's trials."""
    with TemporaryDirectory() as directory:
        rows = [row for fraction in (0.01, 0.1) for row in _measure_papers_target(Path(directory), fraction)]
    return pd.DataFrame(rows, columns=["step", "size", "time", "unit"])
