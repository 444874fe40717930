"""Studies under the models that estimate each arm's variance."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from reference.comparison import Case, run_kernel_trials
from study_cases import ARMS, run_study

import goodarms as ga

pytestmark = pytest.mark.slow

MODELS = [ga.Gaussian(), ga.Bounded(0, 100)]
QUESTIONS = [ga.FindOne(), ga.AtLeast(2), ga.Find(2), ga.Classify()]
MEANS = np.array([64, 67, 73, 75])


def draw_normal_rewards(seed=0, size=4000):
    return np.random.default_rng(seed).normal(MEANS[:, None], [[6], [2], [5], [3]], (4, size)).clip(0, 100)


@pytest.mark.parametrize("rewards", MODELS)
@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("name", ["scout", "uniform"])
def test_study_matches_simulator_under_estimated_variance(rewards, question, name):
    problem = ga.Problem(question, 70, rewards=rewards)
    [simulated], study = (
        run_kernel_trials(name, Case(problem, MEANS), draw_normal_rewards()),
        ga.Study(problem, ARMS, algorithm=name),
    )
    assert run_study(study, draw_normal_rewards()) == [ARMS[arm] for arm in simulated.pulled_arms]
    assert study.verdict.answer == simulated.answer == "positive"


@pytest.mark.parametrize("rewards", MODELS)
def test_input_methods_give_same_table_and_record(rewards):
    problem, results = ga.Problem(ga.Classify(), 70, rewards=rewards), draw_normal_rewards(size=6)
    told_study, results_study, totals_study = (ga.Study(problem, ARMS) for _ in range(3))
    for column in results.T[::-1]:
        for name, value in zip(ARMS, column, strict=True):
            told_study.tell(name, value)
    results_study.add_results(dict(zip(ARMS, results, strict=True)))
    totals_study.add_totals([6] * 4, results.sum(axis=1), sds=results.std(axis=1, ddof=1))
    pd.testing.assert_frame_equal(told_study.table(), results_study.table(), rtol=1e-3)
    assert sorted(results_study.observations().reward) == sorted(results.ravel())
    for study in (results_study, totals_study):
        record = pd.read_csv(io.StringIO(study.observations().to_csv(index=False)))
        for restored in (ga.Study(problem, ARMS, data=record), pickle.loads(pickle.dumps(study))):
            pd.testing.assert_frame_equal(restored.table(), study.table(), rtol=1e-3)


def test_add_totals_needs_sd_and_failure_changes_nothing():
    study = ga.Study(ga.Problem(ga.FindOne(), 70, rewards=ga.Gaussian()), ARMS)
    with pytest.raises(ValueError, match=r"arm 'b'.*needs their sd"):
        study.add_totals({"a": 1, "b": 5}, {"a": 70, "b": 350})
    with pytest.raises(ValueError, match="no worst case"):
        study.add_results({"a": [71, 72], "b": [np.nan]})
    assert study.observations().empty


def test_at_least_labels_no_single_arm():
    study = ga.Study(ga.Problem(ga.AtLeast(2), 70, rewards=ga.Gaussian()), ARMS)
    run_study(study, draw_normal_rewards())
    assert (study.verdict.answer, study.verdict.good, study.verdict.bad) == ("positive", (), ())


@pytest.mark.parametrize("rewards", MODELS)
def test_batches_cost_few_extra_pulls_and_remaining_is_accurate(rewards):
    problem, pull_counts, estimates = ga.Problem(ga.Classify(), 70, rewards=rewards), [], []
    for seed in range(15):
        study, streams = (
            ga.Study(problem, ARMS),
            dict(zip(ARMS, map(iter, draw_normal_rewards(seed)), strict=True)),
        )
        study.add_results({name: [next(streams[name]) for _ in range(6)] for name in ARMS})
        estimates.append(24 + study.remaining())
        while study.verdict.answer == "undecided":
            for name in study.ask(10):
                study.tell(name, next(streams[name]))
        pull_counts.append(len(study.observations()))
    assert np.mean(pull_counts) < 1.4 * ga.simulate(problem, draw_normal_rewards(), trials=200).pulls.mean()
    assert 0.5 < np.median(estimates) / np.median(pull_counts) < 2
