"""The normal family with variance 1."""

import math

import numpy as np

from goodarms.inference.families.base import Family, solve_positive_root
from goodarms.jit.decorators import jit_inline
from goodarms.utils.arrays import Floats, Integers


@jit_inline
def _draw_posterior(count: int, total: float, rng: np.random.Generator) -> float:
    return total / count + rng.standard_normal() / math.sqrt(count)


class NormalFamily(Family):
    """The posterior is Normal(mean, 1/N), from a flat prior."""

    @staticmethod
    @jit_inline
    def compute_divergence(mean: float, other: float) -> float:
        return (mean - other) ** 2 / 2

    @staticmethod
    @jit_inline
    def compute_variance(mean: float) -> tuple[float, float]:
        return 1.0, 0.0

    @staticmethod
    @jit_inline
    def compute_kl_interval(mean: float, count: int, level: float) -> tuple[float, float]:
        radius = math.sqrt(2 * level / count)
        return mean - radius, mean + radius

    @staticmethod
    @jit_inline
    def compute_optimistic_rate(
        null_mean: float, side: float, margin: float, weight: float, optimism: float
    ) -> float:
        return solve_positive_root(weight, margin, optimism) ** 2 / 2

    @staticmethod
    @jit_inline
    def has_proper_prior() -> bool:
        return False

    draw_posterior = staticmethod(_draw_posterior)

    @staticmethod
    @jit_inline
    def draw_posteriors(
        counts: Integers, sums: Floats, active: Integers, rng: np.random.Generator, thetas: Floats
    ) -> None:
        for arm in range(len(thetas)):
            if active[arm]:
                thetas[arm] = _draw_posterior(counts[arm], sums[arm], rng)
