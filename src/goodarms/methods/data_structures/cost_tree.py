"""An order-statistic tree of the arms, sorted by (cost, arm). An update or a query takes O(log K).

It is a treap (Seidel and Aragon 1996): a binary search tree that is also a max-heap on hashed priorities. Its shape
is a function of the costs alone, so even the rounding of its sums is independent of the order of updates.
"""

from typing import NamedTuple

import numpy as np

from goodarms.engine.counter_rng import generate_word
from goodarms.engine.state import Run, floats, integers
from goodarms.jit.decorators import jit_callable, jit_inline, jit_setup
from goodarms.jit.float_keys import MAX_KEY, compute_tag_mask, encode_with_tag
from goodarms.utils.arrays import Floats, Integers


class CostTree(NamedTuple):
    """One node per arm, and the null node K, which represents an empty subtree."""

    costs: Floats
    progress: Floats
    children: Integers  # node j has its left child in slot 2j and its right in 2j + 1; slot 2K holds the root
    priorities: Integers
    # Aggregates over each node's subtree.
    sizes: Integers
    cost_sums: Floats
    min_progress_keys: Integers
    path: Integers  # scratch space for the nodes whose aggregates are outdated
    arm_mask: int


@jit_setup
def create_cost_tree(run: Run, cost: float) -> CostTree:
    """Allocate a tree in which every arm has this `cost` and zero progress. Call `build_tree` before any query."""
    node_count = run.K + 1
    tree = CostTree(
        floats(run, run.K),
        floats(run, run.K),
        integers(run, 2 * node_count),
        integers(run, node_count),
        integers(run, node_count),
        floats(run, node_count),
        integers(run, node_count),
        integers(run, node_count),
        compute_tag_mask(run.K),
    )
    tree.costs[:] = cost
    return tree


@jit_inline
def is_tree_built(tree: CostTree) -> bool:
    """Return whether `build_tree` has been called. Until then, an update takes O(1)."""
    return tree.sizes[0] > 0


@jit_callable
def build_tree(tree: CostTree) -> None:
    """Insert all the arms."""
    null = len(tree.costs)
    tree.children[2 * null], tree.priorities[null], tree.min_progress_keys[null] = null, -1, MAX_KEY
    for arm in range(null):
        tree.priorities[arm] = generate_word(np.uint64(0), arm) >> np.uint64(1)
        _insert_node(tree, arm)


@jit_callable
def set_cost_and_progress(tree: CostTree, arm: int, cost: float, progress: float) -> None:
    """Set the `cost` of `arm`, which must be finite, and its `progress`."""
    if is_tree_built(tree):
        _remove_node(tree, arm)
    tree.costs[arm], tree.progress[arm] = cost, progress
    if is_tree_built(tree):
        _insert_node(tree, arm)


@jit_callable
def find_min_progress_arm(tree: CostTree, last_arm: int) -> int:
    """Return the arm with the least progress among `last_arm` and its predecessors. Ties go to the lowest arm."""
    min_key, node = MAX_KEY, get_root(tree)
    while node != len(tree.costs):
        is_in_prefix = not is_ordered_before(tree, last_arm, node)
        if is_in_prefix:
            min_key = min(
                min_key,
                _compute_progress_key(tree, node),
                tree.min_progress_keys[np.uint64(get_child(tree, node, 0))],
            )
        node = get_child(tree, node, is_in_prefix)
    return min_key & tree.arm_mask


@jit_inline
def get_root(tree: CostTree) -> int:
    """Return the root node."""
    return get_child(tree, len(tree.costs), 0)


@jit_inline
def get_child(tree: CostTree, node: int, is_right: int) -> int:
    """Return a child of `node`. An unsigned index skips numba's wraparound check for negative indices."""
    return tree.children[np.uint64(2 * node + is_right)]


@jit_inline
def is_ordered_before(tree: CostTree, arm: int, other_arm: int) -> bool:
    """Return whether `arm` precedes `other_arm`, without branching."""
    cost, other_cost = tree.costs[np.uint64(arm)], tree.costs[np.uint64(other_arm)]
    return (cost < other_cost) | ((cost == other_cost) & (arm < other_arm))


@jit_inline
def _compute_progress_key(tree: CostTree, arm: int) -> int:
    return encode_with_tag(tree.progress[np.uint64(arm)], arm, tree.arm_mask)


@jit_inline
def _find_slot(tree: CostTree, arm: int) -> tuple[int, int]:
    """Return the slot of `children` where `arm` belongs, and its depth. Store its ancestors in `path`."""
    slot, depth, node = 2 * len(tree.costs), 0, get_root(tree)
    while tree.priorities[np.uint64(node)] > tree.priorities[arm]:
        tree.path[depth] = node
        slot, depth = 2 * node + is_ordered_before(tree, node, arm), depth + 1
        node = tree.children[np.uint64(slot)]
    return slot, depth


@jit_callable
def _insert_node(tree: CostTree, arm: int) -> None:
    """Put `arm` in its slot, and split the subtree that was there between its two children."""
    slot, depth = _find_slot(tree, arm)
    node, left_slot, right_slot = tree.children[slot], 2 * arm, 2 * arm + 1
    tree.children[slot] = tree.path[depth] = arm
    while node != len(tree.costs):
        depth += 1
        tree.path[depth] = node
        if is_ordered_before(tree, node, arm):
            tree.children[left_slot], left_slot, node = node, 2 * node + 1, get_child(tree, node, 1)
        else:
            tree.children[right_slot], right_slot, node = node, 2 * node, get_child(tree, node, 0)
    tree.children[left_slot] = tree.children[right_slot] = node
    _update_aggregates(tree, depth + 1)


@jit_inline
def _remove_node(tree: CostTree, arm: int) -> None:
    """Merge the two subtrees of `arm` into its slot."""
    slot, depth = _find_slot(tree, arm)
    left, right, null = get_child(tree, arm, 0), get_child(tree, arm, 1), len(tree.costs)
    while left != null and right != null:
        if tree.priorities[left] > tree.priorities[right]:
            tree.children[slot] = tree.path[depth] = left
            slot, left = 2 * left + 1, get_child(tree, left, 1)
        else:
            tree.children[slot] = tree.path[depth] = right
            slot, right = 2 * right, get_child(tree, right, 0)
        depth += 1
    tree.children[slot] = min(left, right)
    _update_aggregates(tree, depth)


@jit_callable
def _update_aggregates(tree: CostTree, path_length: int) -> None:
    """Recompute the aggregates of the first `path_length` nodes in `path`, bottom-up."""
    for depth in range(path_length - 1, -1, -1):
        arm = tree.path[depth]
        node = np.uint64(arm)
        left, right = np.uint64(get_child(tree, arm, 0)), np.uint64(get_child(tree, arm, 1))
        tree.sizes[node] = tree.sizes[left] + 1 + tree.sizes[right]
        tree.cost_sums[node] = tree.cost_sums[left] + tree.costs[node] + tree.cost_sums[right]
        tree.min_progress_keys[node] = min(
            tree.min_progress_keys[left], _compute_progress_key(tree, arm), tree.min_progress_keys[right]
        )
