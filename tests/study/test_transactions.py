"""Calls are atomic: under KeyboardInterrupt at any point, and between threads."""

import contextvars
import itertools
import math
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from study_cases import ARMS, QUESTIONS, create_problem

import goodarms as ga
from goodarms.jit.tiered import TieredKernel
from goodarms.study import study as study_module
from goodarms.study.batch_scheduler import BatchScheduler

PACKAGE_DIRECTORY, STUDY_DIRECTORY = str(Path(ga.__file__).parent), str(Path(study_module.__file__).parent)
MAX_INJECTIONS = 30
pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore:pending asks", "ignore:.*look skewed", "ignore:the verdict excludes"),
]


def run_with_interrupt(call, study, event_index):
    """Raise KeyboardInterrupt at one trace event, and return the number of events before it.

    The events are the lines run in `study` and the calls of other functions of the package. The transaction
    wrapper's own lines are left out: an interrupt after its commit is one after the call.
    """
    event_count = 0

    def trace(frame, event, _):
        nonlocal event_count
        code = frame.f_code
        if not code.co_filename.startswith(PACKAGE_DIRECTORY) or code.co_name == "run_transaction":
            return None
        if event in ("call", "line"):
            if event_count == event_index:
                raise KeyboardInterrupt
            event_count += 1
        return trace if code.co_filename.startswith(STUDY_DIRECTORY) else None

    previous_trace = sys.gettrace()
    sys.settrace(trace)
    try:
        contextvars.copy_context().run(call, study)  # confines an np.errstate whose exit is skipped
    finally:
        sys.settrace(previous_trace)
    return event_count


def create_open_study(question, rewards):
    study = ga.Study(create_problem(question, rewards), ARMS)
    study.add_results({"a": [0.2, 0.4, 0.3], "b": [0.9, 0.6]})
    study.ask(2)
    study.tell("c", 0.7)
    return study


def create_study_before_verdict():
    study = ga.Study(create_problem(), ARMS)
    study.add_totals({"a": 30}, {"a": 30})
    return study


def create_decided_study():
    study = create_study_before_verdict()
    assert study.verdict.answer == "positive"
    study.add_totals({"a": 60}, {"a": 0})
    return study


def create_sequential_study(has_pending_ask):
    study = ga.Study(create_problem(), ARMS, seed=3, algorithm="murphy")
    for step in range(5):
        study.tell(study.ask(), step % 2)
    study.ask(int(has_pending_ask))
    return study


def describe_behavior(study):
    """Return the record, and then the verdict and the choices after further results."""
    description = [study.observations().to_csv(), study.table().to_csv(float_format="%.3g")]
    for arm in study.list_pending():
        study.tell(arm, 0)
    if isinstance(study._state.scheduler, BatchScheduler):
        study.add_results({"a": [0] * 30})  # undoes a verdict that has not been read
    for _ in range(3):
        description.append(verdict := study.verdict)
        if verdict.answer == "undecided":
            study.tell(arm := study.ask(), 1)
            description.append(arm)
    return description


CALLS = {
    "add_data": lambda study: study.add_data(pd.DataFrame({"arm": list("abd"), "reward": [1, 0.5, 0]})),
    "add_results": lambda study: study.add_results({"a": [1, 0.5], "d": [0.1]}),
    "add_totals": lambda study: study.add_totals([3, 0, 2, 2], [1, 0, 1, 1], sds=[0.1] * 4),
    "ask": lambda study: study.ask(4),
    "ask_among": lambda study: study.ask(2, among=["a", "d"]),
    "tell": lambda study: study.tell(ARMS[study._state.totals.pending.argmax()], 1),
    "cancel": lambda study: study.cancel(ARMS[study._state.totals.pending.argmax()]),
    "verdict": lambda study: study.verdict,
    "table": lambda study: study.table(),
    "remaining": lambda study: study.remaining(),
}
RECORD = create_decided_study().observations()
CASES = {
    **{
        f"bounded-{name}": (lambda: create_open_study(ga.AtLeast(2), ga.Bounded(0, 1)), call)
        for name, call in CALLS.items()
    },
    "unknown_sd-ask": (lambda: create_open_study(ga.Find(2), ga.Gaussian()), CALLS["ask"]),
    "known_sd-add_data": (lambda: create_open_study(ga.Classify(), ga.Gaussian(1)), CALLS["add_data"]),
    "deciding-verdict": (create_study_before_verdict, CALLS["verdict"]),
    "deciding-tell_missing": (create_study_before_verdict, lambda study: study.tell_missing("a")),
    "decided-add_totals": (create_decided_study, CALLS["add_totals"]),
    "empty-record": (lambda: ga.Study(create_problem(), ARMS), lambda study: study.add_data(RECORD)),
    "empty-record_without_key": (
        lambda: ga.Study(create_problem(), ARMS),
        lambda study: study.add_data(RECORD.drop(columns="problem")),
    ),
    "known_sd-add_results": (lambda: create_open_study(ga.Classify(), ga.Gaussian(1)), CALLS["add_results"]),
    "bounded-add_results_with_missing": (
        lambda: create_open_study(ga.Find(2), ga.Bounded(0, 1)),
        lambda study: study.add_results({"a": [1, None], "b": [0.5]}),
    ),
    "sequential-ask": (lambda: create_sequential_study(False), lambda study: study.ask()),
    "sequential-tell": (lambda: create_sequential_study(True), CALLS["tell"]),
}


