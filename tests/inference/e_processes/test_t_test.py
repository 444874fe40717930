"""The sequential t-test of `Gaussian()`, against the exact integral, a reference implementation and its guarantee."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference.e_values import compute_t_log_e_value, integrate_t_log_ratio
from scipy import stats

import goodarms as ga
from goodarms.exceptions import InvalidArgumentError
from goodarms.inference.e_processes.t_test import TTestEProcess
from goodarms.inference.summary import ArmSummary
from goodarms.methods.registry import list_proven_algorithms

seeded = settings(derandomize=True, deadline=None, max_examples=40)
QUESTIONS = [ga.FindOne(), ga.AtLeast(2), ga.Find(2), ga.Classify()]
QUANTILES = (np.arange(4000) + 0.5) / 4000


def create_problem(threshold=0, question=QUESTIONS[0], **options):
    return ga.Problem(question, threshold, rewards=ga.Gaussian(), **options)


def create_study(rewards, threshold, **options):
    study = ga.Study(create_problem(threshold, **options), ["a"])
    study.add_results({"a": rewards})
    return study


@pytest.mark.slow
@seeded
@given(st.integers(2, 5000), st.floats(0.001, 1), st.floats(0.01, 8))
def test_log_ratio_is_tight_lower_bound_on_exact_integral(count, fraction, gap):
    ratios, summary = np.zeros(1), ArmSummary(0, count, np.nan, np.nan, np.zeros(0))
    TTestEProcess.fill_log_ratios(ratios, np.array([gap]), np.zeros(1), summary, fraction * count)
    loss = integrate_t_log_ratio(count, fraction * count**0.5, gap) - ratios[0]
    assert -1e-7 < loss < 0.42


@pytest.mark.slow
@seeded
@given(st.integers(0, 10**6), st.integers(2, 200), st.sampled_from([-50, 0, 50]), st.sampled_from([1, -1]))
def test_e_value_matches_reference(seed, count, shift, side):
    rewards = shift + np.random.default_rng(seed).gamma(4, size=count)
    null_mean = rewards.mean() - side * 0.7
    expected = compute_t_log_e_value(rewards, null_mean, side)
    for good in ("above", "below"):
        column = "evidence_good" if (good == "above") == (side > 0) else "evidence_bad"
        assert create_study(rewards, null_mean, good=good).table()[column][0] == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("question", QUESTIONS)
def test_error_rate_is_below_delta_at_threshold_for_any_sd(question):
    problem = create_problem(1, question, delta=0.4)
    trials = ga.simulate(problem, [1 - 1e-9] * 3, sd=[0.01, 1, 100], trials=1500, max_pulls=3000)
    is_error = (trials.answer == "positive") | (trials.arms.list.len() > 0)
    assert 0.002 < is_error.mean() < 0.4


@pytest.mark.slow
@pytest.mark.parametrize("question", QUESTIONS)
def test_algorithms_are_correct_and_scale_invariant(question):
    problem, gaps, sds = (
        create_problem(0, question),
        np.array([-1, -0.6, 0.5, 0.8]),
        np.array([0.01, 100, 1, 7]),
    )
    names = [name for name in list_proven_algorithms(problem) if name in ("scout", "uniform", "hdoc")]
    assert len(names) == 3
    for name in names:
        mixed_trials, unit_trials = (ga.simulate(problem, gaps * sd, name, 300, sd=sd) for sd in (sds, 1))
        assert mixed_trials.correct.mean() > 0.95
        assert stats.mannwhitneyu(mixed_trials.pulls, unit_trials.pulls).pvalue > 1e-5
        assert mixed_trials.pulls.mean() > ga.lower_bound(problem, gaps * sds, sd=sds)


def test_simulate_rejects_rules_that_need_sigma():
    for name, stopping in (("hdoc", "radius"), ("tas", "glr"), ("best_arm", "own")):
        with pytest.raises(InvalidArgumentError, match=f"must be evalue, got '{stopping}'"):
            ga.simulate(create_problem(), [0, 1], name, stopping=stopping)
    with pytest.raises(InvalidArgumentError, match="not find_one with normal rewards"):
        ga.simulate(create_problem(), [0, 1], "see")
    with pytest.raises(InvalidArgumentError, match="not at_least with normal rewards"):
        ga.simulate(create_problem(0, ga.AtLeast(1)), [0, 1], "p_tracking")


def test_lower_bound_uses_nearest_normal_distribution():
    assert ga.lower_bound(create_problem(), [6], sd=2) == pytest.approx(0.9 * np.log(19) / (np.log(10) / 2))


@pytest.mark.slow
@pytest.mark.parametrize(
    "observations",
    [stats.expon.ppf(QUANTILES), stats.lognorm.ppf(QUANTILES, 1), stats.poisson.ppf(QUANTILES, 0.3)],
)
def test_error_rate_is_below_delta_on_skewed_positive_data(observations):
    problem = create_problem(observations.mean(), good="below")
    trials = ga.simulate(problem, [observations], trials=2000, max_pulls=500)
    assert (trials.answer == "positive").mean() < 0.05


def test_skew_delays_verdict_of_small_sample_only():
    rewards = stats.lognorm.ppf((np.arange(30) + 0.5) / 30, 1)
    study = create_study(rewards, 3.2, good="below")
    assert study.verdict.answer == "undecided"
    with pytest.warns(UserWarning, match=r"look skewed.*rewards=Bounded\(low, high\)"):
        study.ask()
    assert create_study(np.tile(rewards, 20), 3.2, good="below").verdict.answer == "positive"
    assert create_study(rewards, 0.3).verdict.answer == "positive"  # a long upper tail cannot falsify "above"


def test_constant_rewards_leave_study_undecided():
    study = create_study([0.1] * 500, 0.2, good="below")
    assert study.verdict.answer == "undecided" and np.isinf(study.table()[["low", "high"]]).all(axis=None)
    with pytest.warns(UserWarning, match="all equal"):
        study.ask()


def test_constant_rewards_with_equal_total_leave_study_undecided():
    study = create_study([0.1] * 10, 0.05)
    study.add_totals([3], [0.3], sds=[0])
    assert study.verdict.answer == "undecided"
