"""Direct implementations of the formulas that several rules share."""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import lambertw


def compute_tabata_beta(trial):
    return math.log(math.log(trial.t + 1) / trial.delta)


def compute_lambert_w(x):
    """Return −W₋₁(−e^−x)."""
    return -lambertw(-math.exp(-x), -1).real


def compute_kaufmann_koolen_c(x):
    y, u = (compute_lambert_w(1 + x) + math.log(math.pi**2 / 6)) / 2, 1 / math.log(1.5)
    if y >= u - math.log(u):
        return 2 * math.exp(1 / compute_lambert_w(y)) * compute_lambert_w(y)
    return 2 * 1.5 * (y - math.log(math.log(1.5)))


def compute_kano_radius(trial, counts):
    return trial.sigma * np.sqrt(2 * np.log(4 * trial.K * counts**2 / trial.delta) / counts)


def compute_lil_radius(trial, N, offset):
    def compute_log_ratio(y):
        return math.log(math.log(y)) / math.log(y)

    bound = offset + min(compute_log_ratio(trial.K + 1), compute_log_ratio(max(1 / trial.delta, math.e)))
    epsilon = brentq(lambda e: (1 + math.sqrt(e)) ** 2 * (1 + e) - bound, 0, 1, xtol=1e-15)
    omega = trial.delta / ((2 + epsilon) / epsilon * math.log(1 + epsilon) ** -(1 + epsilon) * trial.K)
    radicand = 2 * (1 + epsilon) / N * math.log(math.log((1 + epsilon) * N) / omega)
    return trial.sigma * (1 + math.sqrt(epsilon)) * math.sqrt(radicand)


def compute_confidence_bounds(trial, beta):
    """Return both endpoints of {x : N·d(mean, x) ≤ β} for each Bernoulli arm, by bisection."""
    inside, outside = np.tile(trial.means, (2, 1)), np.outer([0.0, 1.0], np.ones(trial.K))
    # Bisect to full precision: at δ = 1e-16 many bounds round to 0 or 1, and tie-breaking then selects the arm.
    for _ in range(64):
        midpoint = (inside + outside) / 2
        is_inside = trial.counts * trial.compute_divergence(trial.means, midpoint) <= beta
        inside, outside = np.where(is_inside, midpoint, inside), np.where(is_inside, outside, midpoint)
    return outside


def compute_allocation(trial, means):
    """Return S of Tabata et al.'s Theorem 1 at `means`, up to a constant factor."""
    required_count, side = trial.L, 1
    if (means >= trial.threshold).sum() < required_count:
        required_count, side = trial.K - required_count + 1, -1
    order = np.argsort(side * means, kind="stable")[::-1]  # ties go to the highest arm
    order = order[side * means[order] >= side * trial.threshold]
    divergences, weights = trial.compute_divergence(means[order], trial.threshold), np.zeros(trial.K)
    if (divergences[:required_count] == 0).any():
        weights[order[:required_count]] = divergences[:required_count] == 0
        return weights
    costs = 1 / divergences[divergences > 0]
    Q = np.cumsum(costs)[required_count - 1 :] / np.arange(1, len(costs) - required_count + 2)
    # Remark 3 adds an arm only if that strictly decreases Q, so differences at rounding level are ties.
    support_size = required_count + np.flatnonzero(Q.min() * (1 + 1e-13) >= Q)[0]
    weights[order[:support_size]] = costs[:support_size]
    return weights


def project_weights(weights, epsilon):
    """Return max(`epsilon`, `weights` − λ), with λ such that the result sums to 1."""
    is_free = np.ones(len(weights), bool)
    while True:
        shift = (weights[is_free].sum() + epsilon * (~is_free).sum() - 1) / is_free.sum()
        if not (is_clamped := is_free & (weights - shift < epsilon)).any():
            return np.where(is_free, weights - shift, epsilon)
        is_free &= ~is_clamped
