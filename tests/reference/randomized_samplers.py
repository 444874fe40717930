"""The randomized sampling rules. Each draws one arm for every row of a batch of states."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from reference import formulas


class States(NamedTuple):
    counts: np.ndarray
    sums: np.ndarray
    active: np.ndarray
    good_count: np.ndarray


def _create_normal_posterior(trial, counts, sums):
    variance = 1 if trial.is_gaussian else trial.threshold * (1 - trial.threshold)
    return stats.norm(sums / counts, np.sqrt(variance / counts))


def _draw_posterior_means(trial, states, rng):
    counts, sums = states.counts, states.sums
    if trial.is_gaussian:
        return _create_normal_posterior(trial, counts, sums).rvs(counts.shape, rng)
    return stats.beta(1 + sums, 1 + counts - sums).rvs(counts.shape, rng)


def draw_p_tracking_arms(trial, states, rng):
    thetas = _draw_posterior_means(trial, states, rng)
    return (np.array([formulas.compute_allocation(trial, row) for row in thetas]) / states.counts).argmax(
        axis=1
    )


def draw_thompson_cb_arms(trial, states, rng):
    thetas = _draw_posterior_means(trial, states, rng)
    thetas[~states.active] = np.nan
    is_positive = (thetas > trial.threshold).sum(axis=1) >= trial.L - states.good_count
    return np.where(is_positive, np.nanargmax(thetas, axis=1), np.nanargmin(thetas, axis=1))


def draw_murphy_arms(trial, states, rng):
    """Draw the first arm whose θ exceeds ξ, then that θ, and then the later arms' θ unconditionally."""
    posterior = _create_normal_posterior(trial, states.counts, states.sums)
    p_above, rows = posterior.sf(trial.threshold), np.arange(len(states.counts))
    p_none_before = np.cumprod(np.column_stack([np.ones(len(rows)), 1 - p_above[:, :-1]]), axis=1)
    cdf = np.cumsum(p_above * p_none_before, axis=1)
    first_arm = (cdf < rng.random((len(rows), 1)) * cdf[:, -1:]).sum(axis=1)
    thetas = np.where(np.arange(trial.K) > first_arm[:, None], posterior.rvs(p_above.shape, rng), -np.inf)
    first_posterior = _create_normal_posterior(
        trial, states.counts[rows, first_arm], states.sums[rows, first_arm]
    )
    thetas[rows, first_arm] = first_posterior.isf(rng.random(len(rows)) * p_above[rows, first_arm])
    return thetas.argmax(axis=1)


def compute_murphy_probabilities(trial):
    """Return the probability of pulling each arm in the current state of `trial`, by quadrature."""
    posterior = _create_normal_posterior(trial, trial.counts, trial.sums)
    edges = np.linspace(trial.threshold, max(trial.threshold, trial.means.max()) + 8, 4001)
    midpoints = (edges[1:] + edges[:-1])[:, None] / 2
    log_cdf = posterior.logcdf(midpoints)
    weights = np.exp(posterior.logpdf(midpoints) + log_cdf.sum(axis=1, keepdims=True) - log_cdf).sum(axis=0)
    return weights / weights.sum()
