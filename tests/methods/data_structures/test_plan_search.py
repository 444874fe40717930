"""The search for the cheapest plan in a cost tree, against a full sort."""

from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodarms.methods.data_structures import plan_search
from goodarms.methods.data_structures.cost_tree import (
    build_tree,
    create_cost_tree,
    find_min_progress_arm,
    set_cost_and_progress,
)
from goodarms.methods.data_structures.plan_search import create_plans, find_cheapest_plan, set_plan_level

# Small integers produce many ties, and their sums are exact.
UPDATES = st.lists(st.tuples(st.integers(0, 39), st.integers(1, 12), st.integers(0, 5)), max_size=25)


def create_plans_with_levels(run, min_arm_count, levels):
    plans = create_plans(run, min_arm_count)
    for plan, level in enumerate(levels):
        set_plan_level(plans, plan, level)
    return plans


@pytest.mark.slow
@settings(max_examples=60)
@given(K=st.integers(1, 40), updates=UPDATES, seed=st.integers(0, 999))
def test_find_cheapest_plan_and_min_progress_arm_match_full_sort(run_factory, K, updates, seed):
    run, rng = run_factory(K), np.random.default_rng(seed)
    min_arm_count = int(rng.integers(1, K + 1))
    levels = np.sort(rng.integers(1, 60, K - min_arm_count + 1))[::-1].astype(float)
    tree, plans = create_cost_tree(run, 6.0), create_plans_with_levels(run, min_arm_count, levels)
    costs, progress = np.full(K, 6.0), np.zeros(K)
    build_tree(tree)
    for arm, cost, nats in updates:
        costs[arm % K], progress[arm % K] = cost, nats
        set_cost_and_progress(tree, arm % K, float(cost), float(nats))
        order = np.argsort(costs, kind="stable")
        pulls = levels * np.cumsum(costs[order])[min_arm_count - 1 :]
        plan_arms = order[: min_arm_count + pulls.argmin()]
        assert find_cheapest_plan(plans, tree, np.inf) == (pulls.min(), plan_arms[-1])
        assert find_cheapest_plan(plans, tree, pulls.min())[1] == K
        assert find_min_progress_arm(tree, plan_arms[-1]) == min(
            plan_arms, key=lambda arm: (progress[arm], arm)
        )


@pytest.mark.slow
@pytest.mark.parametrize("log_cost_sd", [0, 1])
def test_find_cheapest_plan_prunes_most_subtrees(run_factory, monkeypatch, log_cost_sd):
    K = 2000
    run = run_factory(K)
    tree, plans = (
        create_cost_tree(run, 1.0),
        create_plans_with_levels(run, 300, 1 + 500 / np.arange(1, K - 298)),
    )
    tree.costs[:] = np.random.default_rng(1).lognormal(0, log_cost_sd, K)
    build_tree(tree)
    bound_spy = Mock(wraps=plan_search._compute_lower_bound)
    monkeypatch.setattr(plan_search, "_compute_lower_bound", bound_spy)
    pulls = plans.levels * np.cumsum(np.sort(tree.costs))[299:]
    assert find_cheapest_plan(plans, tree, np.inf)[0] == pytest.approx(pulls.min(), rel=1e-12)
    assert 0 < bound_spy.call_count < 100
