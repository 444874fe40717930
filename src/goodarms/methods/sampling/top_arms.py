"""LUCB and UGapE for the top L arms, as Tabata et al. (2023, Section 5) adapt them.

Both select among the active arms, and compute their confidence bounds at that paper's β.
"""

import math

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats, integers
from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.methods.data_structures.confidence_bounds import (
    ConfidenceBounds,
    advance_bounds,
    create_confidence_bounds,
    solve_arm_bounds,
)
from goodarms.methods.data_structures.reductions import (
    copy_masked_values,
    find_first_argmax,
    find_last_argmax,
)
from goodarms.methods.data_structures.top_k import select_top_k
from goodarms.methods.definitions import (
    INDEPENDENT_REWARD_MODELS,
    MAY_HANG,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.evalue_elimination import EVALUE_ELIMINATION
from goodarms.methods.stopping.thresholds import compute_tabata_threshold
from goodarms.utils.arrays import Floats, Integers


def sample_lucb(run: Run) -> Pulls:
    """Form the top set from the empirical means, and pull both critical arms (Kalyanakrishnan et al. 2012)."""
    bounds, is_top, scores = create_confidence_bounds(run), integers(run, run.K), floats(run, run.K)
    for arm in range(run.K):
        yield arm
    while True:
        advance_bounds(run, bounds, compute_tabata_threshold(run))
        copy_masked_values(scores, run.means, 1.0, run.active, 1)
        select_top_k(scores, is_top, _compute_top_size(run))
        challenger, incumbent = _find_critical_arms(bounds, is_top, scores)
        yield challenger
        solve_arm_bounds(run, bounds, challenger)
        if is_top[incumbent]:  # the top set is empty when only one arm is active
            yield incumbent
            solve_arm_bounds(run, bounds, incumbent)


def sample_ugape(run: Run) -> Pulls:
    """Form the top set from the gap indices, and pull the less sampled critical arm (Gabillon et al. 2012)."""
    bounds, scores = create_confidence_bounds(run), floats(run, run.K)
    is_top, is_top_upper = integers(run, run.K), integers(run, run.K)
    for arm in range(run.K):
        yield arm
    while True:
        advance_bounds(run, bounds, compute_tabata_threshold(run))
        top_size = _compute_top_size(run)
        min_top_upper, max_other_upper = select_top_k(bounds.upper, is_top_upper, top_size)
        _compute_negated_gaps(scores, bounds.lower, is_top_upper, run.active, min_top_upper, max_other_upper)
        select_top_k(scores, is_top, top_size)
        challenger, incumbent = _find_critical_arms(bounds, is_top, scores)
        arm = (
            incumbent if is_top[incumbent] and run.counts[incumbent] < run.counts[challenger] else challenger
        )
        yield arm
        solve_arm_bounds(run, bounds, arm)


@jit_callable
def _compute_negated_gaps(
    output: Floats,
    lower: Floats,
    is_top_upper: Integers,
    active: Integers,
    min_top_upper: float,
    max_other_upper: float,
) -> None:
    """Set `output` to each arm's lower bound minus the m-th largest upper bound of the others, for a top set of m."""
    for arm in range(len(output)):
        lower_bound, other_bound = lower[arm], max_other_upper if is_top_upper[arm] else min_top_upper
        output[arm] = lower_bound - other_bound if active[arm] else -math.inf


@jit_inline
def _compute_top_size(run: Run) -> int:
    """Return L minus the arms classified as good, but less than the number of active arms (footnote 8)."""
    active_count = run.K - run.now.good_count - run.now.bad_count
    return min(run.L - run.now.good_count, active_count - 1)


@jit_inline
def _find_critical_arms(bounds: ConfidenceBounds, is_top: Integers, scratch: Floats) -> tuple[int, int]:
    """Return the arm outside the top set with the largest upper bound, and the one in it with the smallest lower."""
    copy_masked_values(scratch, bounds.upper, 1.0, is_top, 0)
    challenger = find_last_argmax(scratch)
    copy_masked_values(scratch, bounds.lower, -1.0, is_top, 1)
    return challenger, find_first_argmax(scratch)


LUCB = Algorithm(
    "lucb",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_lucb),
            (EVALUE_ELIMINATION,),
            CostModel(u_per_pull=70, u_per_arm=0.2, search_pulls=15),
            questions=("at_least",),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Kalyanakrishnan et al. 2012",
    guarantee=MAY_HANG,
    style=PlotStyle("LUCB", "#882255", "^"),
)

UGAPE = Algorithm(
    "ugape",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_ugape),
            (EVALUE_ELIMINATION,),
            CostModel(u_per_pull=110, u_per_arm=0.4, search_pulls=15),
            questions=("at_least",),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Gabillon et al. 2012",
    guarantee=MAY_HANG,
    style=PlotStyle("UGapE", "#CC79A7", "s"),
)