@pytest.fixture(scope="module", autouse=True)
def compiled_kernels():
    """Switch to compiled kernels now, so that the number of trace events is the same in each run of a call."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("goodarms.jit.tiered.LOAD_SECONDS", -math.inf)
        patch.setattr(TieredKernel, "_switch_seconds", property(lambda _: -math.inf))
        for create_study, _ in CASES.values():
            describe_behavior(create_study())


@pytest.mark.parametrize("case", CASES)
def test_call_changes_nothing_if_interrupted(case):
    create_study, call = CASES[case]
    expected = describe_behavior(create_study())
    event_count = run_with_interrupt(call, create_study(), None)
    for event_index in np.unique(np.linspace(0, event_count - 1, MAX_INJECTIONS).astype(int)):
        study = create_study()
        with pytest.raises(KeyboardInterrupt):
            run_with_interrupt(call, study, event_index)
        assert describe_behavior(study) == expected, event_index


def test_interrupts_reach_every_module_that_changes_state():
    modules = set()

    def trace(frame, *_):
        if frame.f_code.co_filename.startswith(STUDY_DIRECTORY):
            modules.add(Path(frame.f_code.co_filename).stem)

    for create_study, call in CASES.values():
        study, previous_trace = create_study(), sys.gettrace()
        sys.settrace(trace)
        try:
            call(study)
        finally:
            sys.settrace(previous_trace)
    expected = (
        "study state totals pending arm_set evaluator labels batch_scheduler sequential_scheduler records"
    )
    assert modules >= {*expected.split(), "transactions"}


def test_restore_interrupted_before_commit_keeps_problem_key(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    study = ga.Study(create_problem(), ARMS)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ga.Study, "_commit", interrupt)
        study.add_data(RECORD.drop(columns="problem"))
    study.add_data(RECORD)
    pd.testing.assert_frame_equal(study.observations(), RECORD)


def test_rollback_is_repeated_if_interrupted():
    study = create_decided_study()
    with pytest.raises(KeyboardInterrupt):
        run_with_interrupt(
            CALLS["tell"], study, run_with_interrupt(CALLS["tell"], create_decided_study(), None) - 1
        )
    for event_index in itertools.count(step=23):
        try:
            run_with_interrupt(repr, study, event_index)
        except KeyboardInterrupt:
            continue
        break
    assert event_index > 50
    assert describe_behavior(study) == describe_behavior(create_decided_study())


def test_ask_stops_after_one_kernel_call_on_sigint(monkeypatch):
    study, call_sizes, call_kernel = ga.Study(create_problem(), ARMS), [], BatchScheduler._call_kernel

    def call_kernel_and_signal(scheduler, arms, is_selecting):
        call_kernel(scheduler, arms, is_selecting)
        call_sizes.append(len(arms))
        signal.raise_signal(signal.SIGINT)

    # A background job ignores SIGINT.
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(BatchScheduler, "_call_kernel", call_kernel_and_signal)
            study.ask(1_000_000)
    finally:
        signal.signal(signal.SIGINT, previous_handler)
    assert (call_sizes, study.list_pending()) == ([10_000], [])
    assert study.ask(25_000) == ga.Study(create_problem(), ARMS).ask(25_000)


def test_verdict_stays_final_after_failed_ask_reports_it():
    study = create_study_before_verdict()
    with pytest.raises(ValueError, match="the study is over"):
        study.ask()
    study.add_totals({"a": 60}, {"a": 0})
    assert study.verdict.answer == "positive"


@pytest.mark.parametrize("question", QUESTIONS)
def test_concurrent_calls_equal_serial_calls(question):
    problem, arms = create_problem(question, delta=1e-100), range(50)
    study = ga.Study(problem, arms)

    def run_worker(worker):
        for step in range(40):
            for arm in study.ask(50):
                study.tell(arm, (step + worker) % 2)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run_worker, range(4)))
    assert study.table()[["count", "pending"]].sum().tolist() == [8000, 0]
    assert study.ask(100) == ga.Study(
        problem, arms, data=study.observations().query("status == 'result'")
    ).ask(100)


def test_interrupted_state_update_counts_results_once(monkeypatch):
    original_call = TieredKernel.__call__

    def create_study():
        study = ga.Study(ga.Problem(ga.FindOne(), 0.5, rewards=ga.Bounded(0, 1)), ["a", "b"])
        study.add_results({"a": [0.55] * 20})
        return study

    def call_and_interrupt(*arguments, **keywords):
        original_call(*arguments, **keywords)
        raise KeyboardInterrupt

    study = create_study()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(TieredKernel, "__call__", call_and_interrupt)
        _ = study.verdict
    pd.testing.assert_frame_equal(study.table(), create_study().table())
