import math

import numpy as np
import pandas as pd
import pytest

from goodarms.simulation.summary import summarize_algorithms, summarize_trials


def test_summarize_trials_has_no_sd_for_one_trial():
    statistics = summarize_trials(np.array([7]), *np.ones((3, 1), bool))
    assert (statistics["mean"], statistics["longest"], statistics["dominated"]) == (7, 7, False)
    assert math.isnan(statistics["sd"]) and math.isnan(statistics["se"])


def test_summarize_algorithms_counts_undecided_trial_in_mean_and_not_as_wrong():
    trials = pd.DataFrame(
        {
            "algorithm": ["uniform"] * 3 + ["scout"] * 3,
            "trial": [0, 1, 2] * 2,
            "pulls": [10, 20, 60, 5, 10, 30],
            "answer": ["positive", "negative", "undecided"] + ["positive"] * 3,
            "correct": [True, False, False] + [True] * 3,
            "guess_correct": [True, False, True] + [True] * 3,
        }
    )
    uniform, scout = summarize_algorithms(trials)
    expected = {
        "algorithm": "uniform",
        "mean": 30,
        "median": 20,
        "wrong": 1,
        "undecided": 1,
        "guess_wrong": 1,
    }
    assert expected.items() <= uniform.items()
    assert (uniform["se"], uniform["ratio"], scout["ratio"]) == pytest.approx((math.sqrt(700 / 3), 2, 1))
