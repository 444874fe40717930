import itertools
import json

import numpy as np
import pandas as pd
import pytest

lazy from goodarms.experiments.analysis.results import Results
lazy from goodarms.experiments.execution.worker import simulate_shard
lazy from goodarms.experiments.planning.job_specs import parse_job_spec

TABATA_PRESETS = [f"tabata2023/{name}" for name in ("apt", "c_tracking", "p_tracking")]
LI_PRESETS = [f"li2025/{name}" for name in ("hdoc", "see", "tas")]
CELL_KEYS = ["experiment", "family", "K", "L", "M", "delta", "algorithm"]
SMALL_EXPERIMENT = {
    "question": "find_one",
    "threshold": 0.5,
    "delta": 0.01,
    "rewards": "gaussian",
    "sigma": 1,
    "means": [0.0, -0.5, 1.5],
    "algorithms": ["li2025/lucb_g"],
    "trials": 12,
}


@pytest.fixture
def config_factory(tmp_path):
    """A function that returns a config with one small experiment, `mine`. An override of None removes that key."""

    def create_config(top_level=None, **overrides):
        experiment = {
            key: value for key, value in (SMALL_EXPERIMENT | overrides).items() if value is not None
        }
        return {"results": str(tmp_path), "experiments": {"mine": experiment}} | (top_level or {})

    return create_config


@pytest.fixture
def shard_simulator():
    """A function that simulates a plan's new shards, as its jobs would, and returns the paths of all its shards."""

    def simulate_new_shards(plan):
        plan.save_datasets()
        for shard in plan.shard_plan.new:
            plan.get_shard_path(shard).parent.mkdir(parents=True, exist_ok=True)
            simulate_shard(parse_job_spec(plan.get_shard_job_spec(shard)), plan.get_shard_path(shard))
        return [plan.get_shard_path(shard) for shard in plan.shards]

    return simulate_new_shards


@pytest.fixture
def summary():
    """A small grid with distinct values in every cell, in shuffled row order."""
    grids = [
        (["tabata2023_fig1"], ["spaced"], [10], [2, 4], [3, 5], [1e-16], TABATA_PRESETS),
        (["li2025_fig1"], ["all_good", "unique"], [10, 50], [1], [None], [1e-3, 1e-4], LI_PRESETS),
        (["li2025_tables"], ["all_worse", "unique"], [10, 20], [1], [None], [1e-3], ["li2025/apgai"]),
    ]
    cells = pd.DataFrame([cell for grid in grids for cell in itertools.product(*grid)], columns=CELL_KEYS)
    cell_numbers = np.arange(1, len(cells) + 1)
    cells = cells.assign(
        question="find_one",
        rewards="gaussian",
        threshold=0.5,
        trials=100,
        mean=1000.0 * cell_numbers,
        sd=10.0 * cell_numbers,
        se=1.0 * cell_numbers,
        undecided=cell_numbers,
    )
    return cells.sample(frac=1, random_state=0)


@pytest.fixture
def results_factory(tmp_path, summary):
    def create_results(cells=summary, reduced=False, published=True):
        compared = cells[[*CELL_KEYS, "mean"]].assign(
            published=cells["mean"] + 50, published_se=7.0, z=-cells["se"] / 11, sd_ratio=cells["se"]
        )
        compared["agrees"] = compared["z"].abs() <= 3.5
        (tmp_path / "tables").mkdir(exist_ok=True)
        cells.to_csv(tmp_path / "tables/summary.csv", index=False)
        (compared if published else compared[:0]).to_csv(tmp_path / "tables/reproduction.csv", index=False)
        (tmp_path / "run.json").write_text(json.dumps({"reduced": reduced, "seed": 7, "id": "run_42"}))
        return Results(tmp_path)

    return create_results


@pytest.fixture
def results(results_factory):
    return results_factory()
