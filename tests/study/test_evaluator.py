"""Sorted, delayed, missing or misspecified results give no wrong verdict."""

import copy

import numpy as np
import pandas as pd
import pytest
from study_cases import ARMS, create_problem

import goodarms as ga


def test_add_data_is_invariant_to_row_order():
    data = pd.DataFrame({"arm": "a", "reward": [1] * 40 + [0] * 60})
    by_rows, by_totals = ga.Study(create_problem(), ARMS, data=data), ga.Study(create_problem(), ARMS)
    by_totals.add_totals([100, 0, 0, 0], [40, 0, 0, 0])
    assert by_rows.verdict.answer == "undecided"
    pd.testing.assert_frame_equal(by_rows.table(), by_totals.table())
    with pytest.raises(ValueError, match="only the results that it asks for"):
        ga.Study(create_problem(), ARMS, algorithm="lucb_g", data=data)


@pytest.mark.parametrize("question", [ga.FindOne(), ga.AtLeast(1)])
@pytest.mark.parametrize(("rewards", "fast", "slow"), [(ga.Bernoulli(), 1, 0), (ga.Gaussian(1), 1.3, -0.7)])
def test_verdict_is_not_positive_if_successes_arrive_first(question, rewards, fast, slow):
    study = ga.Study(create_problem(question, rewards), ["a"])
    study.ask(200)
    for reward in [fast] * 80 + [slow] * 120:
        study.tell("a", reward)
        assert study.verdict.answer != "positive"


def test_verdict_treats_missing_results_as_worst_case():
    data = pd.DataFrame({"arm": "a", "reward": [1] * 40 + [None] * 60})
    study = ga.Study(create_problem(), ["a"], data=data)
    assert study.verdict.answer == "undecided"
    assert study.table().loc[0, "low"] < 0.4 < study.table().loc[0, "high"]
    assert ga.Study(create_problem(), ["a"], data=data.dropna()).verdict.answer == "positive"
    with pytest.raises(ValueError, match="no worst case"):
        ga.Study(create_problem(rewards=ga.Gaussian(1)), ["a"], data=data)


def test_verdict_raises_if_data_contradict_sigma():
    data = pd.DataFrame({"arm": "a", "reward": np.random.default_rng(0).normal(2, 5, 200)})
    study = ga.Study(create_problem(rewards=ga.Gaussian(1)), ["a"], data=data)
    with pytest.raises(ValueError, match=r"no verdict.*(?i:bound)"):
        study.verdict  # noqa: B018
    assert ga.Study(create_problem(rewards=ga.Gaussian(5)), ["a"], data=data).verdict.arm == "a"


def tell_and_copy(study, reward):
    study.tell("a", reward)
    study.observations()
    return copy.copy(study)


@pytest.mark.slow
@pytest.mark.parametrize("pending_count", [0, 20, 100])
@pytest.mark.parametrize(
    "add_result",
    [
        lambda study, reward: study.tell("a", reward),
        lambda study, reward: study.add_data(pd.DataFrame({"arm": ["a"], "reward": reward})),
        lambda study, reward: study.add_totals([1], [reward]),
        tell_and_copy,
    ],
)
def test_verdict_is_invariant_to_order_of_unread_results(pending_count, add_result):
    study = ga.Study(create_problem(), ["a"])
    study.ask(pending_count)
    for reward in [1] * 30 + [0] * 70:
        study = add_result(study, reward) or study
    assert study.verdict.answer == "negative"
