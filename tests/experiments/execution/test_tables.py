"""The tidy tables that are aggregated from shards."""

import math

import numpy as np
import pandas as pd
import pytest

import goodarms as ga
from goodarms.experiments.execution.aggregation import create_trial_table, summarize_cell, write_tables
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.planning.shards import ShardStore

RECORD_FIELDS = [
    ("trial", "<i8"),
    ("pulls", "<i8"),
    ("answer", "i1"),
    ("arm", "<i4"),
    ("correct", "?"),
    ("guess_correct", "?"),
]
CORRECT_WRONG_AND_CAPPED = np.array(
    [(0, 10, 1, 2, True, True), (1, 20, 1, 0, False, False), (2, 60, 0, -1, False, True)], RECORD_FIELDS
)


@pytest.fixture
def table_writer(shard_simulator):
    def write_and_read_tables(config):
        plan = Plan(config)
        write_tables(plan.config, ShardStore(shard_simulator(plan)), plan.results_directory)
        return {
            name: (plan.results_directory / name).read_bytes() for name in ("trials.parquet", "summary.csv")
        }

    return write_and_read_tables


def test_summary_counts_capped_trial_in_mean_and_not_as_wrong(config_factory):
    row = summarize_cell(Plan(config_factory()).cells[0], CORRECT_WRONG_AND_CAPPED)
    expected = {"K": 3, "L": 1, "M": 1, "trials": 3, "mean": 30, "wrong": 1, "undecided": 1, "median": 20}
    expected |= {"q90": 52, "longest": 60, "guess_wrong": 1, "dominated": False}
    assert expected.items() <= row.items()
    assert (row["sd"], row["se"]) == pytest.approx((math.sqrt(700), math.sqrt(700 / 3)))


def test_trial_row_has_identified_arm_and_its_mean(config_factory):
    rows = create_trial_table(Plan(config_factory()).cells[0], CORRECT_WRONG_AND_CAPPED).to_pydict()
    assert rows["answer"] == ["positive", "positive", "undecided"]
    assert (rows["arm"], rows["arm_mean"]) == ([2, 0, None], [1.5, 0.0, None])


@pytest.mark.slow
def test_tables_match_simulate(config_factory, table_writer, tmp_path):
    table_writer(config_factory({"seed": 7}))
    problem = ga.Problem(ga.FindOne(), 0.5, 0.01, rewards=ga.Gaussian(1))
    simulated = ga.simulate(problem, [0.0, -0.5, 1.5], algorithm="li2025/lucb_g", trials=12, seed=7)
    actual = pd.read_parquet(tmp_path / "trials.parquet")
    for column in simulated:
        assert actual[column].tolist() == simulated[column].tolist()


@pytest.mark.slow
def test_tables_are_independent_of_shard_size_and_earlier_runs(config_factory, table_writer, tmp_path):
    def write_tables_in(directory, trials=12, **top_level):
        return table_writer(
            config_factory(
                {"results": str(tmp_path / directory)} | top_level, delta=[0.1, 0.01], trials=trials
            )
        )

    expected_tables = write_tables_in("whole")
    assert write_tables_in("sliced", shard_seconds=1e-9) == expected_tables
    assert write_tables_in("grown", trials=5) != expected_tables
    assert write_tables_in("grown") == expected_tables
    write_tables_in("shrunk", trials=20)
    assert write_tables_in("shrunk") == expected_tables


@pytest.mark.slow
@pytest.mark.parametrize(
    "question", [{"question": "classify"}, {"question": "find", "L": 2}, {"question": "find_one"}]
)
def test_trials_table_lists_identified_arms_like_simulate(
    config_factory, shard_simulator, tmp_path, question
):
    plan = Plan(config_factory(**question, means=[2.0, -1.0, 1.5], algorithms="scout"))
    write_tables(plan.config, ShardStore(shard_simulator(plan)), tmp_path)
    actual, simulated = (
        pd.read_parquet(tmp_path / "trials.parquet"),
        ga.simulate(plan.cells[0].simulation.problem, [2.0, -1.0, 1.5], trials=12),
    )
    for column in ("arms", "times"):
        assert actual[column].map(list).tolist() == simulated[column].tolist()


@pytest.mark.slow
def test_sweep_and_budgets_share_kernel_and_are_compared(config_factory, shard_simulator, tmp_path):
    algorithms = ["uniform", {"name": "scout", "params": {"optimism": [3, 9]}, "label": "a = {optimism}"}]
    plan = Plan(
        config_factory(algorithms=algorithms, max_pulls=[5, 10**6], baseline="a = 3", delta=[0.1, 0.01])
    )
    assert sorted(shard.split("/")[0] for shard in plan.shards) == ["scout", "uniform"]
    write_tables(plan.config, ShardStore(shard_simulator(plan)), tmp_path)
    summary, comparisons = (pd.read_csv(tmp_path / f"{name}.csv") for name in ("summary", "comparisons"))
    assert summary[["algorithm", "budget"]][:4].to_numpy().tolist() == [
        ["uniform", 5],
        ["a = 3", 5],
        ["a = 9", 5],
        ["uniform", 10**6],
    ]
    means = summary.query("budget > 5").pivot(index="delta", columns="algorithm", values="mean")
    assert comparisons["baseline"].tolist() == ["a = 3"] * 3
    assert comparisons["ratio"][0] == pytest.approx((means["uniform"] / means["a = 3"]).prod() ** 0.5)
    assert comparisons["low"][0] < comparisons["ratio"][0] < comparisons["high"][0]
