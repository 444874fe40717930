"""Scout and the `evalue` stopping rule on AtLeast, against reference implementations of docs/scout-at-least.md."""

from itertools import product

import numpy as np
import pytest
from reference.comparison import Case, is_gaussian, run_kernel_trials
from scipy.optimize import brentq
from scipy.special import gammaln, logsumexp, rel_entr
from scipy.stats import binomtest

import goodarms as ga
from goodarms.engine.state import create_run
from goodarms.inference import pooling
from goodarms.inference.gap_grid import GAPS
from goodarms.inference.pooling import compute_log_pooled_e_value
from goodarms.inference.summary import ArmSummary
from goodarms.methods.sampling import scout_at_least as scout
from goodarms.methods.stopping.evalue_pooled import (
    create_pooled_tests,
    decide_by_pooling,
    update_pooled_tests,
)
from goodarms.questions.decision_rule import NEGATIVE, POSITIVE, UNDECIDED


def create_at_least_problem(L, xi=0.5, delta=0.05, rewards=None):
    return ga.Problem(ga.AtLeast(L), xi, delta, rewards=rewards or ga.Bernoulli())


def compute_reference_log_statistic(problem, side, counts, sums):
    """Return the pooled log statistic, from the alternatives' means and a full sort."""
    xi, L, n, s = problem.threshold, problem.question.L, counts[:, None], sums[:, None]
    if is_gaussian(problem):
        means = xi + side * GAPS
        log_ratios = (means - xi) * s - n * (means**2 - xi**2) / 2
    else:
        odds = xi / (1 - xi) * np.exp(side * 2 * GAPS)
        log_ratios = s * np.log(odds / (1 + odds) / xi) - (n - s) * np.log((1 + odds) * (1 - xi))
    R = len(counts) - L + 1 if side > 0 else L
    e_values = np.exp(np.minimum(log_ratios, pooling.MAX_EXPONENT)) @ pooling.PRIORS.T
    fractions = pooling.MAX_SHARE * R**-pooling.SHARE_POWERS
    log_products = np.log(1 - fractions + fractions * np.sort(e_values, axis=0)[:R, :, None]).sum(axis=0)
    return logsumexp(log_products, b=pooling.BAND_WEIGHTS[:, None] / len(fractions))


def compute_reference_rate(problem, side, pull_count, reward_sum):
    """Return the KL divergence from the optimistic mean, a root of the objective's derivative, to ξ."""
    xi, a = problem.threshold, scout.OPTIMISM - scout.OPTIMISM_PER_NAT * np.log(problem.delta)
    n, s = pull_count + scout.PRIOR_PULLS, reward_sum + scout.PRIOR_PULLS * xi

    def compute_derivative(mean):
        return (s - n * mean) / (1 if is_gaussian(problem) else mean * (1 - mean)) + a / (mean - xi)

    bracket_end = xi + 99 * side if is_gaussian(problem) else 0.5 + side * (0.5 - 1e-13)
    mean = brentq(compute_derivative, xi + side * 1e-12, bracket_end, xtol=1e-15)
    return (mean - xi) ** 2 / 2 if is_gaussian(problem) else rel_entr(mean, xi) + rel_entr(1 - mean, 1 - xi)


def list_reference_arms(problem, counts, rates):
    """Return the arm that the cheapest plan pulls, or one per side if the two sides tie."""
    K, L, plans = len(counts), problem.question.L, []
    for m, side_rates in zip((L, K - L + 1), rates, strict=True):
        R, order = K - m + 1, np.argsort(-side_rates.round(12), kind="stable")
        k = np.arange(1, R + 1)
        log_binomials = gammaln(R + 1) - gammaln(k + 1) - gammaln(R - k + 1)
        h = (
            scout.OVERHEAD - np.log(problem.delta) + scout.CHOICE_PRICE * log_binomials
        ) / k + scout.ARM_PRICE
        pulls = h * np.cumsum(1 / side_rates[order])[m - 1 :]
        plan_arms = np.sort(order[: m + pulls.argmin()])
        plans.append((pulls.min(), plan_arms[(counts * side_rates)[plan_arms].round(11).argmin()]))
    return [arm for pulls, arm in plans if pulls < min(plans)[0] * (1 + 1e-9)]


