"""The thresholds and radii that several rules use."""

import math

from goodarms.engine.state import Run
from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.utils.arrays import Floats


@jit_inline
def compute_tabata_threshold(run: Run) -> float:
    """Return the β of Tabata et al.'s experiments, log(log(t + 1) / δ). It has no guarantee."""
    return math.log(math.log(run.now.pulls + 2) / run.delta)


@jit_inline
def compute_kano_radius(run: Run, table: Floats, count: int) -> float:
    """Return Kano et al.'s confidence radius, σ · √(2 · log(4K·N²/δ) / N), memoized by N = `count` in `table`."""
    if count < len(table) and table[count] > 0:
        return table[count]
    radius = run.sigma * math.sqrt(2 * math.log(4 * run.K * float(count) ** 2 / run.delta) / count)
    if count < len(table):
        table[count] = radius
    return radius


@jit_callable
def solve_lambert_threshold(x: float) -> float:
    """Solve y − log y = x for y > 1, by Newton's method from above. For x > 1, this is −W₋₁(−e^−x)."""
    y = 2 * x + 1
    while True:
        step = (y - math.log(y) - x) * y / (y - 1)
        if step < 1e-14 * y:
            return y
        y -= step
