"""The growth rate of the best fixed bet against a null mean, for a distribution on [0, 1].

It equals the KL divergence to the nearest distribution with that mean (Honda and Takemura 2010), which the lower
bound needs.
"""

from collections.abc import Sequence

import numpy as np

from goodarms.utils.arrays import Floats

_MIN_LOG_STAKE, _BISECTION_STEPS = -32.0, 24


def compute_optimal_growth_rates(samples: Sequence[Floats], means: Floats, null_mean: float) -> Floats:
    """Return, for each arm's sample, the maximum over stakes in [0, 1] of the mean of log(1 + stake · return)."""
    sizes = np.array([len(sample) for sample in samples])
    starts = np.cumsum(sizes) - sizes
    max_losses = np.repeat(np.where(means > null_mean, null_mean, null_mean - 1), sizes)
    returns = (np.concatenate(samples) - null_mean) / max_losses
    log_stakes, step = np.full(len(sizes), _MIN_LOG_STAKE), -_MIN_LOG_STAKE
    for _ in range(_BISECTION_STEPS):  # the growth rate is concave in the stake, so bisect on its slope
        step /= 2
        slopes = np.add.reduceat(
            returns / (1 + np.repeat(np.exp(log_stakes + step), sizes) * returns), starts
        )
        log_stakes += step * (slopes > 0)
    rates = np.add.reduceat(np.log1p(np.repeat(np.exp(log_stakes), sizes) * returns), starts) / sizes
    return np.where(means == null_mean, 0.0, rates.clip(0))


def compute_min_growth_rates(means: Floats, sds: Floats, null_mean: float) -> Floats:
    """Return the lowest such rate for each mean and sd: that of a distribution on the losing bound and one value."""
    is_above = means > null_mean
    mean, null = np.where(is_above, means, 1 - means), np.where(is_above, null_mean, 1 - null_mean)
    value = np.minimum(mean + sds**2 / mean, 1)
    loss_probability = 1 - mean / value
    with np.errstate(divide="ignore", invalid="ignore"):
        loss_term = np.where(
            loss_probability > 0, loss_probability * np.log((value - mean) / (value - null)), 0.0
        )
    return np.maximum(mean / value * np.log(mean / null) + loss_term, 0.0)
