"""A study's record: its results and pending requests as a DataFrame. docs/live-studies.md defines the columns."""

import math
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
lazy import pandas as pd

from goodarms.questions.decision_rule import UNDECIDED
from goodarms.study.definition import StudyDefinition
from goodarms.study.events import Batch, Event, Look, Request, Result, Samples
from goodarms.study.state import StudyState
from goodarms.utils.arrays import Flags

RESULT, TOTAL, PENDING, MISSING, LATE = STATUSES = "result", "total", "pending", "missing", "late"
RECORD_COLUMNS = ("step", "status", "count", "sum")  # these tell a record from a table of plain results
_RESULT_EVENTS = {Result, Batch, Samples}


class Record(NamedTuple):
    """The validated rows of a record."""

    rows: Batch
    is_pending: Flags
    is_late: Flags
    problem_key: str | None  # identifies the problem whose verdict the late rows follow


def format_problem_key(definition: StudyDefinition) -> str:
    """Return the text by which a record identifies its problem. Stored records contain it."""
    return f"{definition.problem!r}, K={len(definition.arms)}"


def export_record(state: StudyState) -> pd.DataFrame:
    """Return the record of `state`. Its first late row holds the problem key."""
    events = state.events
    end = len(events)
    if state.is_decided:
        end = next(i for i, event in enumerate(events) if type(event) is Look and event.answer != UNDECIDED)
    pending = Batch.from_columns(np.array(state.totals.list_pending(), np.int64), 1, math.nan)
    counted, late = _collect_batches(events[:end]), _collect_batches(events[end:])
    arms, counts, values, sds, is_total = (
        np.concatenate([batch[column] for batch in (*counted, *late, pending)]) for column in range(5)
    )
    late_start, pending_start = sum(len(batch.arms) for batch in counted), len(arms) - len(pending.arms)
    statuses = np.array([RESULT], object).repeat(len(arms))  # the rows share five strings
    statuses[is_total], statuses[np.isnan(values)] = TOTAL, MISSING
    statuses[late_start:pending_start], statuses[pending_start:] = LATE, PENDING
    is_total[late_start:] = False
    # A sum has its own column, so that no reader of `reward` takes it for one result.
    is_sum = (counts > 1) | is_total
    record = pd.DataFrame(
        {
            "step": np.arange(len(arms)),
            "arm": pd.Series(list(map(state.definition.arms.__getitem__, arms.tolist())), dtype=object),
            "reward": np.where(is_sum, math.nan, values),
            "status": statuses.tolist(),
            "count": counts.astype(np.int64),
            "sum": np.where(is_sum, values, math.nan),
        }
        | ({} if np.isnan(sds).all() else {"sd": sds}),
        copy=False,
    )
    if state.definition.has_problem_key and late_start < pending_start:
        record["problem"] = pd.Series({late_start: format_problem_key(state.definition)})
    return record


def _collect_batches(events: list[Event]) -> list[Batch]:
    """Return the results among `events`, with each run of single results merged into one batch."""
    batches: list[Batch] = []
    results = [event for event in events if type(event) in _RESULT_EVENTS]
    for event_class, group in groupby(results, type):
        if event_class is Result:
            arms, rewards, _ = zip(*group, strict=True)
            batches.append(Batch.from_columns(np.array(arms, np.int64), 1, rewards))
        else:
            batches += (event.to_batch() if isinstance(event, Samples) else event for event in group)  # type: ignore[misc]
    return batches


def replay_record(definition: StudyDefinition, record: Record, ends_with_look: bool) -> StudyState:
    """Return the study that has the rows of `record`, with a look before the late ones.

    If that look gives no answer, the late rows count like any others.
    """
    state = StudyState(definition)
    rows, is_pending = record.rows.select_rows(~record.is_late), record.is_pending[~record.is_late]
    for start, stop in pairwise(np.flatnonzero(np.diff(is_pending.astype(int), prepend=-1, append=-1))):
        batch = rows.select_rows(slice(start, stop))
        if is_pending[start]:
            arms = np.repeat(batch.arms, batch.counts.astype(np.int64))
            state.append_event(Request(state.totals.request_count, tuple(arms.tolist())))
        else:
            state.append_event(batch)
    if record.is_late.any():
        state.take_look()
        state.append_event(record.rows.select_rows(record.is_late))
    if ends_with_look:
        state.take_look()
    return state


def count_late_rows(record: Record) -> Record:
    """Return `record` with its late rows as ordinary ones. They go last, so they close the requests they answered."""
    order = np.argsort(record.is_late, kind="stable")
    return Record(
        record.rows.select_rows(order), record.is_pending[order], np.zeros_like(record.is_late), None
    )
