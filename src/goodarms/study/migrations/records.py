"""Restore a record. A record stores neither the version of its rules nor, before format 3, its problem."""

from dataclasses import replace

from goodarms.rewards import Bounded
from goodarms.study.advice import warn_caller
from goodarms.study.definition import StudyDefinition
from goodarms.study.events import Look
from goodarms.study.migrations.version_1 import Version1Definition
from goodarms.study.records import Record, count_late_rows, format_problem_key, replay_record
from goodarms.study.scheduler import OutOfOrderError
from goodarms.study.state import StudyState


def restore_record(definition: StudyDefinition, record: Record) -> StudyState:
    """Replay a user's `record`. Its late rows stay late unless they follow the verdict on another problem."""
    if record.problem_key not in (None, format_problem_key(definition)):
        record = count_late_rows(record)
    # A record does not say whether its verdict was read, and a verdict is final, so the replay ends with a look.
    has_late_rows = bool(record.is_late.any())
    state = replay_unversioned_record(definition, record, ends_with_look=True, may_have_verdict=has_late_rows)
    if record.problem_key is None:
        _warn_about_late_rows(state, record)
    drop_unknown_problem_key(state, record)
    return state


def replay_unversioned_record(
    definition: StudyDefinition, record: Record, ends_with_look: bool, may_have_verdict: bool
) -> StudyState:
    """Replay `record` under the current rules, unless it can only have come from those of version 0.1.0.

    That is so if the current rules would have requested other arms or, where it `may_have_verdict`, if only the
    earlier rules give one.
    """
    version_1 = Version1Definition.from_definition(definition)
    try:
        state = replay_record(definition, record, ends_with_look)
    except OutOfOrderError:
        return replay_record(version_1, record, ends_with_look)
    has_other_e_process = (
        isinstance(definition.problem.rewards, Bounded) and definition.algorithm.is_order_invariant
    )
    if may_have_verdict and has_other_e_process and not state.is_decided:
        earlier_state = replay_record(version_1, record, ends_with_look)
        return earlier_state if earlier_state.is_decided else state
    return state


def drop_unknown_problem_key(state: StudyState, record: Record) -> None:
    """Make `state`, the replay of `record`, export no problem key for late rows that came without one."""
    has_late_results = state.is_decided and not isinstance(state.events[-1], Look)
    if record.problem_key is None and has_late_results:
        state.definition = replace(state.definition, has_problem_key=False)


def _warn_about_late_rows(state: StudyState, record: Record) -> None:
    """Warn if the late rows of a record without a problem key would change the verdict of its replay, `state`."""
    if record.is_late.any() and state.is_decided and state.definition.algorithm.is_order_invariant:
        verdict = state.evaluator.verdict
        other = replay_record(
            state.definition, count_late_rows(record), ends_with_look=True
        ).evaluator.verdict
        if (verdict.answer, verdict.good) != (other.answer, other.good):
            warn_caller(
                f"the verdict excludes the record's {record.rows.counts[record.is_late].sum():,.0f} late results, "
                "and would differ with them. The record does not name its problem. If that was not this problem, "
                "count them by passing data=record.assign(problem='other')"
            )
