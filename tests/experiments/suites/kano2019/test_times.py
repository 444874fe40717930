"""The times to each good arm, against the independent rerun and against a small worked example."""

import pandas as pd
import pytest

import goodarms as ga
from goodarms.experiments.suites.kano2019.times import (
    plot_event_times,
    summarize_event_times,
    tabulate_baseline_ratios,
    tabulate_event_times,
    tabulate_rerun_agreement,
)


@pytest.mark.slow
def test_hdoc_lucb_g_and_apt_agree_with_rerun():
    problem, means = ga.Problem(ga.Classify(), 0.35, rewards=ga.Bernoulli()), [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]
    trials = pd.concat(
        ga.simulate(problem, means, name, 300).assign(
            family="threshold_2", algorithm=name, stopping="radius", M=3
        )
        for name in ("hdoc", "lucb_g", "apt")
    )
    times = summarize_event_times(trials)
    assert tabulate_rerun_agreement(times).data["agrees"].tolist() == [True] * 12
    assert not tabulate_rerun_agreement(times.assign(mean=1.2 * times["mean"])).data["agrees"].all()


def test_event_times_and_ratios_match_expected_values():
    rows = [("scout", [1, 3], 10), ("scout", [3], 30), ("hdoc", [8, 6], 20), ("hdoc", [8, 6], 20)]
    trials = pd.DataFrame(rows, columns=["algorithm", "times", "pulls"]).assign(
        family="threshold_1", stopping="evalue", M=2
    )
    times = summarize_event_times(trials)
    assert times[["event", "trials", "mean"]][:3].to_numpy().tolist() == [
        ["1", 2, 2],
        ["2", 1, 3],
        ["stop", 2, 20],
    ]
    [ratios] = tabulate_baseline_ratios(times).data.to_dict("records")
    assert (ratios["geometric_mean"], ratios["least"], ratios["most"]) == pytest.approx((2, 1, 4))
    assert list(tabulate_event_times(times).blocks[0].cells.columns) == [
        "Algorithm",
        "Arm 1",
        "Arm 2",
        "Stop",
    ]
    assert len(plot_event_times(times).axes) == 1
