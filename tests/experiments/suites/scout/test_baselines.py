import pandas as pd
import pytest
from experiments.suites.summary_rows import create_cells, create_paired_cell

from goodarms.experiments.suites.scout.baselines import (
    pair_strongest_held_out,
    rank_baselines,
    select_fastest,
    select_published,
    select_strongest,
)


@pytest.mark.parametrize(("family", "good_count", "expected"), [("all_worse", 0, True), ("linear", 5, False)])
def test_select_published_includes_apgai_on_all_worse_only(family, good_count, expected):
    baselines = select_published(create_cells("scout", "evalue", [1.0], family=family, M=good_count))
    assert len(baselines) > 0
    assert ("li2025/apgai" in set(baselines["algorithm"])) == expected


def test_rank_baselines_omits_baseline_with_missing_cells():
    means = {"scout": [100, 100], "apgai": [50], "see": [400, 400], "tas": [300, 300]}
    cells = pd.concat([create_cells(name, "evalue", values) for name, values in means.items()])
    assert rank_baselines(cells) == [("tas", "evalue"), ("see", "evalue")]


def test_select_strongest_ignores_tabata_published_means():
    instance = {"question": "at_least", "family": "spaced", "K": 100, "L": 20, "M": 30, "delta": 1e-16}
    cells = create_cells("p_tracking", "evalue", [1e9], rewards="bernoulli", **instance)
    assert len(select_published(cells)) > 0
    strongest = select_strongest(pd.concat([cells, cells.assign(algorithm="scout")]))
    assert strongest["algorithm"].tolist() == ["p_tracking"]


def test_select_strongest_compares_on_shared_trials():
    pulls = {"scout": [10, 20, 900], "tas": [20, 40], "see": [15, 30, 1350]}
    cells = pd.concat([create_paired_cell(*item) for item in pulls.items()])
    assert select_strongest(cells)["algorithm"].tolist() == ["see"]


def test_pair_strongest_held_out_estimates_on_other_fold():
    pulls = {"scout": [1, 2], "tas": [10, 140], "see": [50, 60], "murphy": [2]}
    pairs = pair_strongest_held_out(pd.concat([create_paired_cell(*item) for item in pulls.items()]))
    assert pairs["ratio"].tolist() == pytest.approx([(70 * 50) ** 0.5])


def test_pair_strongest_held_out_uses_published_mean_only_with_simulated_candidate():
    scout = create_paired_cell("scout", [1, 1], family="unique")
    slow = create_paired_cell("tas", [1e9, 1e9], family="unique")
    expected = select_fastest(select_published(slow))["mean"].tolist()
    assert pair_strongest_held_out(pd.concat([scout, slow]))["ratio"].tolist() == pytest.approx(expected)
    assert pair_strongest_held_out(
        pd.concat([scout, create_paired_cell("tas", [1e9], family="unique")])
    ).empty