def set_arm_statistics(run, stopping_state, sampler_state, arm, pull_count, min_sum, max_sum):
    summary = ArmSummary(arm, float(pull_count), min_sum, max_sum, run.states[arm])
    update_pooled_tests(run, stopping_state, summary)
    scout.update_plans(run, sampler_state, summary)


def build_states(problem, counts, min_sums, max_sums=None, order=None):
    """Return the run, the stopping state and the sampler state, after updating the arms in `order`."""
    run = create_run(problem, len(counts), np.random.default_rng(0))
    states = run, create_pooled_tests(run), scout.create_planning_state(run)
    max_sums = min_sums if max_sums is None else max_sums
    for arm in range(len(counts)) if order is None else order:
        set_arm_statistics(*states, arm, counts[arm], min_sums[arm], max_sums[arm])
    return states


def compute_log_statistics(stopping_state):
    return tuple(map(compute_log_pooled_e_value, stopping_state))


def test_pooling_mixture_weights_sum_to_one():
    assert pooling.PRIORS.min() > 0
    assert pooling.PRIORS.sum(axis=1) == pytest.approx(1, abs=1e-14)
    assert pooling.BAND_WEIGHTS.sum() == pytest.approx(1, abs=1e-14)


@pytest.mark.parametrize(("xi", "side"), list(product([0.005, 0.5, 0.9], [1, -1])))
@pytest.mark.slow
def test_pooled_statistic_is_bounded_by_supermartingale_by_enumeration(xi, side):
    # With R = K the statistic equals the product in the proof. A third arm, of any mean, can only decrease it.
    def evaluate_statistic(counts, sums):
        problem = create_at_least_problem(len(counts) - 1 if side > 0 else 2, xi)
        return np.exp(compute_log_statistics(build_states(problem, counts, sums)[1])[side < 0])

    arm_states = [(n, s) for n in range(4) for s in range(n + 1)]
    values = {(a, b): evaluate_statistic(*zip(a, b, strict=True)) for a, b in product(arm_states, arm_states)}
    null = xi / 2 if side > 0 else (1 + xi) / 2
    assert values[(0, 0), (0, 0)] == pytest.approx(1)
    for ((n, s), other), current in values.items():
        assert values[other, (n, s)] == pytest.approx(current)
        if n < 3:
            after_success, after_failure = values[(n + 1, s + 1), other], values[(n + 1, s), other]
            assert xi * after_success + (1 - xi) * after_failure == pytest.approx(current, rel=1e-10)
            assert null * after_success + (1 - null) * after_failure < current
        if n == 3:
            assert evaluate_statistic((n, other[0], 9), (s, other[1], 9 * (side > 0))) <= current * (
                1 + 1e-12
            )


@pytest.mark.parametrize("rewards", [ga.Gaussian(1), ga.Bernoulli()])
@pytest.mark.parametrize(("K", "L"), [(1, 1), (6, 1), (6, 6), (6, 3), (40, 9), (40, 35)])
@pytest.mark.slow
def test_scout_matches_reference(rewards, K, L):
    problem, rng = create_at_least_problem(L, 0.3, 1e-4, rewards), np.random.default_rng(K + L)
    means = np.resize([0.8, 0.02, 0.6, 0.9, 0.1], K)
    reward_sequences = [
        rng.normal(3 * m - 0.6, 1, 5000) if is_gaussian(problem) else rng.binomial(1, m, 5000) for m in means
    ]
    [(pulled_arms, answer_name, _)] = run_kernel_trials("scout", Case(problem, means, 5000), reward_sequences)
    answer = POSITIVE if answer_name == "positive" else NEGATIVE

    counts, sums = np.zeros(K, int), np.zeros(K)
    rates = np.array([[compute_reference_rate(problem, side, 0, 0)] * K for side in (1, -1)])
    for step, arm in enumerate(pulled_arms, start=1):
        assert arm in list_reference_arms(problem, counts, rates)
        sums[arm] += reward_sequences[arm][counts[arm]]
        counts[arm] += 1
        rates[:, arm] = [compute_reference_rate(problem, side, counts[arm], sums[arm]) for side in (1, -1)]
        significant_sides = [
            side
            for side in (1, -1)
            if compute_reference_log_statistic(problem, side, counts, sums) >= np.log(1e4)
        ]
        assert significant_sides == ([answer] if step == len(pulled_arms) else [])
    assert answer == (POSITIVE if (means > 0.3).sum() >= L else NEGATIVE)


