"""Run a compiled kernel and a reference implementation on the same rewards, and compare them."""

from typing import NamedTuple

import numpy as np
from scipy import stats

import goodarms as ga
from goodarms.engine.instance import create_instance
from goodarms.engine.sources import IN_ORDER
from goodarms.engine.trials import TrialRunner, load_kernel
from goodarms.methods.registry import resolve_algorithm
from goodarms.questions.decision_rule import ANSWERS
from reference.randomized_samplers import States
from reference.trial import Trial

# The probability that one statistical test fails on correct code after its random stream changes.
SIGNIFICANCE_LEVEL = 1e-5


def is_gaussian(problem):
    return isinstance(problem.rewards, ga.Gaussian)


class Case(NamedTuple):
    problem: ga.Problem
    means: list[float]
    max_pulls: int = 3000

    def draw_rewards(self, seed):
        """Return `max_pulls` rewards for each arm: normal with unit variance, or Bernoulli."""
        rng, means = np.random.default_rng(seed), np.array(self.means)[:, None]
        shape = len(means), self.max_pulls
        if is_gaussian(self.problem):
            return means + rng.standard_normal(shape)
        return 1.0 * (rng.random(shape) < means)


class Outcome(NamedTuple):
    pulled_arms: list[int]
    answer: str
    identified_arm: int | None


def create_at_least_case(L, means, delta=0.01, threshold=0.5, rewards=None, **limits):
    problem = ga.Problem(ga.AtLeast(L), threshold, delta, rewards=rewards or ga.Bernoulli())
    return Case(problem, means, **limits)


def create_find_one_case(means, delta=0.01, threshold=0.5, rewards=None, **limits):
    problem = ga.Problem(ga.FindOne(), threshold, delta, rewards=rewards or ga.Gaussian(1))
    return Case(problem, means, **limits)


def run_kernel_trials(name, case, rewards, trials=range(1), stopping=None, seed=0, params=None):
    """Yield an Outcome per trial. All trials get the same `rewards`, so only the rule's random stream differs."""
    algorithm = resolve_algorithm(name, case.problem, stopping, params)
    runner = TrialRunner(
        case.problem, create_instance(case.problem, rewards), algorithm, seed, False, case.max_pulls
    )
    runner.source = runner.source._replace(distribution=IN_ORDER)
    kernel, trace = load_kernel(algorithm), np.zeros((case.max_pulls, 2))
    for trial in trials:
        (pull_count,), (answer,), (identified_arms,), *_ = runner.run_batch(
            kernel, range(trial, trial + 1), trace
        )
        yield Outcome(
            trace[:pull_count, 0].astype(int).tolist(),
            ANSWERS[answer],
            next((arm for arm in identified_arms if arm >= 0), None),
        )


def create_reference_trial(case, rewards, kernel_arms=()):
    problem = case.problem
    return Trial(
        rewards, problem.question.L, problem.threshold, problem.delta, is_gaussian(problem), list(kernel_arms)
    )


def _assert_same_outcome(case, outcome, trial):
    pairs = enumerate(zip(outcome.pulled_arms, trial.pulled_arms, strict=False))
    differences = [(pull, actual, expected) for pull, (actual, expected) in pairs if actual != expected]
    assert not differences, f"first difference (pull, kernel arm, reference arm): {differences[0]}"
    assert (len(outcome.pulled_arms), outcome.answer) == (trial.n, trial.answer), (
        "stopping times or answers differ"
    )
    assert outcome.identified_arm == (trial.identified_arm if case.problem.question == ga.FindOne() else None)


def assert_same_arms(name, sampler, stopping_rule, case, seeds=range(2), stopping=None):
    """Assert equal pulls, stopping time and answer for each seed. Return the reference trials."""
    trials = []
    for seed in seeds:
        rewards = case.draw_rewards(seed)
        (outcome,) = run_kernel_trials(name, case, rewards, stopping=stopping)
        trial = create_reference_trial(case, rewards, outcome.pulled_arms)
        trials.append(trial.run_rules(sampler, stopping_rule, case.max_pulls))
        _assert_same_outcome(case, outcome, trial)
    near_tie_count, pull_count = (
        sum(trial.near_tie_count for trial in trials),
        sum(trial.n for trial in trials),
    )
    assert near_tie_count <= 2 + 0.02 * pull_count, f"{near_tie_count} of {pull_count} pulls were near ties"
    return trials


def assert_same_stopping_time(name, stopping_rule, case, seed=0, stopping=None):
    """Replay the kernel's pulls under `stopping_rule`. Return the trial and its state before each pull."""
    rewards, states = case.draw_rewards(seed), []
    (outcome,) = run_kernel_trials(name, case, rewards, [seed], stopping)

    def replay_pulls(trial):
        for arm in outcome.pulled_arms:
            assert trial.active[arm]
            states.append((trial.counts.copy(), trial.sums.copy(), trial.active.copy(), trial.good_count))
            yield arm

    trial = create_reference_trial(case, rewards).run_rules(replay_pulls, stopping_rule, case.max_pulls)
    _assert_same_outcome(case, outcome, trial)
    return trial, States(*map(np.array, zip(*states, strict=True)))


def compute_paired_p_value(first_labels, second_labels):
    """Return the Stuart–Maxwell p-value that two labels, drawn independently per state, are identically distributed."""
    one_hot = np.eye(max(first_labels.max(), second_labels.max()) + 1)
    differences = one_hot[first_labels] - one_hot[second_labels]
    total, covariance = differences.sum(axis=0), differences.T @ differences
    degrees_of_freedom = np.linalg.matrix_rank(covariance)
    assert degrees_of_freedom > 0, "the labels are equal in every state, so the test has no power"
    return stats.chi2.sf(total @ np.linalg.pinv(covariance, 1e-10) @ total, degrees_of_freedom)


def compute_trace_p_value(
    name, draw_arms, stopping_rule, case, min_pulls, has_opening_round=True, stopping=None
):
    """Test the kernel's arms against those of `draw_arms`, in at least `min_pulls` states that the kernel visits."""
    start, batches, kernel_arms = len(case.means) * has_opening_round, [], []
    while len(kernel_arms) < min_pulls:
        trial, states = assert_same_stopping_time(name, stopping_rule, case, len(batches), stopping)
        assert trial.pulled_arms[:start] == list(range(start))
        batches.append([column[start:] for column in states])
        kernel_arms += trial.pulled_arms[start:]
    states = States(*map(np.concatenate, zip(*batches, strict=True)))
    samples = np.array(kernel_arms), draw_arms(trial, states, np.random.default_rng(0))
    rows = np.arange(len(kernel_arms))
    # Arm indices are not comparable across states, but ranks by mean or by pull count are.
    p_values = []
    for feature in states.sums / np.maximum(states.counts, 1), states.counts:
        ranks = (-feature).argsort(axis=1, kind="stable").argsort(axis=1)
        labels = ranks if trial.K <= 12 else np.log2(1 + ranks).astype(int)
        p_values.append(compute_paired_p_value(*(labels[rows, arms] for arms in samples)))
    return min(1.0, len(p_values) * min(p_values))
