import math
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import rel_entr

import goodarms as ga
from goodarms import theory
from goodarms.methods.data_structures.allocation import compute_optimal_weights


def generate_instance(seed):
    rng = np.random.default_rng(seed)
    K, is_gaussian, threshold = rng.integers(1, 10), seed % 3 == 0, rng.uniform(0.2, 0.8)
    rewards, means = ga.Gaussian(0.7) if is_gaussian else ga.Bernoulli(), rng.random(K)
    problem = ga.Problem(ga.AtLeast(rng.integers(1, K + 1)), threshold, rewards=rewards)
    if is_gaussian:
        return problem, means, (means - threshold) ** 2 / (2 * 0.7**2)
    return problem, means, rel_entr(means, threshold) + rel_entr(1 - means, 1 - threshold)


def create_constraints(problem, means, divergences):
    """Return equation (2): a row per minimal set of arms that changes the answer by crossing ξ."""
    is_good, L = means >= problem.threshold, problem.question.L
    is_candidate, size = (
        (is_good, is_good.sum() - L + 1) if is_good.sum() >= L else (~is_good, L - is_good.sum())
    )
    subsets = combinations(np.flatnonzero(is_candidate), size)
    return np.array([divergences * np.isin(np.arange(len(means)), arms) for arms in subsets])


@pytest.mark.parametrize("seed", range(60))
def test_allocation_solves_linear_program(seed):
    problem, means, divergences = generate_instance(seed)
    rows, allocation = create_constraints(problem, means, divergences), theory.allocation(problem, means)
    solution = linprog(np.ones(len(means)), A_ub=-rows, b_ub=-np.ones(len(rows)))
    assert allocation.complexity == pytest.approx(solution.fun, rel=1e-7)
    assert allocation.pulls == pytest.approx(solution.x, rel=1e-6, abs=1e-7)
    assert allocation.arms_used == (solution.x > 1e-7).sum()


def test_generated_instances_cover_both_answers_and_support_sizes():
    cases = set()
    for problem, means, _ in map(generate_instance, range(60)):
        is_positive = (means >= problem.threshold).sum() >= problem.question.L
        required_count = problem.question.L if is_positive else len(means) - problem.question.L + 1
        cases.add((is_positive, theory.allocation(problem, means).arms_used > required_count))
    assert len(cases) == 4


def test_optimal_weights_match_allocation():
    for problem, means, divergences in map(generate_instance, range(500)):
        weights, allocation = np.zeros(len(means)), theory.allocation(problem, means)
        total = compute_optimal_weights(
            np.sign(means - problem.threshold) / divergences, problem.question.L, weights
        )
        assert weights / total == pytest.approx(allocation.pulls / allocation.complexity, abs=1e-8)


def test_allocation_matches_worked_example():
    # The costs are 2, 2, 2 and 50, so Q_2 = 4, Q_3 = 3 and Q_4 = 56/3.
    allocation = theory.allocation(ga.Problem(ga.AtLeast(2), 0, rewards=ga.Gaussian(1)), [1, -1, 1, 0.2, 1])
    assert (allocation.pulls.tolist(), allocation.arms_used, allocation.complexity) == (
        [1, 0, 1, 0, 1],
        3,
        3,
    )


def test_allocation_is_mirrored_for_good_below():
    means = np.array([0.05, 0.1, 0.12, 0.6])
    below = theory.allocation(ga.Problem(ga.AtLeast(2), 0.3, rewards=ga.Bernoulli(), good="below"), means)
    above = theory.allocation(ga.Problem(ga.AtLeast(2), 0.7, rewards=ga.Bernoulli()), 1 - means)
    assert below.pulls == pytest.approx(above.pulls)


@pytest.mark.parametrize(
    ("rewards", "threshold", "means"),
    [(ga.Gaussian(2), 1, [0, 3, -3, 2.5]), (ga.Bounded(-3, 5), 1, [-1, 5, -3, 4])],
)
def test_hardness_matches_worked_example(rewards, threshold, means):
    # In units of σ the gaps are 1, 3/4, −1/2 and `lowest_gap`.
    lowest_gap = (min(means) - threshold) / (2 if rewards.name == "gaussian" else 4)
    terms = theory.hardness(ga.Problem(ga.FindOne(), threshold, rewards=rewards), means)
    assert terms._asdict() == pytest.approx(
        {
            "H": 2,
            "H0": 2 + 32 / 9,
            "H1": 32 + 8 / 9 + 2 / (1 - lowest_gap) ** 2,
            "H1_neg": 2 + 32 / 9 + 8 + 2 / lowest_gap**2,
            "H1_low": 8 / 9 + 2 / (1 - lowest_gap) ** 2,
            "H1_pos": 2 + 32 / 9 + 8 / 9 + 2 / (1 - lowest_gap) ** 2,
            "H1_BAI": 2 + 32 + 8 / 9 + 2 / (1 - lowest_gap) ** 2,
        }
    )


def test_hardness_terms_with_zero_gap_are_infinite():
    terms = theory.hardness(ga.Problem(ga.FindOne(), 0, rewards=ga.Gaussian(1)), [1, 1, 0])
    assert {name for name, value in terms._asdict().items() if value == math.inf} == {
        "H0",
        "H1",
        "H1_neg",
        "H1_BAI",
    }


@pytest.mark.parametrize(
    ("means", "complexity"),
    [([1, 0.5, -1], 2), ([-1, -0.5], 2 + 8), ([1, 0], 2), ([0, -1], math.inf)],
)
def test_lower_bound_matches_find_one_complexity(means, complexity):
    problem = ga.Problem(ga.FindOne(), 0, 0.1, rewards=ga.Gaussian(1))
    assert ga.lower_bound(problem, means) == pytest.approx(complexity * 0.8 * math.log(9))


def test_lower_bound_is_zero_for_delta_above_one_half():
    assert ga.lower_bound(ga.Problem(ga.FindOne(), 0, 0.7, rewards=ga.Gaussian(1)), [0, -1]) == 0