@pytest.mark.slow
@pytest.mark.parametrize(("K", "L"), [(5, 2), (90, 20), (90, 45), (90, 80)])
def test_scout_state_is_independent_of_update_history(K, L):
    problem, rng = create_at_least_problem(L), np.random.default_rng(L)
    counts = rng.integers(0, 60, K)
    sums = rng.binomial(counts, rng.random(K)).astype(float)
    run, stopping_state, sampler_state = build_states(problem, np.full(K, 900), rng.integers(0, 2, K) * 900.0)
    for arm in rng.permutation(K):  # overwrite very different statistics, with queries between the updates
        decide_by_pooling(run, stopping_state), scout.select_from_plan(run, sampler_state)
        set_arm_statistics(run, stopping_state, sampler_state, arm, counts[arm], sums[arm], sums[arm])
    fresh_run, fresh_stopping_state, fresh_sampler_state = build_states(
        problem, counts, sums, order=rng.permutation(K)
    )

    expected_statistics = [compute_reference_log_statistic(problem, side, counts, sums) for side in (1, -1)]
    expected_answer = int(expected_statistics[0] >= np.log(20)) - int(expected_statistics[1] >= np.log(20))
    assert (
        decide_by_pooling(run, stopping_state)
        == decide_by_pooling(fresh_run, fresh_stopping_state)
        == expected_answer
    )
    assert scout.select_from_plan(run, sampler_state) == scout.select_from_plan(
        fresh_run, fresh_sampler_state
    )
    statistics = compute_log_statistics(stopping_state)
    assert statistics == compute_log_statistics(fresh_stopping_state) == pytest.approx(expected_statistics)


@pytest.mark.parametrize(
    ("min_sum", "max_sum", "answer"), [(35, 40, POSITIVE), (0, 5, NEGATIVE), (5, 35, UNDECIDED)]
)
def test_stopping_rule_uses_worst_case_sum_for_each_side(min_sum, max_sum, answer):
    run, stopping_state, _ = build_states(create_at_least_problem(2), [40] * 3, [min_sum] * 3, [max_sum] * 3)
    assert decide_by_pooling(run, stopping_state) == answer


@pytest.mark.parametrize(("L", "means"), [(1, [0.499] * 8), (3, [1, 1] + [0.499] * 6), (8, [0.5] * 8)])
@pytest.mark.slow
def test_scout_error_rate_is_at_most_delta_near_threshold(L, means):
    trials = ga.simulate(create_at_least_problem(L, delta=0.3), means, trials=400, max_pulls=1500)
    error_count = int(((trials.answer != "undecided") & ~trials.correct).sum())
    assert error_count > 0
    assert binomtest(error_count, 400, 0.3, alternative="greater").pvalue > 0.01


@pytest.mark.slow
def test_scout_is_undecided_when_deciding_arm_equals_threshold():
    trials = ga.simulate(create_at_least_problem(2, delta=1e-6), [0.9, 0.5, 0.1], trials=10, max_pulls=20_000)
    assert (trials.answer == "undecided").all()
    assert (trials.pulls == 20_000).all()


@pytest.mark.parametrize(
    ("L", "means"), [(2, [0.5] * 8 + [0.7, 0.7]), (9, [0.5] * 8 + [0.3, 0.3]), (1, [0.505])]
)
@pytest.mark.slow
def test_scout_terminates_with_redundant_threshold_arms_and_small_gaps(L, means):
    trial_count = 5 if L == 1 else 50
    trials = ga.simulate(create_at_least_problem(L, delta=1e-4), means, trials=trial_count, max_pulls=10**6)
    assert trials.correct.all()


@pytest.mark.parametrize("K", [1, 3])
def test_scout_selects_arm_when_every_rate_rounds_to_zero(K):
    run, _, sampler_state = build_states(create_at_least_problem(1), [3e15] * K, [0.0] * K, [3e15] * K)
    assert scout.select_from_plan(run, sampler_state) == 0
