"""A study is the replay of its event log."""

import pickle
from collections import defaultdict, deque
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from study_cases import ALL_QUESTIONS, ARMS, create_problem

import goodarms as ga
from goodarms.exceptions import GoodarmsError
from goodarms.study.arm_table import create_arm_table
from goodarms.study.evaluator import DecisionEvaluator
from goodarms.study.events import Batch, Cancellation, Look, Request, Result, Samples
from goodarms.study.records import export_record
from goodarms.study.state import StudyState

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CALLS = {
    "ask": lambda study, arm, reward: study.ask(),
    "ask_among": lambda study, arm, reward: study.ask(3, among=[arm]),
    "ask_and_tell": lambda study, arm, reward: study.tell(study.ask(), reward),
    "tell": lambda study, arm, reward: study.tell(arm, reward),
    "tell_missing": lambda study, arm, reward: study.tell_missing(arm),
    "cancel": lambda study, arm, reward: study.cancel(arm),
    "add_data": lambda study, arm, reward: study.add_data(
        pd.DataFrame({"arm": [arm, "a"], "reward": reward})
    ),
    "add_results": lambda study, arm, reward: study.add_results({arm: [reward] * 30}),
    "add_totals": lambda study, arm, reward: study.add_totals({arm: 2}, {arm: 2 * reward}, sds={arm: 0}),
    "verdict": lambda study, arm, reward: study.verdict,
}
HISTORIES = st.lists(
    st.tuples(st.sampled_from(list(CALLS)), st.sampled_from(ARMS), st.sampled_from([1, 0])),
    min_size=5,
    max_size=20,
)
PROBLEMS = st.builds(
    create_problem,
    st.sampled_from(ALL_QUESTIONS),
    st.sampled_from([ga.Bernoulli(), ga.Bounded(0, 1), ga.Gaussian(0.5), ga.Gaussian()]),
    st.just(0.3),
)


def apply_call(study, name, arm, reward):
    with suppress(GoodarmsError):
        CALLS[name](study, arm, reward)


def copy_by_pickle(study):
    return pickle.loads(pickle.dumps(study))


def describe_state(state):
    totals = state.totals
    return (
        export_record(state).to_csv(),
        [totals.get_oldest_request(arm) for arm in range(len(ARMS))],
        (totals.request_count, totals.sums.tolist(), totals.update_states().tolist()),
        state.is_decided and state.evaluator.verdict,
    )


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=40)
@given(PROBLEMS, st.sampled_from(["scout", "scout", "hdoc"]), HISTORIES)
def test_replay_of_log_prefix_equals_study_at_that_time(problem, algorithm, history):
    study, expected = ga.Study(problem, ARMS, algorithm=algorithm), {}
    for call in history:
        apply_call(study, *call)
        repr(study)  # completes any rollback
        expected[len(study._state.events)] = describe_state(study._state)
    definition, events = study._state.definition, study._state.events
    for event_count in range(len(events) + 1):
        state = StudyState(definition, events[:event_count])  # a prefix inside a call is valid too
        if event_count in expected:
            assert describe_state(state) == expected[event_count]
    assert state.take_look().verdict == study._state.take_look().verdict
    pd.testing.assert_frame_equal(create_arm_table(state.totals, ARMS), study.table(), rtol=1e-3)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=60)
@given(PROBLEMS, HISTORIES)
@example(
    create_problem(),
    [("ask_among", "b", 1), ("add_results", "a", 1), ("verdict", "a", 1), *[("cancel", "b", 1)] * 2],
)
def test_request_ids_are_unique_and_closed_at_most_once(problem, history):
    study = ga.Study(problem, ARMS)
    for call in history:
        apply_call(study, *call)
        study = copy_by_pickle(study) if call[1] == "d" else study
    pending_arms = study.list_pending()
    issued_ids, pending_ids, is_decided = [], defaultdict(deque), False
    for event in study._state.events:
        match event:
            case Request(first_id, arms):
                for request_id, arm in enumerate(arms, first_id):
                    issued_ids.append(request_id)
                    pending_ids[arm].append(request_id)
            case Result(arm, _, None):
                assert is_decided or not pending_ids[arm]
            case Result(arm, _, request_id) | Cancellation(arm, request_id):
                assert pending_ids[arm].popleft() == request_id
            case Batch(arms, counts) | Samples(arms, counts) if not is_decided:
                for arm, count in zip(arms, counts, strict=True):
                    for _ in range(min(int(count), len(pending_ids[arm]))):
                        pending_ids[arm].popleft()
            case Look(answer):
                is_decided = bool(answer)
    assert issued_ids == list(range(len(issued_ids)))
    assert pending_arms == [ARMS[arm] for arm in sorted(pending_ids) for _ in pending_ids[arm]]


@pytest.mark.slow
@pytest.mark.parametrize(("is_read", "expected"), [(False, "undecided"), (True, "positive")])
def test_pickle_adds_no_look_and_loses_none(is_read, expected):
    study = ga.Study(create_problem(), ["a"])
    for index, reward in enumerate([1] * 30 + [0] * 30):
        if is_read and index == 30:
            assert study.verdict.answer == "positive"
        study.tell("a", reward)
        study = copy_by_pickle(study)
    assert sum(isinstance(event, Look) for event in study._state.events) == is_read
    assert study.verdict.answer == expected


def test_look_is_logged_only_after_a_change():
    study = ga.Study(create_problem(), ["a"])
    for _ in range(2):
        study.tell("a", 1)
        assert study.verdict == study.verdict
    assert [type(event) for event in study._state.events] == [Result, Look, Result, Look]


@pytest.mark.parametrize("question", ALL_QUESTIONS)
def test_final_verdict_survives_pickle_without_evaluation(question, monkeypatch):
    study = ga.Study(create_problem(question), ARMS)
    study.add_totals([100] * 4, [90, 10, 95, 5])
    expected = study.verdict
    study.add_totals([900] * 4, [0] * 4)
    monkeypatch.delattr(DecisionEvaluator, "evaluate_results")
    assert copy_by_pickle(study).verdict == expected
    assert expected.answer == "positive"
