"""Published stopping rules that test the arm just pulled, and eliminate it once it is classified."""

import math
from typing import Annotated

from goodarms.engine.answers import settle
from goodarms.engine.generator_adapter import Checks
from goodarms.engine.parameters import FIXED, ParameterRange
from goodarms.engine.protocol import StoppingRule
from goodarms.engine.state import Run
from goodarms.inference.families import compute_divergence
from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.jit.workspace import allocate_table
from goodarms.methods.definitions import FIXED_THRESHOLD_QUESTIONS, KNOWN_SCALE_MODELS, StoppingOption
from goodarms.methods.stopping.thresholds import compute_kano_radius, compute_tabata_threshold


@jit_inline
def classify_if_proved(run: Run, arm: int, is_good: bool, is_bad: bool) -> None:
    """Classify `arm` if either label is proved. Within a tolerance both can be, and its sample mean decides."""
    if is_good or is_bad:
        settle(run, arm, run.means[arm] >= run.threshold if is_good and is_bad else is_good)


def eliminate_by_divergence(run: Run) -> Checks:
    """Classify an arm when N · d(mean, ξ) > β, once t ≥ K (Tabata et al., Section 5). This has no guarantee."""
    beta, variance = (
        -math.inf,
        run.threshold * (1 - run.threshold),
    )  # β only grows, so a stale value is a filter
    while True:
        yield 0
        arm = run.now.arm
        count, gap = run.counts[arm], run.means[arm] - run.threshold
        if count * gap**2 > beta * variance and run.now.pulls + 1 >= run.K:  # d is at most gap² / variance
            statistic = count * compute_divergence(run.family, run.means[arm], run.threshold)
            if statistic > beta:
                beta = compute_tabata_threshold(run)
                if statistic > beta:
                    settle(run, arm, gap > 0)


def eliminate_by_radius(run: Run) -> Checks:
    """Classify an arm when its confidence interval excludes ξ (Kano et al. 2019)."""
    radii = allocate_table(run.workspace)
    while True:
        yield 0
        _classify_by_interval(run, compute_kano_radius(run, radii, run.counts[run.now.arm]))


def eliminate_by_lil_radius(
    run: Run,
    opening_rounds: Annotated[int, ParameterRange(1, 1e9)] = 200,
    offset: Annotated[float, FIXED] = 1.0,
) -> Checks:
    """Classify arms by the finite-time iterated-logarithm radius, after `opening_rounds` (Tsai et al. 2024)."""
    radii, epsilon = allocate_table(run.workspace), solve_lil_epsilon(run.K, run.delta, offset)
    omega = run.delta / (run.K * (2 + epsilon) / epsilon * math.log1p(epsilon) ** -(1 + epsilon))
    scale = run.sigma * (1 + math.sqrt(epsilon)) * math.sqrt(2 * (1 + epsilon))
    while True:
        yield 0
        if run.now.pulls >= opening_rounds * run.K:
            count = run.counts[run.now.arm]
            radius = radii[count] if count < len(radii) else 0.0
            if radius == 0:
                radius = scale * math.sqrt(math.log(math.log((1 + epsilon) * count) / omega) / count)
                if count < len(radii):
                    radii[count] = radius
            _classify_by_interval(run, radius)


@jit_callable
def solve_lil_epsilon(K: int, delta: float, offset: float) -> float:
    """Solve (1 + √ε)²(1 + ε) = offset + min(f(K + 1), f(max(1/δ, e))) for ε, where f(y) = log log y / log y.

    Any ε in (0, 1) gives a valid radius. The result is 0.001 if the equation has no larger root.
    """
    log_arms, log_delta = math.log(K + 1), max(-math.log(delta), 1.0)
    target = offset + min(math.log(log_arms) / log_arms, math.log(log_delta) / log_delta)
    low, high = 0.001, 1.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if (1 + math.sqrt(middle)) ** 2 * (1 + middle) < target else (low, middle)
    return low


@jit_inline
def _classify_by_interval(run: Run, radius: float) -> None:
    mean = run.means[run.now.arm]
    is_good = mean - radius >= run.threshold - run.tolerance
    is_bad = mean + radius < run.threshold + run.tolerance
    classify_if_proved(run, run.now.arm, is_good, is_bad)


RADIUS, LIL_RADIUS = (
    StoppingOption(
        "radius", StoppingRule.from_generator(generator), FIXED_THRESHOLD_QUESTIONS, KNOWN_SCALE_MODELS
    )
    for generator in (eliminate_by_radius, eliminate_by_lil_radius)
)
