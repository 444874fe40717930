"""The log e-values of the variance-adaptive models, computed from individual rewards as in docs/evidence.md."""

import numpy as np
from scipy import integrate, stats
from scipy.special import logsumexp

from goodarms.inference.gap_grid import ADAPTIVE_LOG_WEIGHTS, GAPS


def compute_betting_log_e_value(rewards, null_mean, side):
    """Return the log of the mixture, over tilts, of the betting wealth. `rewards` lie in [0, 1]."""
    odds, x = np.exp(side * 2 * GAPS), np.asarray(rewards)[:, None]
    log_wealth = np.log((1 - x + x * odds) / (1 - null_mean + null_mean * odds)).sum(axis=0)
    return logsumexp(ADAPTIVE_LOG_WEIGHTS + log_wealth)


def integrate_t_log_ratio(n, r, gap):
    """Return log M(g) for g = `gap`, by quadrature over the chi distribution with `n` degrees of freedom."""
    a = gap * r
    mode = (a + np.sqrt(a * a + 4 * (n - 1))) / 2

    def compute_log_integrand(rho):
        return a * rho + stats.chi.logpdf(rho, n)

    log_max = compute_log_integrand(mode)
    integral, _ = integrate.quad(
        lambda rho: np.exp(compute_log_integrand(rho) - log_max), max(mode - 12, 0), mode + 12
    )
    return log_max + np.log(integral) - n * gap**2 / 2


def compute_t_log_e_value(rewards, null_mean, side):
    """Return the log mixture of the bounds on M(g), with the skewness correction. `rewards` are not standardized."""
    x, n = np.asarray(rewards, float), len(rewards)
    gap, sd = side * (x.mean() - null_mean), x.std()
    assert gap > 0 and sd > 0
    skewness = max(-side * stats.skew(x), 0)
    if (side * x <= 0).all():
        variation_coefficient = sd / abs(x.mean())
        skewness = max(skewness, 3 * variation_coefficient + variation_coefficient**3)
    a = GAPS * np.sqrt(n) * gap / np.sqrt(sd**2 + gap**2 + 2 * skewness * sd * gap)
    null_mode, mode = np.sqrt(n - 1), (a + np.sqrt(a * a + 4 * (n - 1))) / 2
    log_ratios = (
        a * mode - (mode**2 - null_mode**2) / 2 + (n - 1) * np.log(mode / null_mode) - n * GAPS**2 / 2
    )
    return logsumexp(ADAPTIVE_LOG_WEIGHTS + log_ratios)
