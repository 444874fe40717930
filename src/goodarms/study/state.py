"""A study's event log, and everything that is derived from it."""

import math
from collections.abc import Iterable

import numpy as np

from goodarms.exceptions import DataError
from goodarms.questions.decision_rule import UNDECIDED
from goodarms.study.arm_set import ArmSet
from goodarms.study.batch_scheduler import BatchScheduler
from goodarms.study.definition import StudyDefinition
from goodarms.study.evaluator import DecisionEvaluator
from goodarms.study.events import Batch, Event, Look, Result
from goodarms.study.scheduler import Scheduler
from goodarms.study.sequential_scheduler import SequentialScheduler
from goodarms.study.totals import ArmTotals


class StudyState:
    """The replay of `events`. Only `append_event` changes the log, so any prefix of it is a consistent study."""

    def __init__(self, definition: StudyDefinition, events: Iterable[Event] = ()) -> None:
        self.definition, self.totals = definition, ArmTotals(definition.problem, len(definition.arms))
        scheduler_class = BatchScheduler if definition.algorithm.is_order_invariant else SequentialScheduler
        self.scheduler: Scheduler = scheduler_class(definition, self.totals)
        self.evaluator = DecisionEvaluator(definition, self.totals, self.scheduler)
        self.events: list[Event] = []
        self.is_decided = False  # whether a look has given an answer
        self._unevaluated_arms = ArmSet()
        for event in events:
            self.append_event(event)

    def append_event(self, event: Event) -> None:
        """Validate `event`, append it to the log, and apply it. After the verdict it is only appended."""
        if isinstance(event, Look):
            self.events.append(event)
            if event.answer != UNDECIDED and not self.is_decided:
                self.evaluator.finalize_verdict(event)
                self.is_decided = True
            return
        if not self.definition.problem.rewards.is_bounded:
            self._reject_missing_results(event)
        self.scheduler.validate_event(event)
        self.events.append(event)
        if not self.is_decided:
            changed_arms = self.totals.apply_event(event)
            self.scheduler.observe_event(event, changed_arms)
            self._unevaluated_arms.add_arms(changed_arms)

    def take_look(self) -> DecisionEvaluator:
        """Evaluate the results and log the look, unless the verdict is final or nothing has changed."""
        if self._unevaluated_arms and not self.is_decided:
            self.append_event(self.evaluator.evaluate_results(self._unevaluated_arms.pop_all()))
        return self.evaluator

    def _reject_missing_results(self, event: Event) -> None:
        match event:
            case Result() if math.isnan(event.reward):
                arm = event.arm
            case Batch() if (is_missing := np.isnan(event.sums)).any():
                arm = event.arms.item(is_missing.argmax())
            case _:
                return
        raise DataError(
            f"arm {self.definition.arms[arm]!r}: a missing result has no worst case under Gaussian rewards. State "
            "bounds instead or, if results go missing for reasons unrelated to their value, cancel the ask or leave "
            "the row out"
        )
