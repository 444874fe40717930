"""The betting e-process of `Bounded`, against a reference product and against its guarantee."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference.e_values import compute_betting_log_e_value
from scipy.stats import binomtest

import goodarms as ga
from goodarms.exceptions import DataError

pytestmark = pytest.mark.slow

seeded = settings(derandomize=True, deadline=None, max_examples=40)
samples = st.lists(st.floats(0, 1).map(lambda x: round(x, 6)), min_size=2, max_size=30)
null_means = st.floats(0.01, 0.99)
E_VALUE_COLUMNS = "evidence_good", "evidence_bad"
STANDARD_SAMPLE = np.linspace(-1.7, 1.7, 41)


def create_problem(threshold, question=None, **options):
    return ga.Problem(question or ga.FindOne(), threshold, rewards=ga.Bounded(0, 1), **options)


def compute_arm_row(threshold, rewards=(), **totals):
    """Return the table row of a single arm with these `rewards`, or with these `totals`."""
    study = ga.Study(create_problem(threshold), ["a"])
    study.add_totals(**totals) if totals else study.add_results({"a": rewards})
    return study.table().iloc[0]


@seeded
@given(samples, null_means)
def test_e_value_matches_reference_product(rewards, null_mean):
    row = compute_arm_row(null_mean, rewards)
    expected = [compute_betting_log_e_value(rewards, null_mean, side) for side in (1, -1)]
    assert [row.evidence_good, row.evidence_bad] == pytest.approx(expected, abs=1e-8)


@seeded
@given(samples, null_means, st.floats(0, 1), st.floats(0, 1))
def test_e_process_is_martingale_under_any_two_point_null(rewards, null_mean, low, high):
    low, high = low * null_mean * 0.99, 1 - high * (1 - null_mean) * 0.99
    p_high = (null_mean - low) / (high - low)
    current, after_low, after_high = (
        compute_arm_row(null_mean, rewards + new) for new in ([], [low], [high])
    )
    for column in E_VALUE_COLUMNS:
        low_ratio, high_ratio = (np.exp(row[column] - current[column]) for row in (after_low, after_high))
        assert (1 - p_high) * low_ratio + p_high * high_ratio == pytest.approx(1)


@seeded
@given(samples, null_means)
def test_e_value_increases_from_sum_to_sd_to_individual_rewards(rewards, null_mean):
    totals = {"counts": [len(rewards)], "sums": [sum(rewards)]}
    from_sum = compute_arm_row(null_mean, **totals)
    from_sd = compute_arm_row(null_mean, **totals, sds=[np.std(rewards, ddof=1)])
    from_rewards = compute_arm_row(null_mean, rewards)
    for column in E_VALUE_COLUMNS:
        assert from_sum[column] - 1e-7 <= from_sd[column] <= from_rewards[column] + 1e-7


def test_sd_narrows_interval():
    without_sd, with_sd = (compute_arm_row(0.5, counts=[200], sums=[110], sds=sds) for sds in (None, [0.05]))
    assert with_sd.high - with_sd.low < (without_sd.high - without_sd.low) / 3


def test_add_totals_rejects_impossible_sd():
    with pytest.raises(DataError, match="cannot have an sd of"):
        compute_arm_row(0.5, counts=[200], sums=[110], sds=[0.8])


def test_interval_ends_where_reference_product_reaches_critical_value():
    rewards = np.random.default_rng(0).beta(20, 30, 60)
    row = compute_arm_row(0.5, rewards)
    log_e_values = [compute_betting_log_e_value(rewards, *end) for end in ((row.low, 1), (row.high, -1))]
    assert log_e_values == pytest.approx([np.log(2 / 0.05)] * 2, abs=0.01)


@pytest.mark.parametrize("question", [ga.FindOne(), ga.AtLeast(1), ga.Find(2), ga.Classify()])
def test_low_variance_reduces_pulls_but_not_below_lower_bound(question):
    problem, means = create_problem(0.5, question), [0.42, 0.46, 0.55, 0.58]
    low_variance_arms = [mean + 0.04 * STANDARD_SAMPLE for mean in means]
    trials, bernoulli_trials = (ga.simulate(problem, arms, trials=100) for arms in (low_variance_arms, means))
    assert trials.correct.all()
    assert (
        ga.lower_bound(problem, low_variance_arms) < trials.pulls.mean() < bernoulli_trials.pulls.mean() / 5
    )


@pytest.mark.parametrize("question", [ga.FindOne(), ga.AtLeast(1)])
def test_error_rate_is_at_most_delta_with_rare_large_value(question):
    observations = [0.0913] * 99 + [1]
    trials = ga.simulate(
        create_problem(0.1, question, delta=0.3), [observations], trials=1000, max_pulls=1500
    )
    error_count = int((trials.answer == "negative").sum())
    assert error_count > 50 and binomtest(error_count, 1000, 0.3, alternative="greater").pvalue > 1e-4


@pytest.mark.parametrize("question", [ga.FindOne(), ga.AtLeast(2), ga.Classify()])
def test_tolerance_bounds_pulls(question):
    problem = create_problem(0.5, question, tolerance=0.1)
    trials = ga.simulate(problem, [[0, 1], [0, 1, 0.5], [0.5]], trials=200)
    assert trials.correct.all() and trials.pulls.max() <= ga.most_pulls(problem, 3)
