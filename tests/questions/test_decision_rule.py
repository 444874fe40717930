"""Each question's decision rule, against its definition in docs/scout.md and docs/algorithms.md."""

import math
from itertools import product

import numpy as np
import pytest

import goodarms as ga
from goodarms.exceptions import InvalidArgumentError
from goodarms.questions import QUESTIONS
from goodarms.questions.decision_rule import ANSWERS, decide_by_counts

DELTA = 0.1
SIZES = [(1, 1), (2, 1), (4, 1), (5, 1), (1000, 1), (5, 5), (9, 2), (1000, 300)]
EXAMPLES = [ga.AtLeast(2), ga.FindOne(), ga.Find(2), ga.Classify()]


def compute_critical_values(question, K):
    rule = question.create_decision_rule(K, DELTA)
    return tuple(np.exp([rule.log_critical_value_good, rule.log_critical_value_bad]))


def test_examples_cover_every_question():
    assert {question.name for question in EXAMPLES} == set(QUESTIONS)


@pytest.mark.parametrize(("K", "m"), SIZES)
def test_find_critical_values_match_definition(K, m):
    A = max(K, (K - m) / 0.75) / DELTA
    assert compute_critical_values(ga.Find(m), K) == pytest.approx((A, m / (DELTA - (K - m) / A)))


@pytest.mark.parametrize(("K", "m"), SIZES)
def test_find_critical_values_have_union_bound_equal_to_delta(K, m):
    good_critical_value, bad_critical_value = compute_critical_values(ga.Find(m), K)
    assert K / good_critical_value <= DELTA * (1 + 1e-12)
    assert (K - m) / good_critical_value + m / bad_critical_value == pytest.approx(DELTA)
    assert bad_critical_value <= good_critical_value * (1 + 1e-12)


@pytest.mark.parametrize(("K", "L"), SIZES)
def test_at_least_critical_values_match_definition(K, L):
    assert compute_critical_values(ga.AtLeast(L), K) == pytest.approx(((K - L + 1) / DELTA, L / DELTA))


@pytest.mark.parametrize("K", [1, 2, 1000])
def test_classify_critical_values_match_definition(K):
    assert compute_critical_values(ga.Classify(), K) == pytest.approx((K / DELTA, K / DELTA))


@pytest.mark.parametrize(("question", "K"), list(product(EXAMPLES, [2, 3, 6])))
def test_decide_by_counts_answers_once_remaining_arms_are_irrelevant(question, K):
    rule = question.create_decision_rule(K, DELTA)
    for good_count in range(K + 1):
        for bad_count in range(K + 1 - good_count):
            possible_answers = {
                "positive" if total >= question.L else "negative"
                for total in range(good_count, K - bad_count + 1)
            }
            needs_labels = question == ga.Classify() and good_count + bad_count < K
            expected = "undecided" if len(possible_answers) > 1 or needs_labels else possible_answers.pop()
            assert ANSWERS[decide_by_counts(rule, good_count, bad_count)] == expected


@pytest.mark.parametrize(
    ("question", "max_identified", "is_bad_final", "pools_arms"),
    [
        (ga.AtLeast(2), 0, False, True),
        (ga.FindOne(), 1, False, False),
        (ga.Find(2), 2, False, False),
        (ga.Classify(), 5, True, False),
    ],
)
def test_tolerance_changes_only_is_bad_final(question, max_identified, is_bad_final, pools_arms):
    rule, tolerant_rule = (
        ga.Problem(question, 0.5, rewards=ga.Bernoulli(), tolerance=tolerance).create_decision_rule(5)
        for tolerance in (0, 0.1)
    )
    assert (rule.max_identified, rule.is_bad_final, rule.pools_arms) == (
        max_identified,
        is_bad_final,
        pools_arms,
    )
    assert tolerant_rule == rule._replace(is_bad_final=True)


@pytest.mark.parametrize("L", [0, 1.5, True, "2", math.inf])
def test_at_least_rejects_invalid_L(L):
    with pytest.raises(InvalidArgumentError, match="L must be an integer of at least 1"):
        ga.AtLeast(L)
