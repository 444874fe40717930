import numpy as np
import pandas as pd
import pytest
from experiments.suites.summary_rows import NO_CELLS, create_cells, create_paired_cell

from goodarms.experiments.suites.scout.baselines import select_fastest, select_published
from goodarms.experiments.suites.scout.groups import create_groups
from goodarms.experiments.suites.scout.speedups import tabulate_speedups
from goodarms.experiments.suites.scout.targets import tabulate_targets
from goodarms.experiments.suites.scout.variance_overhead import tabulate_variance_overhead

NO_PAIRED_CELLS = NO_CELLS.assign(pulls=None)


def compute_target_rows(li_cells=NO_CELLS, random_cells=NO_CELLS):
    """Return the in-sample rows of the targets table, for cells with two trials within 0.1% of their mean."""
    li_cells, random_cells = (
        cells.assign(pulls=[mean * np.array([0.999, 1.001]) for mean in cells["mean"]])
        for cells in (li_cells, random_cells)
    )
    rows = tabulate_targets(create_groups(li_cells, NO_PAIRED_CELLS, random_cells)).data.set_index(
        "comparison"
    )
    return rows[~rows.index.str.contains("held out")]


@pytest.mark.slow
def test_tabulate_targets_fails_on_one_slow_cell_and_prefers_faster_simulated_baseline():
    published_cells = select_published(create_cells("scout", "evalue", [1, 1]))
    best = select_fastest(published_cells).sort_values("K")["mean"].to_numpy()
    rows = compute_target_rows(
        pd.concat(
            [create_cells("scout", "evalue", best / [64, 1]), create_cells("tas", "glr", best * [0.25, 2])]
        )
    )
    published = rows.loc["best published / Scout"]
    with_tas = rows.loc["strongest in each cell, own stopping rule / Scout"]
    assert (published.geometric_mean, published.worst, with_tas.geometric_mean) == pytest.approx((8, 1, 4))
    assert (published.verdict, published.worst_cell) == ("fails", "Unique, K = 20, δ = 0.001")


@pytest.mark.slow
def test_tabulate_targets_lists_baselines_with_any_stopping_rule_first():
    means = {("scout", "evalue"): [100, 100], ("tas", "evalue"): [100, 900], ("murphy", "evalue"): [400, 400]}
    means |= {("tas", "glr"): [500, 2000]}
    cells = pd.concat([create_cells(*pair, values, family="custom") for pair, values in means.items()])
    assert list(compute_target_rows(cells)["geometric_mean"].round(9).items()) == [
        ("strongest in each cell, any stopping rule / Scout", 2),
        ("closest baseline, any stopping rule: TaS + evalue / Scout", 3),
        ("strongest in each cell, own stopping rule / Scout", 10),
        ("closest baseline, own stopping rule: TaS + glr / Scout", 10),
    ]


@pytest.mark.slow
def test_tabulate_targets_does_not_report_noisy_cell_as_worst():
    noisy = [create_paired_cell("scout", [10, 90], "noisy"), create_paired_cell("see", [30, 5], "noisy")]
    precise = [
        create_paired_cell("scout", [10, 20, 30], "precise"),
        create_paired_cell("see", [9, 18, 28], "precise"),
    ]
    rows = tabulate_targets(create_groups(NO_PAIRED_CELLS, NO_PAIRED_CELLS, pd.concat(noisy + precise))).data
    assert rows.iloc[-1]["worst_cell"].startswith("precise")


@pytest.mark.slow
def test_tabulate_targets_counts_capped_cell_in_mean_but_not_as_worst():
    cells = [
        create_cells("scout", "evalue", [100, 100]),
        create_cells("see", "own", [50, 200], undecided=[1, 0]),
    ]
    row = compute_target_rows(random_cells=pd.concat(cells)).loc["SEE / Scout"]
    assert row[["geometric_mean", "worst", "capped_cells"]].tolist() == pytest.approx([1, 2, 1])


def test_tabulate_speedups_factors_at_baseline_with_evalue():
    means = {("tas", "glr"): 600, ("tas", "evalue"): 200, ("scout", "evalue"): 100}
    cells = pd.concat([create_cells(*pair, [mean]) for pair, mean in means.items()])
    speedups = tabulate_speedups(create_groups(cells, NO_CELLS, NO_CELLS)).data.set_index("gain")
    assert speedups["geometric_mean"].to_dict() == pytest.approx({"stop": 3, "sampling": 2, "both": 6})


def test_tabulate_variance_overhead_pairs_same_instance_under_two_models():
    cells = [
        create_cells("scout", "evalue", [100, 200]),
        create_cells("scout", "evalue", [150], rewards="normal"),
    ]
    rows = tabulate_variance_overhead(pd.concat(cells)).data.set_index("rewards")
    assert rows.loc["normal", ["cells", "geometric_mean", "verdict"]].tolist() == [
        1,
        pytest.approx(1.5),
        "fails",
    ]
    assert rows.loc["bounded", "cells"] == 0
