"""Scout's sampling rule for AtLeast: plan the cheapest proof, and pull its least advanced arm.

See docs/scout-at-least.md.
"""

import math
from typing import NamedTuple

from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats, get_hypothesis
from goodarms.inference.families import compute_optimistic_rate
from goodarms.inference.mixture import ABOVE, BELOW, compute_margin
from goodarms.inference.summary import ArmSummary
from goodarms.jit.decorators import jit_callable, jit_inline, jit_setup
from goodarms.methods.data_structures.cost_tree import (
    CostTree,
    build_tree,
    create_cost_tree,
    find_min_progress_arm,
    is_ordered_before,
    is_tree_built,
    set_cost_and_progress,
)
from goodarms.methods.data_structures.plan_search import (
    Plans,
    create_plans,
    find_cheapest_plan,
    set_plan_level,
)
from goodarms.methods.sample_size_bound import compute_max_arm_pulls
from goodarms.methods.sampling.scout_index import Constant
from goodarms.utils.arrays import Floats, Integers

OPTIMISM = 0.6  # a, the weight on log(gap), at δ = 1: the larger it is, the longer a marginal arm is pulled
OPTIMISM_PER_NAT = 0.04  # of log(1/δ): a longer proof repays a longer search for cheap arms
PRIOR_PULLS = 4.0  # n₀: the larger it is, the smaller the gap expected of an unpulled arm
OVERHEAD = 2.0  # nats that the stopping rule loses once, to its mixture
CHOICE_PRICE = 0.3  # per nat of log(R choose k), for not knowing which arms contribute
ARM_PRICE = 1.0  # nats that it loses per arm, to the unknown gap
_MIN_RATE = 1e-250  # keeps every plan finite where the rate underflows


class Planner(NamedTuple):
    """The costs of proving one of the two answers."""

    side: float
    optimism: float
    prior_pulls: float
    overhead: float  # includes log(1/δ)
    choice_price: float
    arm_price: float
    arms: CostTree  # an arm's cost is in pulls per nat, and its progress is its nats so far at that cost
    plans: Plans


class PlanningState(NamedTuple):
    """A planner for each answer."""

    positive: Planner
    negative: Planner
    pull_counts: Floats  # includes pending and missing rewards
    max_arm_pulls: float  # no arm can need more; infinite without a tolerance


@jit_setup
def create_planning_state(
    run: Run,
    optimism: Constant = OPTIMISM,
    prior_pulls: Constant = PRIOR_PULLS,
    overhead: Constant = OVERHEAD,
    choice_price: Constant = CHOICE_PRICE,
    arm_price: Constant = ARM_PRICE,
) -> PlanningState:
    """Return the state for arms without rewards."""
    constants = optimism, prior_pulls, overhead, choice_price, arm_price
    positive = _create_planner(run, ABOVE, run.decision_rule.required_good, constants)
    negative = _create_planner(run, BELOW, run.decision_rule.required_bad, constants)
    return PlanningState(positive, negative, floats(run, run.K), compute_max_arm_pulls(run))


@jit_setup
def _create_planner(
    run: Run, side: float, required_count: int, constants: tuple[float, float, float, float, float]
) -> Planner:
    optimism, prior_pulls, overhead, choice_price, arm_price = constants
    optimism, overhead = optimism - OPTIMISM_PER_NAT * math.log(run.delta), overhead - math.log(run.delta)
    arms = create_cost_tree(run, 1 / _estimate_rate(run, side, optimism, prior_pulls, 0.0))
    return Planner(
        side,
        optimism,
        prior_pulls,
        overhead,
        choice_price,
        arm_price,
        arms,
        create_plans(run, required_count),
    )


@jit_callable
def _initialize_plans(planner: Planner) -> None:
    """Set the nats that each arm must reach if 1, 2, … arms contribute. It is deferred so that a study compiles it."""
    plan_count, log_combinations = len(planner.plans.levels), 0.0
    for arm_count in range(1, plan_count + 1):
        log_combinations += math.log((plan_count - arm_count + 1) / arm_count)
        shared_nats = planner.overhead + planner.choice_price * log_combinations
        set_plan_level(planner.plans, arm_count - 1, shared_nats / arm_count + planner.arm_price)
    build_tree(planner.arms)


@jit_inline
def _estimate_rate(run: Run, side: float, optimism: float, weight: float, margin: float) -> float:
    """Return an arm's nats per pull, d(ξ ± x, ξ), at the gap x that maximizes the log likelihood plus a·log x."""
    rate = compute_optimistic_rate(
        run.family, get_hypothesis(run, side).null_mean, side, margin, weight, optimism
    )
    return rate if rate > _MIN_RATE else _MIN_RATE


@jit_inline
def _update_planner(run: Run, planner: Planner, summary: ArmSummary) -> None:
    margin = compute_margin(get_hypothesis(run, planner.side), summary)
    rate = _estimate_rate(
        run, planner.side, planner.optimism, summary.pull_count + planner.prior_pulls, margin
    )
    set_cost_and_progress(planner.arms, summary.arm, 1 / rate, summary.pull_count * rate)


@jit_inline
def update_plans(run: Run, state: PlanningState, summary: ArmSummary) -> None:
    """Update an arm's cost and progress for both answers."""
    state.pull_counts[summary.arm] = summary.pull_count
    _update_planner(run, state.positive, summary)
    _update_planner(run, state.negative, summary)


@jit_inline
def select_from_plan(run: Run, state: PlanningState) -> int:
    """Return the least advanced arm of the cheaper plan."""
    positive, negative = state.positive, state.negative
    if not is_tree_built(positive.arms):
        _initialize_plans(positive)
        _initialize_plans(negative)
    # A plan holds the arms up to its last arm, in order of cost. K means that no plan is under the limit.
    pulls, positive_last_arm = find_cheapest_plan(positive.plans, positive.arms, math.inf)
    _, negative_last_arm = find_cheapest_plan(negative.plans, negative.arms, pulls)
    arms, last_arm = (
        (positive.arms, positive_last_arm)
        if negative_last_arm == run.K
        else (negative.arms, negative_last_arm)
    )
    arm = find_min_progress_arm(arms, last_arm)
    if run.active[arm] and state.pull_counts[arm] < state.max_arm_pulls:
        return arm
    return _select_substitute(arms, last_arm, run.active, state.pull_counts, state.max_arm_pulls)


@jit_callable
def _select_substitute(
    arms: CostTree, last_arm: int, active: Integers, pull_counts: Floats, max_arm_pulls: float
) -> int:
    """Replace an arm that is unavailable, or that has had `max_arm_pulls`.

    The result is the plan's least advanced other arm, or else the cheapest outside it, or else the least pulled.
    """
    best_arm, best_key = 0, (3, 0.0, 0.0)
    for arm in range(len(pull_counts)):
        cost = arms.costs[arm]
        key = (1, 0.0, cost) if is_ordered_before(arms, last_arm, arm) else (0, arms.progress[arm], cost)
        if pull_counts[arm] >= max_arm_pulls:
            key = (2, pull_counts[arm], cost)
        if active[arm] and key < best_key:
            best_arm, best_key = arm, key
    return best_arm


PLANNING_RULE = SamplingRule(create_planning_state, update_plans, select_from_plan)
