import numpy as np
import pytest

from goodarms.methods.data_structures.cost_tree import (
    build_tree,
    create_cost_tree,
    get_root,
    set_cost_and_progress,
)


def test_cost_tree_sums_are_bitwise_independent_of_update_order(run_factory):
    rng = np.random.default_rng(0)
    costs, trees = rng.lognormal(0, 5, 60), [create_cost_tree(run_factory(60), 1.0) for _ in range(2)]
    build_tree(trees[0])
    for tree in trees:
        for arm in rng.permutation(60):
            set_cost_and_progress(tree, arm, costs[arm], 0.0)
    build_tree(trees[1])
    assert trees[0].cost_sums.tolist() == trees[1].cost_sums.tolist()
    assert trees[0].cost_sums[get_root(trees[0])] == pytest.approx(costs.sum())
