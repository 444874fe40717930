"""The memoized rejection boundary, against direct evaluation of the e-value."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import goodarms as ga
from goodarms.engine.state import create_run, get_hypothesis
from goodarms.inference.boundary import create_boundary, is_crossed
from goodarms.inference.e_processes.t_test import TTestEProcess
from goodarms.inference.mixture import ABOVE, BELOW, compute_log_e_value, compute_test_statistic
from goodarms.inference.summary import ArmSummary

seeded = settings(derandomize=True, deadline=None, max_examples=40)
EMPTY_STATE = np.zeros(0)


def create_test_boundary(threshold, rewards, side, log_critical_value):
    run = create_run(ga.Problem(ga.FindOne(), threshold, rewards=rewards), 1)
    return create_boundary(run.workspace, get_hypothesis(run, side), log_critical_value)


@pytest.mark.slow
@pytest.mark.parametrize("delta", [0.3, 0.05])
def test_boundary_exact_crossing_probability_is_at_most_delta(delta):
    xi, max_pulls = 0.3, 300
    boundary = create_test_boundary(xi, ga.Bernoulli(), ABOVE, -np.log(delta))
    survival_pmf = np.ones(1)
    for n in range(1, max_pulls + 1):
        survival_pmf = np.convolve(survival_pmf, binom.pmf([0, 1], 1, xi))
        survival_pmf[[is_crossed(boundary, ArmSummary(0, n, s, s, EMPTY_STATE)) for s in range(n + 1)]] = 0
    assert delta / 4 < 1 - survival_pmf.sum() <= delta


@pytest.mark.slow
@pytest.mark.parametrize("rewards", [ga.Gaussian(1), ga.Bounded(0, 1)])
@seeded
@given(st.integers(1, 10**9), st.floats(0.01, 200), st.floats(0.9, 1.2), st.sampled_from([ABOVE, BELOW]))
def test_boundary_matches_direct_evaluation(rewards, n, log_critical_value, scale, side):
    boundary = create_test_boundary(0.3, rewards, side, log_critical_value)
    centered_sum = side * rewards.standard_sigma * np.sqrt(2 * n * (log_critical_value + 2)) * scale
    reward_sum = centered_sum + n * boundary.hypothesis.null_mean
    summary = ArmSummary(0, n, reward_sum, reward_sum, EMPTY_STATE)
    expected = compute_log_e_value(boundary.mixture, summary, centered_sum) >= log_critical_value
    assert [is_crossed(boundary, summary) for _ in range(2)] == [expected] * 2  # before and after memoization


@pytest.mark.slow
@seeded
@given(st.integers(1, 300), st.floats(0.1, 30), st.integers(0, 10**6))
def test_t_test_boundary_matches_direct_evaluation(n, log_critical_value, seed):
    boundary = create_test_boundary(0, ga.Gaussian(), ABOVE, log_critical_value)
    rewards = np.random.default_rng(seed).normal(np.sqrt(np.expm1(2 * (log_critical_value + 2) / n)), 1, n)
    state = np.zeros(TTestEProcess.state_size)
    for reward in rewards:
        TTestEProcess.update_state(state, 1.0, reward, 0.0, 0.0)
    summary = ArmSummary(0, n, rewards.sum(), rewards.sum(), state)
    statistic = compute_test_statistic(boundary.hypothesis, summary)
    expected = compute_log_e_value(boundary.mixture, summary, statistic) >= log_critical_value
    assert [is_crossed(boundary, summary) for _ in range(2)] == [expected] * 2
