"""The pickled state of a study, in every format.

| Format | State |
|---|---|
| 1 | `(record, ends_with_look)` |
| 2 | `(record, ends_with_look, has_version_1_rules)` |
| 3 | A dict with the event log, as tuples of built-in types and numpy arrays |
"""

from dataclasses import replace
from typing import Any

from goodarms.exceptions import DataError
from goodarms.study.arm_index import ArmIndex
from goodarms.study.definition import StudyDefinition
from goodarms.study.events import Batch, Cancellation, Look, Request, Result, Samples
from goodarms.study.frames import parse_frame
from goodarms.study.migrations.records import drop_unknown_problem_key, replay_unversioned_record
from goodarms.study.migrations.version_1 import Version1Definition
from goodarms.study.records import Record, replay_record
from goodarms.study.state import StudyState

FORMAT_VERSION = 3
_EVENT_CLASSES: dict[str, Any] = {
    "request": Request,
    "cancellation": Cancellation,
    "result": Result,
    "batch": Batch,
    "samples": Samples,
    "look": Look,
}
_EVENT_TAGS = {cls: (tag,) for tag, cls in _EVENT_CLASSES.items()}


def dump_state(state: StudyState) -> dict[str, Any]:
    """Return the state to pickle. It names no class, so classes can move between releases."""
    return {
        "format_version": FORMAT_VERSION,
        "rules_version": state.definition.rules_version,
        "has_problem_key": state.definition.has_problem_key,
        "events": [_EVENT_TAGS[type(event)] + event for event in state.events],
    }


def load_state(definition: StudyDefinition, index: ArmIndex, stored: dict[str, Any] | tuple) -> StudyState:
    """Invert `dump_state`, for a pickle of any format."""
    if isinstance(stored, dict):
        if stored["format_version"] > FORMAT_VERSION:
            raise DataError(
                f"this study has format {stored['format_version']}, and this version of goodarms reads up to "
                f"{FORMAT_VERSION}; upgrade goodarms"
            )
        if stored["rules_version"] == Version1Definition.rules_version:
            definition = Version1Definition.from_definition(definition)
        events = (_EVENT_CLASSES[entry[0]]._make(entry[1:]) for entry in stored["events"])
        return StudyState(replace(definition, has_problem_key=stored["has_problem_key"]), events)
    record = parse_frame(definition.problem, index, stored[0])
    assert isinstance(record, Record)
    match stored:
        case (_, ends_with_look, has_version_1_rules):
            rules = Version1Definition.from_definition(definition) if has_version_1_rules else definition
            state = replay_record(rules, record, ends_with_look)
        case _:
            state = replay_unversioned_record(
                definition, record, ends_with_look=stored[1], may_have_verdict=True
            )
    drop_unknown_problem_key(state, record)
    return state
