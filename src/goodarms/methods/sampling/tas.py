"""Track-and-Stop (Garivier and Kaufmann 2016) for identifying one good arm."""

from enum import IntEnum
from typing import Annotated

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.parameters import ParameterRange
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats
from goodarms.jit.decorators import jit_inline
from goodarms.methods.data_structures.allocation import compute_finite_cost
from goodarms.methods.data_structures.tournament_tree import leader, new_ranking, rank
from goodarms.methods.data_structures.tracking import (
    add_projected_point_mass,
    add_projected_weights,
    compute_min_weight,
    find_max_deficit_arm,
    is_undersampled,
    set_targets,
)
from goodarms.methods.definitions import (
    INDEPENDENT_REWARD_MODELS,
    PROVEN,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.evalue_per_arm import EVALUE_FIND_ONE
from goodarms.methods.stopping.glr import GLR
from goodarms.utils.arrays import Floats


class Tracking(IntEnum):
    """Cumulative or direct tracking, as defined in `data_structures.tracking`."""

    C = 0
    D = 1


def sample_tas(
    run: Run, exploration: Annotated[float, ParameterRange(0, 1)] = 0.5, tracking: Tracking = Tracking.C
) -> Pulls:
    """Track the oracle weights: a point mass on the best arm if its mean is at least ξ, else ∝ 1 / d(mean, ξ).

    `exploration` scales C-tracking's minimum weight ε. It is 1/2 in the paper, and 1 in Li and Cheung's runs.
    """
    is_direct = tracking == Tracking.D
    by_mean, by_fewest_pulls = new_ranking(run), new_ranking(run)
    costs, targets, cutoff = floats(run, run.K), floats(run, run.K), 0.0
    while True:
        arm = run.now.pulls
        if arm >= run.K:
            if is_direct:
                arm = _select_by_d_tracking(run, leader(by_mean), leader(by_fewest_pulls), costs, targets)
            else:
                arm, cutoff = _select_by_c_tracking(
                    run, leader(by_mean), compute_min_weight(run, exploration), costs, targets, cutoff
                )
        yield arm
        rank(by_mean, arm, run.means[arm])
        costs[arm] = compute_finite_cost(run, arm)
        if is_direct:
            rank(by_fewest_pulls, arm, -float(run.counts[arm]))


@jit_inline
def _select_by_c_tracking(
    run: Run, best_arm: int, epsilon: float, costs: Floats, targets: Floats, cutoff: float
) -> tuple[int, float]:
    """Return the argmax of Σ_s w^ε(s) − N, and the next `cutoff` for `add_projected_weights`."""
    if run.means[best_arm] >= run.threshold:
        add_projected_point_mass(targets, best_arm, epsilon)
    else:
        cutoff = add_projected_weights(targets, costs, epsilon, cutoff)
    return find_max_deficit_arm(targets, run.counts, ties_to_highest=False), cutoff


@jit_inline
def _select_by_d_tracking(
    run: Run, best_arm: int, least_pulled_arm: int, costs: Floats, targets: Floats
) -> int:
    """Return `least_pulled_arm` if it is under-sampled, else the argmax of t · w − N."""
    if is_undersampled(run, least_pulled_arm):
        return least_pulled_arm
    if run.means[best_arm] >= run.threshold:
        return best_arm  # its weight is 1
    set_targets(targets, costs, run.now.pulls + 1)
    return find_max_deficit_arm(targets, run.counts, ties_to_highest=False)


TAS_RULE = SamplingRule.from_generator(sample_tas, shares_sample_paths=True)
TAS = Algorithm(
    "tas",
    variants=(
        AlgorithmVariant(
            TAS_RULE,
            (GLR, EVALUE_FIND_ONE),
            CostModel(u_per_pull=12, u_per_arm=0.1, search_pulls=1),
            questions=("find_one",),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Garivier and Kaufmann 2016",
    guarantee=PROVEN,
    style=PlotStyle("TaS", "#009E73", "s"),
)
