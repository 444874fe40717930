"""With a tolerance, every trial terminates within `most_pulls`, and the error rate is at most δ."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference.scout import compute_mixture_log_e_value
from scipy.stats import binomtest

import goodarms as ga
from goodarms.exceptions import InvalidArgumentError
from goodarms.methods.registry import load_proven_algorithms

QUESTIONS = [ga.FindOne(), ga.Find(2), ga.Classify(), ga.AtLeast(2)]
REWARD_MODELS = [ga.Gaussian(0.3), ga.Bounded(0, 1)]


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("rewards", REWARD_MODELS)
@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.floats(0.2, 0.8),
    st.floats(0.03, 0.19),
    st.lists(st.sampled_from([0, 0, 0, -1, 1, -0.3, 0.2]), min_size=2, max_size=6),
    st.sampled_from([0.5, 0.05, 1e-9]),
    st.sampled_from(["above", "below"]),
)
@pytest.mark.slow
def test_scout_terminates_within_most_pulls(question, rewards, threshold, tolerance, offsets, delta, good):
    problem = ga.Problem(question, threshold, delta, rewards=rewards, good=good, tolerance=tolerance)
    # Constant arms are the worst case, since no noise moves their empirical means away from the threshold.
    arms = [[threshold + offset * tolerance] for offset in offsets]
    max_pulls = int(ga.most_pulls(problem, len(offsets)))
    trials = ga.simulate(problem, arms, trials=1, max_pulls=max_pulls, threads=1)
    assert trials.answer[0] != "undecided"


@pytest.mark.parametrize("rewards", [ga.Gaussian(1), ga.Bernoulli()])
def test_most_pulls_is_sufficient_and_nearly_tight(rewards):
    problem = ga.Problem(ga.Classify(), 0.1, 0.01, rewards=rewards, tolerance=0.02)
    pulls_per_arm = ga.most_pulls(problem, 5) / 5

    def compute_min_log_e_value(n):
        return min(compute_mixture_log_e_value(problem, side, n, 0.1 * n) for side in (1, -1))

    log_critical_value = math.log(5 / 0.01)
    assert compute_min_log_e_value(pulls_per_arm) >= log_critical_value
    assert compute_min_log_e_value(0.7 * pulls_per_arm) < log_critical_value


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("means", [[0.449] * 6, [0.551, 0.551, 0.5, 0.449], [0.5] * 3])
@pytest.mark.slow
def test_scout_terminates_with_bounded_error_rate_near_tolerance_band(question, means):
    problem = ga.Problem(question, 0.5, 0.3, rewards=ga.Bernoulli(), tolerance=0.05)
    trials = ga.simulate(problem, means, trials=300, max_pulls=int(ga.most_pulls(problem, len(means))))
    assert "undecided" not in set(trials.answer)
    assert binomtest(int((~trials.correct).sum()), 300, 0.3, alternative="greater").pvalue > 0.01
    assert trials.correct.all() or means != [0.5] * 3
    assert trials.pulls.mean() > ga.lower_bound(problem, means) > 0


CLASSIFY_PROBLEM = ga.Problem(ga.Classify(), 0.5, rewards=ga.Gaussian(0.5), tolerance=0.1)


@pytest.mark.parametrize(
    ("name", "stopping"),
    [
        (name, stopping)
        for name, algorithm in load_proven_algorithms().items()
        for stopping in algorithm.resolve_options(CLASSIFY_PROBLEM)
    ],
)
@pytest.mark.slow
def test_every_algorithm_terminates_with_tolerance(name, stopping):
    trials = ga.simulate(CLASSIFY_PROBLEM, [0.5, 0.5, 1.0, 0.0], name, 20, stopping=stopping, max_pulls=10**5)
    assert trials.correct.all()


@pytest.mark.parametrize("name", ["apgai", "d_tracking"])
@pytest.mark.slow
def test_greedy_sampler_terminates_on_arm_inside_tolerance_band(name):
    problem = ga.Problem(ga.FindOne(), 0, rewards=ga.Gaussian(1), tolerance=0.2)
    trials = ga.simulate(problem, [0.02] + [-1] * 19, f"{name}[stopping=evalue]", 100, max_pulls=10**5)
    assert (trials.answer == "undecided").mean() < 0.03


@pytest.mark.slow
def test_simulate_rejects_stopping_rule_without_tolerance_support():
    problem = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1), tolerance=0.2)
    assert ga.simulate(problem, [0.5], "tas", 5, max_pulls=10**4).correct.all()
    with pytest.raises(InvalidArgumentError, match="and a tolerance must be evalue or radius, got 'glr'"):
        ga.simulate(problem, [0.5], "tas", stopping="glr")
    with pytest.raises(InvalidArgumentError, match="not find_one with gaussian rewards and a tolerance"):
        ga.simulate(problem, [0.5], "li2025/see")


def test_lower_bound_uses_far_edge_of_tolerance_band():
    problem = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1), tolerance=0.1)
    assert ga.lower_bound(problem, [0.8]) == pytest.approx(2 / 0.4**2 * 0.9 * math.log(19))
    assert ga.lower_bound(problem, [0.5]) == pytest.approx(2 / 0.1**2 * math.log(1 / (4 * 0.05 * 0.95)) / 2)
    assert ga.most_pulls(ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1)), 3) == math.inf


@pytest.mark.parametrize(
    ("tolerance", "message"),
    [
        (-0.1, "at least 0"),
        (0.04, "threshold±tolerance must lie"),
        (1e-9, "must be 0 or at least 5e-07 .* got 1e-09"),
        (1e-30, "must be 0 or at least 5e-07 .* got 1e-30"),
        ("1%", "finite number"),
    ],
)
def test_problem_rejects_invalid_tolerance(tolerance, message):
    with pytest.raises(InvalidArgumentError, match=message):
        ga.Problem(ga.FindOne(), 0.04, rewards=ga.Bernoulli(), tolerance=tolerance)
