import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from goodarms.experiments.analysis.results import Results
from goodarms.experiments.analysis.samples import Samples
from goodarms.experiments.execution.aggregation import write_tables
from goodarms.experiments.execution.reproduction import compare_with_published
from goodarms.experiments.execution.worker import simulate_shard
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.planning.shards import ShardStore
from goodarms.experiments.suite_registry import list_published_cells


@pytest.fixture
def published_summary():
    """A summary with the published means and a negligible standard error."""
    cells = pd.DataFrame(list_published_cells()).rename(columns={"runs": "trials"}).drop(columns="resolution")
    return cells.assign(
        stopping="own",
        se=0.01,
        wrong=0,
        undecided=0,
        lower_bound=1.0,
        max_pulls=10**8,
    )


@pytest.fixture
def create_samples(tmp_path):
    """A factory of reduced runs whose trials have the means, standard errors and capped counts of a summary."""

    def write_run(summary):
        tables_directory, rng = tmp_path / "tables", np.random.default_rng(0)
        tables_directory.mkdir(exist_ok=True)
        summary.to_csv(tables_directory / "summary.csv", index=False)
        compare_with_published(summary).to_csv(tables_directory / "reproduction.csv", index=False)
        pulls, capped = [], []
        for cell in summary.itertuples():
            noise = stats.zscore(rng.normal(size=cell.trials), ddof=1)
            capped.append(np.arange(cell.trials) < cell.undecided)
            pulls.append(np.where(capped[-1], cell.max_pulls, cell.mean + cell.se * cell.trials**0.5 * noise))
        trials = {
            "experiment": pd.Categorical(summary["experiment"]).repeat(summary["trials"]),
            "pulls": np.concatenate(pulls),
            "answer": pd.Categorical.from_codes(
                np.concatenate(capped).astype(int), ["positive", "undecided"]
            ),
        }
        pd.DataFrame(trials).assign(arm_mean=0.65, threshold=0.5).to_parquet(
            tables_directory / "trials.parquet"
        )
        (tmp_path / "run.json").write_text(json.dumps({"id": "run_7", "seed": 0, "reduced": True}))
        return Samples(Results(tmp_path))

    return write_run


@pytest.fixture
def simulate_samples(tmp_path):
    """A factory that simulates the experiments of a config, and returns their samples."""

    def simulate_config(**config):
        plan = Plan({"results": str(tmp_path), **config})
        plan.save_datasets()
        (tmp_path / "tables").mkdir()
        slices = [trial_slice for slices in plan.shard_plan.new.values() for trial_slice in slices]
        simulate_shard(slices, tmp_path / "all.arrow")
        write_tables(plan.config, ShardStore([tmp_path / "all.arrow"]), tmp_path / "tables")
        (tmp_path / "run.json").write_text(plan.serialize_record())
        return Samples(Results(tmp_path))

    return simulate_config
