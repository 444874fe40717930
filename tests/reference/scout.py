"""Scout for the identification questions, as in docs/scout.md. Rewards have σ = 1 or lie in [0, 1]."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit, logsumexp

import goodarms as ga
from goodarms.inference.gap_grid import GAPS, LOG_WEIGHTS


def compute_mixture_log_e_value(problem, side, pull_count, reward_sum):
    """Return the log of the mixture of likelihood ratios, parameterized by the alternatives' means."""
    null_mean = problem.threshold - side * problem.tolerance
    if isinstance(problem.rewards, ga.Gaussian):
        means = null_mean + side * GAPS
        return logsumexp(
            LOG_WEIGHTS + (means - null_mean) * reward_sum - pull_count * (means**2 - null_mean**2) / 2
        )
    odds = null_mean / (1 - null_mean) * np.exp(side * 2 * GAPS)
    success_term, failure_term = np.log(odds / (1 + odds) / null_mean), -np.log((1 + odds) * (1 - null_mean))
    return logsumexp(LOG_WEIGHTS + reward_sum * success_term + (pull_count - reward_sum) * failure_term)


def _compute_null_variance(problem):
    return 1 if isinstance(problem.rewards, ga.Gaussian) else problem.threshold * (1 - problem.threshold)


def _compute_optimism(problem):
    return max(3, np.log(1 / problem.delta) ** 0.5)


def _compute_sampling_index(problem, side, pull_count, reward_sum):
    sigma = 1 if isinstance(problem.rewards, ga.Gaussian) else 0.5
    centered_sum = side * (reward_sum - pull_count * (problem.threshold - side * problem.tolerance)) / sigma
    precision = pull_count * _compute_null_variance(problem) / sigma**2 + 20
    a = _compute_optimism(problem)

    def compute_loss(log_gap):
        return precision * np.exp(2 * log_gap) / 2 - np.exp(log_gap) * centered_sum - a * log_gap

    return -minimize_scalar(compute_loss, bounds=(-12, 4), options={"xatol": 1e-9}).fun


class ReferenceScout:
    def __init__(self, problem, K):
        self.problem, self.K, self.is_classify = problem, K, problem.question == ga.Classify()
        m, delta = problem.question.L, problem.delta
        A = K / delta if self.is_classify else max(K, (K - m) / 0.75) / delta
        self.log_critical_values = np.log([A, A if self.is_classify else m / (delta - (K - m) / A)])
        self.counts, self.sums, self.labels = np.zeros(K, int), np.zeros(K), np.zeros(K, int)
        self.indices = {side: np.full(K, _compute_sampling_index(problem, side, 0, 0)) for side in (1, -1)}

    def select_arm(self):
        problem, m = self.problem, self.problem.question.L
        z = (self.sums - self.counts * problem.threshold) / np.sqrt(
            _compute_null_variance(problem) * (self.counts + 4)
        )
        if m > 1 and expit(1.7 * z).sum() < m - 0.5:
            cyclic_arm = self.counts.sum() % self.K
            if self.labels[cyclic_arm] == 0 and self.counts[cyclic_arm] + 1 <= self.counts.mean() / 16:
                return cyclic_arm
            scores = np.where(self.labels == 0, self.indices[-1], -np.inf)
        else:
            is_final = self.is_classify or problem.tolerance > 0
            penalty = np.inf if is_final else _compute_optimism(problem) / 2 * self.log_critical_values[1]
            scores = self.indices[1] - np.choose(self.labels + 1, [penalty, 0, np.inf])
        return np.flatnonzero(scores > scores.max() - 1e-9)[0]

    def record_reward(self, arm, reward):
        self.counts[arm] += 1
        self.sums[arm] += reward
        pull_count, reward_sum = self.counts[arm], self.sums[arm]
        is_good, is_bad = (
            compute_mixture_log_e_value(self.problem, side, pull_count, reward_sum) >= critical_value
            for side, critical_value in zip((1, -1), self.log_critical_values, strict=True)
        )
        is_good = is_good and not (is_bad and reward_sum < pull_count * self.problem.threshold)
        self.labels[arm] = 1 if is_good else -int(is_bad)
        for side in (1, -1):
            self.indices[side][arm] = _compute_sampling_index(self.problem, side, pull_count, reward_sum)

    def compute_answer(self):
        good_count, bad_count, m = (
            (self.labels == 1).sum(),
            (self.labels == -1).sum(),
            self.problem.question.L,
        )
        if bad_count > self.K - m:
            return "negative"
        is_positive = good_count + bad_count == self.K if self.is_classify else good_count >= m
        return "positive" if is_positive else "undecided"
