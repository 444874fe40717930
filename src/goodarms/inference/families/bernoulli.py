"""The Bernoulli family, which has the largest variance of any distribution on [0, 1] with the same mean."""

import math

import numpy as np

from goodarms.inference.families.base import Family, solve_positive_root
from goodarms.inference.families.beta_sampling import draw_betas
from goodarms.inference.families.kl_intervals import solve_kl_interval
from goodarms.jit.decorators import jit_inline


class BernoulliFamily(Family):
    """The posterior is Beta(1 + successes, 1 + failures), from a uniform prior."""

    @staticmethod
    @jit_inline
    def compute_divergence(mean: float, other: float) -> float:
        success_term = mean * math.log(mean / other) if mean > 0 else 0.0
        failure_term = (1 - mean) * math.log((1 - mean) / (1 - other)) if mean < 1 else 0.0
        return max(success_term + failure_term, 0.0)

    @staticmethod
    @jit_inline
    def compute_variance(mean: float) -> tuple[float, float]:
        return mean * (1 - mean), 1 - 2 * mean

    @staticmethod
    @jit_inline
    def compute_kl_interval(mean: float, count: int, level: float) -> tuple[float, float]:
        return solve_kl_interval(mean, level / count)

    @staticmethod
    @jit_inline
    def compute_optimistic_rate(
        null_mean: float, side: float, margin: float, weight: float, optimism: float
    ) -> float:
        p, q = (null_mean, 1 - null_mean) if side > 0 else (1 - null_mean, null_mean)
        gap = solve_positive_root(weight + optimism, margin + optimism * (q - p), optimism * p * q)
        relative_gap = min(gap / q, 1 - 1e-15)
        return (p + gap) * math.log1p(gap / p) + q * (1 - relative_gap) * math.log1p(-relative_gap)

    @staticmethod
    @jit_inline
    def has_proper_prior() -> bool:
        return True

    @staticmethod
    @jit_inline
    def draw_posterior(count: int, total: float, rng: np.random.Generator) -> float:
        return rng.beta(1 + total, 1 + count - total)

    draw_posteriors = staticmethod(draw_betas)
