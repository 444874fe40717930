"""Timers, and the unit u: the time of one `standard_normal()` from a PCG64 generator inside a numba loop."""

import time
from collections.abc import Callable

import numba
import numpy as np

_DRAW_COUNT = 20_000_000

type Timing = tuple[str, str, float, str]  # operation, size, value, unit


@numba.njit
def _sum_normal_draws(rng: np.random.Generator, draw_count: int) -> float:
    total = 0.0
    for _ in range(draw_count):
        total += rng.standard_normal()
    return total


def measure_cpu_time(function: Callable[[], object]) -> float:
    start = time.process_time()
    function()
    return time.process_time() - start


def measure_wall_time(function: Callable[[], object]) -> float:
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def measure_u() -> float:
    """Return u in seconds."""
    rng = np.random.Generator(np.random.PCG64(0))
    _sum_normal_draws(rng, 1)
    return min(measure_cpu_time(lambda: _sum_normal_draws(rng, _DRAW_COUNT)) for _ in range(5)) / _DRAW_COUNT
