"""Solve for the KL confidence interval of a Bernoulli mean, which has no closed form."""

import math

from goodarms.jit.decorators import jit_callable, jit_inline


@jit_inline
def solve_kl_interval(mean: float, radius: float) -> tuple[float, float]:
    """Return the endpoints of {x : d(mean, x) ≤ radius}."""
    entropy = -mean * math.log(mean) - (1 - mean) * math.log(1 - mean) if 0 < mean < 1 else 0.0
    return _solve_complement(1 - mean, radius, entropy), 1 - _solve_complement(mean, radius, entropy)


@jit_callable
def _solve_complement(mean: float, radius: float, entropy: float) -> float:
    """Return 1 − x at the upper endpoint x, by Halley's method on y = −log(1 − x), where d is smooth and convex."""
    if mean >= 1:
        return 0.0
    # The initial guess is the root's series in √radius, where that converges.
    variance = mean * (1 - mean)
    complement = 0.0
    if radius < 2 * variance:
        width = math.sqrt(2 * variance * radius) * (1 + (1 - 13 * variance) * radius / (18 * variance))
        complement = 1 - mean - width - (2 - 4 * mean) / 3 * radius
    if 0 < complement < 1 - mean:
        y = -math.log(complement)
    else:
        y = (radius + entropy) / (1 - mean)
        complement = math.exp(-y)
    for _ in range(100):
        x = 1 - complement
        residual, slope = (1 - mean) * y - mean * math.log(x) - entropy - radius, (x - mean) / x
        step = residual / max(slope - residual * mean * complement / (2 * x * (x - mean)), slope / 2)
        # The error after a step is about its cube over the squared width.
        if abs(step) < 5e-4 * (x - mean):
            return complement * (1 + step * (1 + step / 2))
        y -= step
        complement = math.exp(-y)
    return complement
