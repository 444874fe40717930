"""A tournament tree: the arm with the largest sampling index, when one index changes at a time.

Ties go to the lowest arm. While the leader's index stays above the runner-up's, an update takes O(1).
"""

import math

import numpy as np

from goodarms.engine.state import Run, integers
from goodarms.jit.decorators import jit_callable, jit_inline, jit_setup
from goodarms.jit.float_keys import MIN_KEY, compute_tag_mask, encode_with_tag
from goodarms.utils.arrays import Integers

# Node 1 is the root, and node j has the children 2j and 2j + 1. The unused node 0 holds the runner-up's key.
# The last element holds the leading arm, so that the next pull has no data dependency on its key.
type TournamentTree = Integers
_RUNNER_UP, _ROOT = 0, 1


@jit_setup
def new_ranking(run: Run) -> TournamentTree:
    """Create a tournament tree over all arms, in which every sampling index is −∞.

    Call it before the rule's loop.

    Parameters
    ----------
    run : Run
        The trial, whose scratch space holds the tree.

    Returns
    -------
    TournamentTree
        An opaque array to pass to `rank` and `leader`. It is valid until the trial ends.

    Examples
    --------
    A sampling rule that pulls each arm once, and then the arm with the largest empirical mean:

    >>> from goodarms.rules import leader, new_ranking, rank
    >>> def sample(run):
    ...     tree = new_ranking(run)
    ...     while True:
    ...         arm = run.now.pulls if run.now.pulls < run.K else leader(tree)
    ...         yield arm
    ...         rank(tree, arm, run.means[arm])
    """
    tree = integers(run, 2 * (compute_tag_mask(run.K) + 1) + 1)
    fill_indices(tree, 0, -math.inf)
    return tree


@jit_callable
def fill_indices(tree: TournamentTree, arm_count: int, index: float) -> None:
    """Set the sampling index of the first `arm_count` arms to `index`, and that of the others to −∞."""
    mask = _get_arm_mask(tree)
    key, padding_key = encode_with_tag(index, 0, mask), encode_with_tag(-math.inf, 0, mask)
    for arm in range(mask + 1):
        tree[mask + 1 + arm] = (key if arm < arm_count else padding_key) | (mask - arm)
    for node in range(mask, 0, -1):
        tree[node] = tree[2 * node]
    tree[_RUNNER_UP], tree[len(tree) - 1] = tree[mask + 2], 0


@jit_inline
def leader(tree: TournamentTree) -> int:
    """Return the arm with the largest sampling index, in O(1).

    Parameters
    ----------
    tree : TournamentTree
        The result of `new_ranking`.

    Returns
    -------
    int
        An arm from 0 to K − 1. Ties go to the lowest arm.
    """
    return tree[len(tree) - 1]


@jit_inline
def has_index_above(tree: TournamentTree, level: float) -> bool:
    """Return whether the largest sampling index exceeds `level`."""
    return tree[_ROOT] > encode_with_tag(level, _get_arm_mask(tree), _get_arm_mask(tree))


@jit_inline
def rank(tree: TournamentTree, arm: int, index: float) -> None:
    """Set the sampling index of one arm, in O(log K).

    Parameters
    ----------
    tree : TournamentTree
        The result of `new_ranking`, which is modified in place.
    arm : int
        An arm from 0 to K − 1.
    index : float
        Its new sampling index, which may be infinite. Indices that differ only in their lowest ⌈log₂ K⌉ bits
        are treated as tied.
    """
    key = encode_with_tag(index, _get_arm_mask(tree) - arm, _get_arm_mask(tree))
    if arm == leader(tree) and key > tree[_RUNNER_UP]:
        tree[_ROOT] = key
    else:
        _replay_matches(tree, arm, key)


@jit_callable
def _replay_matches(tree: TournamentTree, arm: int, key: int) -> None:
    if arm == leader(tree):
        max_key = tree[_RUNNER_UP]  # known in advance, so the next pull has no data dependency on the loop
        _propagate_key(tree, key)
    else:
        _propagate_key(tree, tree[_ROOT])  # the nodes below the root still hold the leader's old key
        max_key = _propagate_key(tree, key)
    runner_up_key, node = MIN_KEY, _get_leaf(tree, max_key)
    while node > 1:
        runner_up_key = max(runner_up_key, tree[np.uint64(node ^ 1)])
        node >>= 1
    tree[_ROOT], tree[_RUNNER_UP], tree[len(tree) - 1] = (
        max_key,
        runner_up_key,
        ~max_key & _get_arm_mask(tree),
    )


@jit_inline
def _propagate_key(tree: TournamentTree, key: int) -> int:
    """Store `key` in its leaf, update the ancestors below the root, and return the largest key."""
    node = _get_leaf(tree, key)
    while node > 1:
        tree[np.uint64(node)] = key  # an unsigned index skips numba's wraparound check
        key = max(key, tree[np.uint64(node ^ 1)])
        node >>= 1
    return key


@jit_inline
def _get_arm_mask(tree: TournamentTree) -> int:
    return (len(tree) >> 1) - 1


@jit_inline
def _get_leaf(tree: TournamentTree, key: int) -> int:
    return len(tree) - 2 - (key & _get_arm_mask(tree))
