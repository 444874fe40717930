"""Branch and bound for the n that minimizes h(n)·S(n), where h decreases and S sums the n smallest costs.

Over the arms of a subtree, S lies above an increasing line and h above a decreasing one. The product of the lines
is smallest at an endpoint, which bounds every plan in between. The search therefore expands only a few subtrees
besides the path to the optimum.
"""

import math
from typing import NamedTuple

import numpy as np

from goodarms.engine.state import Run, floats, integers
from goodarms.jit.decorators import jit_callable, jit_inline, jit_setup
from goodarms.methods.data_structures.cost_tree import CostTree, get_child, get_root
from goodarms.utils.arrays import Floats, Integers


class Plans(NamedTuple):
    """The candidate plans. Plan j uses the `min_arm_count` + j cheapest arms."""

    min_arm_count: int
    levels: Floats  # h: the log e-value that each arm of the plan must reach
    min_decrements: Floats  # the smallest step of `levels`, up to this plan
    # The stack of unexpanded subtrees, with two entries per subtree in each array.
    integer_stack: Integers  # its root, and the number of arms that precede it
    float_stack: Floats  # the sum and the maximum of those arms' costs


@jit_setup
def create_plans(run: Run, min_arm_count: int) -> Plans:
    """Allocate the plans. Call `set_plan_level` for each of them, in order."""
    plan_count = run.K - min_arm_count + 1
    return Plans(
        min_arm_count,
        floats(run, plan_count),
        floats(run, plan_count),
        integers(run, 2 * run.K),
        floats(run, 2 * run.K),
    )


@jit_inline
def set_plan_level(plans: Plans, plan: int, level: float) -> None:
    """Set the `level` of `plan`, which must not exceed that of the previous plan."""
    plans.levels[plan] = level
    plans.min_decrements[plan] = (
        min(plans.min_decrements[plan - 1], plans.levels[plan - 1] - level) if plan else level
    )


@jit_callable
def find_cheapest_plan(plans: Plans, tree: CostTree, max_pulls: float) -> tuple[float, int]:
    """Return the pulls of the cheapest plan and its costliest arm, which is K if no plan is below `max_pulls`."""
    null_node, integer_stack, float_stack = len(tree.costs), plans.integer_stack, plans.float_stack
    best_pulls, best_plan, costliest_arm = max_pulls, -1, null_node
    node, prefix_size, prefix_sum, prefix_max, top = get_root(tree), 0, 0.0, 0.0, 0
    while True:
        if not (  # also true for NaN
            _compute_lower_bound(plans, prefix_size, tree.sizes[np.uint64(node)], prefix_sum, prefix_max)
            <= best_pulls
        ):
            if not top:
                return best_pulls, costliest_arm
            top -= 2
            node, prefix_size, prefix_sum, prefix_max = (
                integer_stack[top],
                integer_stack[top + 1],
                float_stack[top],
                float_stack[top + 1],
            )
            continue
        left, right, cost = get_child(tree, node, 0), get_child(tree, node, 1), tree.costs[np.uint64(node)]
        arm_count, cost_sum = (
            prefix_size + tree.sizes[np.uint64(left)] + 1,
            prefix_sum + tree.cost_sums[np.uint64(left)] + cost,
        )
        plan = arm_count - plans.min_arm_count
        if plan < 0:
            node, prefix_size, prefix_sum, prefix_max = right, arm_count, cost_sum, cost
            continue
        pulls = cost_sum * plans.levels[plan]
        if pulls < best_pulls or (pulls == best_pulls and plan < best_plan):
            best_pulls, best_plan, costliest_arm = pulls, plan, node
        # Expand the subtree in the descent direction first, so that the other can often be pruned.
        first, second = (left, prefix_size, prefix_sum, prefix_max), (right, arm_count, cost_sum, cost)
        if cost * plans.levels[plan] < cost_sum * plans.min_decrements[plan]:
            first, second = second, first
        node, prefix_size, prefix_sum, prefix_max = first
        integer_stack[top], integer_stack[top + 1], float_stack[top], float_stack[top + 1] = second
        top += 2


@jit_inline
def _compute_lower_bound(
    plans: Plans, prefix_size: int, subtree_size: int, prefix_sum: float, prefix_max: float
) -> float:
    """Return a lower bound on the pulls of the plans whose costliest arm is in a subtree, or NaN if none is."""
    first = max(prefix_size + 1 - plans.min_arm_count, 0)
    last = prefix_size + subtree_size - plans.min_arm_count
    if last < first:
        return math.nan
    level, last_sum = plans.levels[last], prefix_sum + subtree_size * prefix_max
    span = last - first
    first_bound = (last_sum - span * prefix_max) * (level + span * plans.min_decrements[last])
    return min(first_bound, last_sum * level)
