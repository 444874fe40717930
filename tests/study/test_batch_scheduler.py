"""The requests of order-invariant rules."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from study_cases import ALL_QUESTIONS, ARMS, QUESTIONS, create_problem, create_study_from_sums

import goodarms as ga


@pytest.mark.parametrize("question", QUESTIONS)
def test_ask_spreads_batch_and_cancel_reverts_it(question):
    study = ga.Study(create_problem(question), ARMS)
    batch = study.ask(40)
    assert min(batch.count(arm) for arm in ARMS) >= 5
    for arm in batch:
        study.cancel(arm)
    assert study.ask(40) == batch


@pytest.mark.slow
@pytest.mark.parametrize("question", ALL_QUESTIONS)
@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.integers(5, 25), min_size=4, max_size=4), st.sets(st.sampled_from(ARMS), min_size=1))
def test_ask_among_selects_only_available_arms_without_side_effects(question, sums, among):
    study, other_study = (create_study_from_sums(question, sums, 30, delta=1e-12) for _ in range(2))
    requested_arms = study.ask(60, among=among)
    assert len(requested_arms) == 60 and set(requested_arms) <= among
    for arm in requested_arms:
        study.cancel(arm)
    assert study.ask(10, among=ARMS) == other_study.ask(10)


@pytest.mark.parametrize("question", ALL_QUESTIONS)
def test_ask_among_selects_best_available_arm(question):
    study = create_study_from_sums(question, [9, 8, 7, 2], 10, delta=1e-6)
    assert study.ask(among=["d", "c"]) == "c"


def test_ask_skips_arms_that_pending_results_likely_classify():
    requested_arms = create_study_from_sums(ga.Find(2), [17, 16, 10, 10], 20, delta=1e-4).ask(200)
    assert min(requested_arms.count("a"), requested_arms.count("b")) > 20


@pytest.mark.parametrize("question", [ga.FindOne(), ga.AtLeast(1)])
def test_ask_does_not_stall_on_arm_with_missing_results(question):
    rng = np.random.default_rng(0)
    for _ in range(30):
        study = ga.Study(create_problem(question), ["lossy", "complete"])
        while study.verdict.answer == "undecided":
            arm = study.ask()
            if arm == "lossy" and rng.random() < 0.4:
                study.tell_missing(arm)
            else:
                study.tell(arm, rng.random() < 0.75)
            assert study._state.totals.request_count < 1000
