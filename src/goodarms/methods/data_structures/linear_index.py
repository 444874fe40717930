"""The argmax of intercept + weight · slope, where all arms share a weight that increases with time.

After a full scan, no arm's index can have grown by more than the increase in the weight, since slopes are at most 1.
The scan is repeated only when the leader's index falls to that bound. Ties go to the lowest arm.
"""

import math
from typing import NamedTuple

from goodarms.engine.state import Run, floats, integers
from goodarms.jit.decorators import jit_callable, jit_inline, jit_setup
from goodarms.jit.float_keys import MIN_KEY, compute_tag_mask, encode_with_tag
from goodarms.utils.arrays import Floats, Integers


class LinearIndex(NamedTuple):
    """Each arm's sampling index as a linear function of the weight, and the result of the last scan."""

    intercepts: Floats
    slopes: Floats  # in [0, 1]
    runner_up: Integers  # one element: the second-best arm at the last scan
    runner_up_bound: Floats  # one element: its index minus the weight, at the last scan


@jit_setup
def create_linear_index(run: Run) -> LinearIndex:
    """Allocate the indices. The first call to `find_leader` scans all arms."""
    index = LinearIndex(floats(run, run.K), floats(run, run.K), integers(run, 1), floats(run, 1))
    index.runner_up_bound[0] = math.inf
    return index


@jit_inline
def find_leader(index: LinearIndex, leader: int, weight: float) -> int:
    """Return the arm with the largest index at `weight`. Only `leader` may have changed since the last call."""
    if index.intercepts[leader] + weight * index.slopes[leader] > index.runner_up_bound[0] + weight:
        return leader
    leader, runner_up = _find_top_two(index.intercepts, index.slopes, index.runner_up[0], weight)
    runner_up_index = index.intercepts[runner_up] + weight * index.slopes[runner_up]
    index.runner_up[0], index.runner_up_bound[0] = (
        runner_up,
        runner_up_index - weight + 1e-9 * (1 + abs(max(runner_up_index, -1e300))),
    )
    return leader


@jit_callable
def _find_top_two(intercepts: Floats, slopes: Floats, candidate: int, weight: float) -> tuple[int, int]:
    """Return the leader and the runner-up, in one pass if `candidate` leads (the usual case) and otherwise in two."""
    mask = compute_tag_mask(len(intercepts))
    while True:
        max_other_key = MIN_KEY
        for arm in range(len(intercepts)):
            key = encode_with_tag(intercepts[arm] + weight * slopes[arm], mask - arm, mask)
            max_other_key = max(max_other_key, MIN_KEY if arm == candidate else key)
        other_arm = min(mask - (max_other_key & mask), len(intercepts) - 1)  # clamped for K = 1
        if (
            encode_with_tag(intercepts[candidate] + weight * slopes[candidate], mask - candidate, mask)
            > max_other_key
        ):
            return candidate, other_arm
        candidate = other_arm
