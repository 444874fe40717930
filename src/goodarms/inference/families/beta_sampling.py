"""Draw from every arm's Beta posterior, at a quarter of the cost of as many calls to `Generator.beta`.

A Beta draw is a ratio of Gamma draws, which follow Marsaglia and Tsang (2000): propose d·(1 + y)³ with y normal, and
reject with probability 1 − exp(−cost). Rejections are rare, so all proposals share one exponential variate, from
which each subtracts a cheap upper bound on its cost. Only the proposal that exhausts it is tested exactly. The
exponential distribution is memoryless, so the draws are exact.
"""

import math

import numpy as np

from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.utils.arrays import Floats, Integers


@jit_callable
def draw_betas(
    counts: Integers, sums: Floats, active: Integers, rng: np.random.Generator, thetas: Floats
) -> None:
    """Fill `thetas` with a draw from Beta(1 + successes, 1 + failures) for every active arm."""
    exponential = rng.standard_exponential()
    for arm in range(len(thetas)):
        if active[arm]:
            success_gamma, exponential = _draw_gamma(1 + sums[arm], rng, exponential)
            failure_gamma, exponential = _draw_gamma(1 + counts[arm] - sums[arm], rng, exponential)
            thetas[arm] = success_gamma / (success_gamma + failure_gamma)


@jit_inline
def _draw_gamma(shape: float, rng: np.random.Generator, exponential: float) -> tuple[float, float]:
    d = shape - 1 / 3
    scale = 1 / math.sqrt(9 * d)
    while True:
        y = scale * rng.standard_normal()
        square, cube = y * y, (1 + y) * (1 + y) * (1 + y)
        cost_bound = 1.5 * d * square * square  # the cost is at most 0.75·d·y⁴ / min(1, 1 + y)
        if (y > -0.5) & (exponential > cost_bound):
            return d * cube, exponential - cost_bound
        is_accepted = y > -1 and exponential > 3 * d * (y - square / 2 + square * y / 3 - math.log1p(y))
        exponential = rng.standard_exponential()
        if is_accepted:
            return d * cube, exponential
