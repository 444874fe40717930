"""The mean stopping times that a paper prints or plots."""

import csv
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple


class PublishedCell(NamedTuple):
    """One published mean, with the labels of the cell that reproduces it."""

    experiment: str
    family: str
    question: str
    rewards: str
    threshold: float
    K: int
    L: int
    M: int
    delta: float
    algorithm: str
    runs: int
    mean: float
    sd: float
    resolution: float  # the error of digitizing the mean from a figure


def read_published_rows(path: Path) -> Iterator[dict[str, str]]:
    """Yield the rows of a suite's CSV file of published values."""
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def create_published_cell(row: dict[str, str], suite_name: str, **labels: Any) -> PublishedCell:
    """Create a cell from a `row` of `read_published_rows`, and the `labels` that the file omits."""
    run_count = int(row["runs"])
    return PublishedCell(
        family=row["family"],
        K=int(row["K"]),
        delta=float(row["delta"]),
        algorithm=f"{suite_name}/{row['algorithm']}",
        runs=run_count,
        mean=float(row["mean"]),
        sd=float(row["sd"]) if "sd" in row else float(row["se"]) * math.sqrt(run_count),
        resolution=float(row.get("resolution", 0)),
        **labels,
    )
