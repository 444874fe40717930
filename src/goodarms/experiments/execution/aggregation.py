"""Aggregate shards into the tidy tables: `python -m goodarms.experiments.execution.aggregation RUN TABLES SHARD...`."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from goodarms.engine.list_columns import create_list_columns
from goodarms.experiments.config.schema import Config
from goodarms.experiments.config.validation import validate_config
from goodarms.experiments.execution.comparisons import compare_algorithms
from goodarms.experiments.execution.reproduction import compare_with_published
from goodarms.experiments.planning.cells import Cell, expand_config
from goodarms.experiments.planning.shards import ShardStore
from goodarms.experiments.resource_usage import print_usage
from goodarms.questions.decision_rule import ANSWERS
from goodarms.simulation.summary import summarize_trials
from goodarms.utils.files import write_atomically

ROWS_PER_GROUP = 100_000
# The columns of summary.csv that follow a cell's labels, in order.
_SUMMARY_COLUMNS = (
    *("trials", "mean", "sd", "se", "wrong", "undecided", "lower_bound", "median", "max_pulls", "tolerance"),
    *("q90", "q99", "longest", "dominated", "guess_wrong", "budget", "base", "params"),
)


def summarize_cell(cell: Cell, records: NDArray) -> dict[str, Any]:
    """Return the row of summary.csv for `cell`, whose trials are `records`."""
    is_decided = records["answer"] != 0
    values = summarize_trials(records["pulls"], is_decided, records["correct"], records["guess_correct"]) | {
        "lower_bound": cell.simulation.lower_bound,
        "max_pulls": cell.simulation.max_pulls,
        "tolerance": cell.simulation.problem.tolerance,
        "budget": cell.budget,
        "base": cell.algorithm_spec.base_name,
        "params": json.dumps(dict(cell.algorithm_spec.params)),
    }
    return cell.labels | {name: values[name] for name in _SUMMARY_COLUMNS}


def create_trial_table(cell: Cell, records: NDArray) -> pa.Table:
    """Return the rows of trials.parquet for `cell`, whose trials are `records`."""
    arm, codes = records["arm"], sorted(ANSWERS)
    if "identified" in (records.dtype.names or ()):
        identified_arms, times = records["identified"], records["times"]
    else:
        identified_arms, times = arm[:, None], records["pulls"][:, None]
    answer_names = pa.array([ANSWERS[code] for code in codes])
    return pa.table(
        {name: pa.repeat(value, len(records)) for name, value in cell.labels.items()}
        | {
            "trial": records["trial"],
            "pulls": records["pulls"],
            "answer": answer_names.take(np.searchsorted(codes, records["answer"])),
            "arm": pa.array(arm, mask=arm < 0),
            "correct": records["correct"],
            "arm_mean": pa.array(np.array(cell.simulation.means)[arm], mask=arm < 0),
        }
        | create_list_columns(identified_arms, times)
        | {"guess_correct": records["guess_correct"], "budget": pa.repeat(cell.budget, len(records))}
    )


def write_tables(config: Config, store: ShardStore, output_directory: Path) -> None:
    """Write the four tidy tables. One cell is in memory at a time, and the output is independent of the sharding."""
    cells = expand_config(config)
    schema = create_trial_table(cells[0], store.read_trials(cells[0].simulation, 0)).schema
    rows = []
    with (
        write_atomically(output_directory / "trials.parquet") as file,
        pq.ParquetWriter(file, schema, compression="zstd") as writer,
    ):
        for cell in cells:
            records = store.read_trials(cell.simulation, cell.trial_count)
            rows.append(summarize_cell(cell, records))
            for start in range(0, cell.trial_count, ROWS_PER_GROUP):
                writer.write_table(create_trial_table(cell, records[start : start + ROWS_PER_GROUP]))
    summary = pd.DataFrame(rows)
    tables = {
        "summary": summary,
        "reproduction": compare_with_published(summary),
        "comparisons": compare_algorithms(config, cells, store),
    }
    for name, table in tables.items():
        with write_atomically(output_directory / f"{name}.csv") as file:
            table.to_csv(file, index=False)


if __name__ == "__main__":
    run_path, tables_directory, *shard_paths = map(Path, sys.argv[1:])
    raw_config = json.loads(run_path.read_text(encoding="utf-8"))["config"]
    write_tables(validate_config(raw_config), ShardStore(shard_paths), tables_directory)
    print_usage()
