"""Bracketing (Katz-Samuels and Jamieson 2020): search random subsets of the arms, of doubling size, round-robin.

This follows a secondary source. The brackets share their samples, and the stopping rule is `evalue`.
"""

import math
from typing import Annotated

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.parameters import ParameterRange
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats, integers
from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.methods.data_structures.tournament_tree import fill_indices, leader, new_ranking, rank
from goodarms.methods.definitions import (
    INDEPENDENT_REWARD_MODELS,
    MAY_HANG,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.evalue_per_arm import EVALUE_FIND_ONE
from goodarms.utils.arrays import Floats, Integers


def sample_bracketing(run: Run, c: Annotated[float, ParameterRange(0, 1e6)] = 4.0) -> Pulls:
    """Cycle through the open brackets, and pull each one's argmax of mean + σ·√(c·log(max(1, log N)/δ)/N).

    Bracket r is a random subset of min(K, 2^r) arms, and opens at pull (r − 1)·2^(r − 1).
    The default `c` was the best of eight values from 0.25 to 12 on random instances.
    """
    # A bracket r with fewer than K arms is stored in members[2^r : 2^(r + 1)].
    members, permutation, upper_bounds = integers(run, 4 * run.K), integers(run, run.K), floats(run, run.K)
    all_arms_tree, bracket_count, r = new_ranking(run), 0, 0
    fill_indices(all_arms_tree, run.K, math.inf)
    for arm in range(run.K):
        permutation[arm], upper_bounds[arm] = arm, math.inf
    while True:
        if run.now.pulls >= bracket_count << bracket_count:
            bracket_count += 1
            if 1 << bracket_count < run.K:
                _draw_bracket(run, permutation, members, 1 << bracket_count)
        r = r % bracket_count + 1
        arm = _find_bracket_leader(members, upper_bounds, 1 << r) if 1 << r < run.K else leader(all_arms_tree)
        yield arm
        N = run.counts[arm]
        log_term = math.log(max(1.0, math.log(N)) / run.delta)
        upper_bounds[arm] = run.means[arm] + run.sigma * math.sqrt(c * log_term / N)
        rank(all_arms_tree, arm, upper_bounds[arm])


@jit_inline
def _draw_bracket(run: Run, permutation: Integers, members: Integers, size: int) -> None:
    """Draw `size` arms without replacement, by a partial Fisher–Yates shuffle of `permutation`."""
    for index in range(size):
        swap_index = index + int(run.rng.random() * (run.K - index))
        permutation[index], permutation[swap_index] = permutation[swap_index], permutation[index]
        members[size + index] = permutation[index]


@jit_callable
def _find_bracket_leader(members: Integers, upper_bounds: Floats, size: int) -> int:
    best_arm = members[size]
    for index in range(size + 1, 2 * size):
        if upper_bounds[members[index]] > upper_bounds[best_arm]:
            best_arm = members[index]
    return best_arm


BRACKETING = Algorithm(
    "bracketing",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_bracketing),
            (EVALUE_FIND_ONE,),
            CostModel(u_per_pull=15, u_per_arm=0.04, search_pulls=8),
            questions=("find_one",),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Katz-Samuels and Jamieson 2020",
    guarantee=MAY_HANG,
    style=PlotStyle("Bracketing", "#999933", "D"),
)
