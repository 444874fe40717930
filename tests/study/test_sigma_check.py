"""A verdict under a stated σ waits until the data could have exposed a wrong one."""

import numpy as np
import pandas as pd
import pytest
from study_cases import ARMS, create_problem

import goodarms as ga


def create_study_from_results(question, **results):
    rows = [(arm, value) for arm, values in results.items() for value in values]
    problem = ga.Problem(question, 70, rewards=ga.Gaussian(2))
    return ga.Study(problem, list(results), data=pd.DataFrame(rows, columns=["arm", "reward"]))


@pytest.mark.parametrize("question", [ga.FindOne(), ga.AtLeast(1)])
@pytest.mark.parametrize(("mistyped_value", "true_value"), [(604, 60.4), (7.6, 76)])
def test_verdict_waits_for_results_that_expose_mistyped_value(question, mistyped_value, true_value):
    study = create_study_from_results(question, sampled=[59, 61, 60, 62] * 5, mistyped=[mistyped_value])
    assert study.verdict.answer == "undecided"
    assert "too few results to check" in study.verdict.statement
    for arm in study.ask(int(study.remaining())):
        assert arm == "mistyped"
        study.tell(arm, true_value)
    with pytest.raises(ValueError, match="contradict σ = 2"):
        study.verdict  # noqa: B018


@pytest.mark.parametrize(
    ("good", "bad", "answer"),
    [(3, 9, "positive"), (3, 8, "undecided"), (2, 30, "undecided"), (11, 1, "positive")],
)
def test_verdict_needs_ten_degrees_of_freedom_and_three_results_of_identified_arm(good, bad, answer):
    assert create_study_from_results(ga.FindOne(), good=[90] * good, bad=[60] * bad).verdict.answer == answer


@pytest.mark.parametrize("algorithm", ["scout", "tas", "see"])
@pytest.mark.parametrize(("means", "answer"), [([-20, 20, -20, -20], "positive"), ([-20] * 4, "negative")])
def test_ask_requests_exactly_the_required_results(algorithm, means, answer):
    rng, study = (
        np.random.default_rng(0),
        ga.Study(create_problem(rewards=ga.Gaussian(1)), ARMS, 0, algorithm),
    )
    while study.verdict.answer == "undecided":
        arm = study.ask()
        study.tell(arm, rng.normal(means[ARMS.index(arm)]))
    counts = study.table()["count"]
    assert study.verdict.answer == answer
    assert (counts - 1).clip(lower=0).sum() == 10
    rebuilt = ga.Study(study.problem, ARMS, 0, algorithm, data=study.observations())
    assert rebuilt.verdict == study.verdict


@pytest.mark.slow
@pytest.mark.parametrize("arm_count", [1, 10])
def test_error_rate_is_below_delta_if_sigma_is_understated_threefold(arm_count):
    rng, error_count = np.random.default_rng(0), 0
    problem = ga.Problem(ga.FindOne(), 0, 0.05, rewards=ga.Gaussian(1 / 3))
    for _ in range(300):
        study = ga.Study(problem, range(arm_count))
        try:
            for _ in range(100):
                study.tell(study.ask(), rng.normal(-0.05))
        except ValueError as error:
            error_count += "the study is over" in str(error) and study.verdict.answer == "positive"
    assert error_count <= 0.05 * 300
