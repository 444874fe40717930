"""The deterministic sampling rules, except SEE and Scout. Each yields the arms to pull."""

import itertools
import math

import numpy as np
from scipy.optimize import minimize_scalar

from reference import formulas


def sample_uniform(trial):
    yield from itertools.cycle(range(trial.K))


def _sample_by_index(trial, compute_indices, opening_rounds=1):
    for _ in range(opening_rounds):
        yield from (arm for arm in range(trial.K) if trial.active[arm])
    while True:
        yield trial.find_argmax(compute_indices())


def sample_apt(trial, inverted):
    sign = 1 if inverted else -1
    return _sample_by_index(trial, lambda: sign * np.sqrt(trial.counts) * abs(trial.means - trial.threshold))


def sample_tabata_hdoc(trial):
    return _sample_by_index(trial, lambda: trial.means + math.log(trial.t) / (2 * trial.counts))


def sample_hdoc(trial, opening_rounds=1):
    def compute_indices():
        return trial.means + trial.sigma * np.sqrt(2 * math.log(trial.t) / trial.counts)

    return _sample_by_index(trial, compute_indices, opening_rounds)


def sample_lucb_g(trial):
    return _sample_by_index(trial, lambda: trial.means + formulas.compute_kano_radius(trial, trial.counts))


def sample_apgai(trial):
    def compute_indices():
        gaps = trial.means - trial.threshold
        if (gaps > 0).any():
            return np.sqrt(trial.counts) * np.maximum(gaps, 0)
        return -np.sqrt(trial.counts) * np.maximum(-gaps, 0)

    return _sample_by_index(trial, compute_indices)


def _compute_optimal_weights(trial):
    allocation = formulas.compute_allocation(trial, trial.means)
    return allocation / allocation.sum()


def _track_directly(trial, compute_weights, ties):
    yield from range(trial.K)
    while True:
        if trial.counts.min() < math.sqrt(trial.t) - trial.K / 2:
            yield int(trial.counts.argmin())
        else:
            yield trial.find_argmax(trial.t * compute_weights(trial) - trial.counts, ties)


def sample_d_tracking(trial):
    return _track_directly(trial, _compute_optimal_weights, "highest")


def _track_cumulatively(trial, compute_weights, exploration, ties):
    yield from range(trial.K)
    targets = np.zeros(trial.K)
    while True:
        targets += formulas.project_weights(
            compute_weights(trial), exploration / math.sqrt(trial.K**2 + trial.t)
        )
        yield trial.find_argmax(targets - trial.counts, ties)


def sample_c_tracking(trial):
    return _track_cumulatively(trial, _compute_optimal_weights, 0.5, "highest")


def _compute_answer_weights(trial, arm):
    """Return a point mass on `arm`, or weights ∝ 1/d(mean, ξ) if `arm` is None."""
    if arm is not None:
        return np.eye(trial.K)[arm]
    divergences = trial.compute_divergence(trial.means, trial.threshold)
    costs = 1 / divergences if divergences.all() else 1.0 * (divergences == 0)
    return costs / costs.sum()


def _compute_oracle_weights(trial):
    return _compute_answer_weights(
        trial, trial.means.argmax() if trial.means.max() >= trial.threshold else None
    )


def sample_tas(trial, exploration):
    return _track_cumulatively(trial, _compute_oracle_weights, exploration, "lowest")


def sample_tas_with_d_tracking(trial):
    return _track_directly(trial, _compute_oracle_weights, "lowest")


def _compute_answer_distance(trial, arm):
    """Return the minimum of Σ N·d(mean, μ′) over the μ′ in which `arm` is best and good, or, for None, none is good."""

    def compute_clipping_cost(level):
        return (trial.counts * trial.compute_divergence(trial.means, np.minimum(trial.means, level))).sum()

    def compute_total_cost(level):
        return trial.counts[arm] * trial.compute_divergence(trial.means[arm], level) + compute_clipping_cost(
            level
        )

    if arm is None:
        return compute_clipping_cost(trial.threshold)
    min_level = max(trial.threshold, trial.means[arm])
    if trial.means.max() <= min_level:
        return compute_total_cost(min_level)
    optimum = minimize_scalar(
        compute_total_cost, bounds=(min_level, trial.means.max()), options={"xatol": 1e-9}
    )
    return min(optimum.fun, compute_total_cost(min_level))


def sample_sticky_tas(trial):
    def compute_weights(trial):
        radius = math.log(10) + 10 * math.log(trial.t)
        answers = [*range(trial.K), None]
        first_answer = next(answer for answer in answers if _compute_answer_distance(trial, answer) <= radius)
        return _compute_answer_weights(trial, first_answer)

    return _track_cumulatively(trial, compute_weights, 0.5, "lowest")


def _partition_arms(trial, keys):
    """Return masks of the L′ active arms with the smallest `keys` (ties to the lowest), and of the rest."""
    arms = np.flatnonzero(trial.active)
    top_size = min(trial.L - trial.good_count, len(arms) - 1)
    is_top = np.isin(np.arange(trial.K), arms[np.argsort(keys[arms], kind="stable")[:top_size]])
    return is_top, trial.active & ~is_top


def _sample_top_arms(trial, select_arms):
    yield from range(trial.K)
    while True:
        if trial.active.sum() == 1:
            yield int(trial.active.argmax())
        else:
            yield from select_arms(
                *formulas.compute_confidence_bounds(trial, formulas.compute_tabata_beta(trial))
            )


def sample_lucb(trial):
    def select_arms(lower, upper):
        is_top, is_other = _partition_arms(trial, -trial.means)
        challenger = trial.find_argmax(upper, "highest", is_other)
        return challenger, trial.find_argmax(-lower, "lowest", is_top, pull_offset=1)

    return _sample_top_arms(trial, select_arms)


def sample_ugape(trial):
    def select_arms(lower, upper):
        arms = np.flatnonzero(trial.active)
        top_size, gaps = min(trial.L - trial.good_count, len(arms) - 1), np.zeros(trial.K)
        for arm in arms:
            gaps[arm] = np.sort(upper[arms[arms != arm]])[-top_size] - lower[arm]
        is_top, is_other = _partition_arms(trial, gaps)
        challenger = trial.find_argmax(upper, "highest", is_other)
        incumbent = trial.find_argmax(-lower, "lowest", is_top)
        return [incumbent if trial.counts[incumbent] < trial.counts[challenger] else challenger]

    return _sample_top_arms(trial, select_arms)


def sample_best_arm(trial):
    """Run LUCB with a virtual arm whose mean is known to be ξ. This rule sets the answer itself."""
    yield from range(trial.K)
    for is_challenger_next in itertools.cycle([False, True]):
        while True:
            radii, best = formulas.compute_kano_radius(trial, trial.counts), trial.find_argmax(trial.means)
            if trial.means[best] >= trial.threshold:
                break
            if (trial.means + radii).max() < trial.threshold:
                trial.answer = "negative"
                return
            yield trial.find_argmax(trial.means + radii)
        upper = np.where(np.arange(trial.K) == best, -np.inf, trial.means + radii)
        if trial.means[best] - radii[best] >= max(upper.max(), trial.threshold):
            trial.answer, trial.identified_arm = "positive", best
            return
        yield trial.find_argmax(upper) if is_challenger_next and upper.max() > trial.threshold else best
