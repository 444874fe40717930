"""`max_arms` keeps the error bound over runs on a table that gains arms."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goodarms as ga
from goodarms.data import Table
from goodarms.decision.evaluation import evaluate_table, reserve_delta
from goodarms.exceptions import InvalidArgumentError


def list_log_critical_values(problem, arm_count):
    rule = problem.create_decision_rule(arm_count)
    return rule.log_critical_value_good, rule.log_critical_value_bad, math.log(arm_count / problem.delta)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 20), st.integers(0, 50), st.integers(0, 1000), st.booleans())
def test_reserve_delta_keeps_critical_values_of_final_table(L, extra_arm_count, later_arm_count, is_classify):
    problem = ga.Problem(ga.Classify() if is_classify else ga.Find(L), 0.5, rewards=ga.Bernoulli())
    arm_count, max_arms = L + extra_arm_count, L + extra_arm_count + later_arm_count
    reserved = reserve_delta(problem, arm_count, max_arms)
    current, final = (
        list_log_critical_values(reserved, arm_count),
        list_log_critical_values(problem, max_arms),
    )
    assert np.greater_equal(current, np.subtract(final, 1e-9)).all()


def test_max_arms_requires_e_value_of_final_table():
    def is_identified(success_count, arm_count, max_arms):
        counts, sums, missing = np.zeros((3, arm_count), np.int64)
        counts[0], sums[0] = 100, success_count
        table = Table(tuple(map(str, range(arm_count))), counts, sums.astype(float), missing, None, True)
        problem = ga.Problem(ga.Classify(), 0.5, rewards=ga.Bernoulli())
        return bool(evaluate_table(table, problem, False, 0, max_arms).good)

    alone, reserved, final = (
        [is_identified(success_count, *arms) for success_count in range(62, 76)]
        for arms in ((1, None), (1, 50), (50, None))
    )
    assert reserved == final and sum(alone) > sum(final) > 0


@pytest.mark.parametrize(
    ("question", "max_arms", "message"), [(ga.FindOne(), 2, "has 3 arms"), (ga.AtLeast(2), 9, "pooled")]
)
def test_reserve_delta_rejects_unprovable_reservation(question, max_arms, message):
    with pytest.raises(InvalidArgumentError, match=message):
        reserve_delta(ga.Problem(question, 0.5, rewards=ga.Bernoulli()), 3, max_arms)
