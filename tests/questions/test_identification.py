"""Find and Classify: what a trial reports, and how it is scored."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import goodarms as ga
from goodarms.exceptions import InvalidArgumentError
from goodarms.methods.registry import list_proven_algorithms, load_proven_algorithms

MEANS = [0.9, 0.1, 0.75, 0.2, 0.8]


def create_problem(question, delta=1e-6):
    return ga.Problem(question, 0.5, delta, rewards=ga.Bernoulli())


COMBINATIONS = [
    (name, stopping)
    for name, algorithm in load_proven_algorithms().items()
    for stopping in algorithm.resolve_options(create_problem(ga.Classify()))
]


@pytest.mark.parametrize("question", [ga.Find(2), ga.Classify()])
def test_baselines_serve_find_and_classify(question):
    expected = {"scout", "hdoc", "lucb_g", "apt", "lil_hdoc", "uniform"}
    assert set(list_proven_algorithms(create_problem(question))) == expected


@pytest.mark.slow
@pytest.mark.parametrize(("name", "stopping"), COMBINATIONS)
@pytest.mark.parametrize(
    ("question", "means", "answer", "identified_counts"),
    [
        (ga.Find(2), MEANS, "positive", {2}),
        (ga.Find(4), MEANS, "negative", {0, 1, 2, 3}),
        (ga.Classify(), MEANS, "positive", {3}),
        (ga.Classify(), [0.1, 0.3], "negative", {0}),
    ],
)
def test_trials_identify_good_arms_in_order(name, stopping, question, means, answer, identified_counts):
    trials = ga.simulate(
        create_problem(question), means, name, 10, stopping=stopping, max_pulls=10**6, threads=1
    )
    assert trials.correct.all()
    for trial in trials.itertuples():
        assert trial.answer == answer and len(set(trial.arms)) in identified_counts
        assert set(trial.arms) <= {0, 2, 4}
        assert sorted({*trial.times}) == trial.times
        assert all(time <= trial.pulls for time in trial.times)
        assert trial.arm == trial.arms[0] if trial.arms else trial.arm is pd.NA
    if identified_counts == {2}:
        assert trials.times.list[1].tolist() == trials.pulls.tolist()


@pytest.mark.slow
def test_capped_trial_keeps_identified_arms():
    trials = ga.simulate(create_problem(ga.Classify()), [0.5, 0.95], trials=5, max_pulls=2000)
    assert (set(trials.answer), trials.arms.tolist()) == ({"undecided"}, [[1]] * 5)


def test_find_accepts_m_or_L_as_keyword():
    assert ga.Find(m=2) == ga.Find(L=2) == ga.Find(2) != ga.Find(m=3)
    assert (ga.Find(m=1), repr(ga.Find(m=2))) == (ga.FindOne(), "Find(L=2)")
    with pytest.raises(TypeError, match="not both"):
        ga.Find(1, m=2)
    with pytest.raises(InvalidArgumentError, match="m must be an integer"):
        ga.Find(m=0)


def test_find_returns_find_one_for_single_arm():
    assert ga.Find(1) == ga.Find(L=1.0) == ga.FindOne()
    assert pickle.loads(pickle.dumps(ga.Find(3))) == ga.Find(3) != ga.AtLeast(3)


@pytest.mark.parametrize("L", [0, True, 1.5])
def test_find_rejects_invalid_L(L):
    with pytest.raises(InvalidArgumentError, match="L must be an integer"):
        ga.Find(L)


@pytest.mark.parametrize(
    ("question", "answer", "identified", "expected"),
    [
        (ga.Find(2), 1, [0, 1], True),
        (ga.Find(2), 1, [0, 2], False),
        (ga.Find(2), 1, [0, 0], False),
        (ga.Find(2), -1, [0, -1], True),
        (ga.Find(2), -1, [2, -1], False),
        (ga.Find(2), 0, [0, -1], False),
        (ga.FindOne(), -1, [-1], False),
        (ga.Classify(), 1, [0, -1, -1], True),
        (ga.Classify(), 1, [1, 0, -1], True),
        (ga.Classify(), 1, [1, -1, -1], False),
        (ga.Classify(), 1, [0, 2, -1], False),
    ],
)
def test_is_correct_scores_answer_and_identified_arms(question, answer, identified, expected):
    # Arm 0 is good, arm 1 is within the tolerance, and arm 2 is bad.
    labels = np.array([True, True, False]), np.array([False, True, True])
    assert question.is_correct(np.array([answer]), np.array([identified]), *labels).tolist() == [expected]


def test_classify_lower_bound_is_sum_over_arms():
    bounds = [ga.lower_bound(create_problem(ga.FindOne()), [mean]) for mean in MEANS]
    assert ga.lower_bound(create_problem(ga.Classify()), MEANS) == pytest.approx(sum(bounds))


@pytest.mark.slow
def test_dependent_arms_invalidate_pooling_but_not_identification():
    rng, error_counts = np.random.default_rng(0), {"find_one": 0, "at_least": 0}
    for _ in range(300):
        success_count = rng.binomial(200, 0.49)
        for question in ga.Find(1), ga.AtLeast(1):
            study = ga.Study(create_problem(question, 0.05), range(40))
            study.add_totals([200] * 40, [success_count] * 40)
            error_counts[question.name] += study.verdict.answer == "positive"
    assert error_counts["find_one"] <= 15
    assert binomtest(error_counts["at_least"], 300, 0.05, alternative="greater").pvalue < 1e-3
