"""SEE: Algorithms 2 to 5 of Li and Cheung."""

import itertools
import math

import numpy as np

C = 1.01


def _compute_radius(trial, N, delta):
    """Return U(N, δ) of equation (2)."""
    if N == 0:
        return math.inf
    j = max(math.ceil(math.log2(N)), 1)
    return trial.sigma * math.sqrt(2 * 2**j * math.log(2 * j**2 / delta)) / N


def _compute_mean(rewards):
    return sum(rewards) / max(len(rewards), 1)


def _run_exploration(trial, delta, history, Q, max_pulls):
    """Run Algorithms 3 and 5."""

    def compute_bound(arm, radius_factor):
        return _compute_mean(history[arm]) + radius_factor * _compute_radius(
            trial, len(history[arm]), delta / trial.K
        )

    upper_bounds = np.array([compute_bound(arm, 1) for arm in range(trial.K)])
    while True:
        arm = int(upper_bounds.argmax())
        if arm in Q:
            history[arm].append(Q.pop(arm))
        else:
            yield arm
            history[arm].append(trial.last_reward)
        upper_bounds[arm] = compute_bound(arm, 1)
        if sum(map(len, history)) + len(Q) >= max_pulls:
            return "not complete"
        if upper_bounds.max() <= trial.threshold:
            return None
        if compute_bound(arm, -C) > trial.threshold:
            Q[arm] = history[arm].pop()
            return arm


def _run_exploitation(trial, arm, rewards, max_pulls, alpha):
    """Run Algorithm 4."""
    while len(rewards) <= max_pulls:
        yield arm
        rewards.append(trial.last_reward)
        radius = _compute_radius(trial, len(rewards), trial.delta / (trial.K * alpha))
        if _compute_mean(rewards) - radius > trial.threshold:
            return True
    return False


def sample_see(trial, beta_scale):
    """Run Algorithm 2, with β_k = `beta_scale` · 2^k."""
    K, Q = trial.K, {}
    explore_history, exploit_history = [[] for _ in range(K)], [[] for _ in range(K)]
    for k in itertools.count(1):
        delta, alpha, beta = 3.0**-k, 5.0**k, beta_scale * 2.0**k
        max_pulls = 1000 * (C + 1) ** 2 * K * beta * math.log(4 * K / delta)
        arm = yield from _run_exploration(trial, delta, explore_history, Q, max_pulls)
        if isinstance(arm, int):
            max_pulls = 1000 * beta * math.log(4 * alpha * K / trial.delta)
            if (yield from _run_exploitation(trial, arm, exploit_history[arm], max_pulls, alpha)):
                trial.answer, trial.identified_arm = "positive", arm
                return
        elif arm is None and delta < trial.delta / 3:
            trial.answer = "negative"
            return
