"""Turn what the stopping rule proves into the verdict that a study may give on real data."""

from dataclasses import replace

import numpy as np

from goodarms.questions.decision_rule import ANSWERS, NEGATIVE, NO_ARM, POSITIVE, UNDECIDED
from goodarms.study.definition import StudyDefinition
from goodarms.study.events import Look
from goodarms.study.labels import LabelFilter
from goodarms.study.scheduler import Scheduler
from goodarms.study.sigma_check import count_required_results
from goodarms.study.totals import ArmTotals
from goodarms.study.verdict import Verdict
from goodarms.utils.arrays import Integers

_INCONCLUSIVE = Look()


class DecisionEvaluator:
    """Withholds a proved answer while results are pending, are too few to test the model, or contradict it."""

    def __init__(self, definition: StudyDefinition, totals: ArmTotals, scheduler: Scheduler) -> None:
        self._definition, self._totals, self._scheduler = definition, totals, scheduler
        self._rule = definition.problem.create_decision_rule(len(definition.arms))
        self._labels = LabelFilter(totals)
        self._required_results: Integers | None = None  # per arm, while the test of σ waits for any
        self.verdict = Verdict(ANSWERS[UNDECIDED], None, definition.problem, len(definition.arms))
        self.violation: str | None = None  # how the results contradict the model, as of the last evaluation

    def evaluate_results(self, changed_arms: Integers) -> Look:
        """Update the undecided verdict, and return the event that records this look."""
        totals, rewards = self._totals, self._definition.problem.rewards
        answer, identified = self._scheduler.decide()
        if self._labels.update_labels(changed_arms, self._scheduler.get_labels(changed_arms)):
            self.verdict = self._create_verdict(Look(labels=self._labels.reported))
        self.violation, self._required_results = None, self._count_required_results(answer, identified)
        has_too_few_results = answer != UNDECIDED and self._required_results is not None
        is_proved = answer != UNDECIDED and not has_too_few_results
        # Without a worst case, the slow results may be the bad ones.
        awaits_pending = is_proved and totals.pending_count > 0 and not rewards.is_bounded
        if (has_too_few_results, awaits_pending) != (
            self.verdict.too_few_results,
            self.verdict.awaits_pending,
        ):
            self.verdict = replace(
                self.verdict, too_few_results=has_too_few_results, awaits_pending=awaits_pending
            )
        if not is_proved or awaits_pending:
            return _INCONCLUSIVE
        self.violation = totals.find_violation(totals.samples)
        return _INCONCLUSIVE if self.violation else self._create_final_look(answer, identified)

    def finalize_verdict(self, look: Look) -> None:
        """Set the verdict from a look that has an answer."""
        self.verdict = self._create_verdict(look)

    def list_required_pulls(self) -> list[int]:
        """Return the pulls that the test of σ waits for, and that have not been requested yet."""
        if self._required_results is None:
            return []
        counts = np.maximum(self._required_results - self._totals.pending, 0).astype(np.int64)
        return np.repeat(np.arange(len(counts)), counts).tolist()

    def _count_required_results(self, answer: int, identified: list[int]) -> Integers | None:
        if not self._totals.is_testable:
            return None
        if answer == UNDECIDED and not (identified := self._labels.list_withheld_good_arms()):
            return None
        counts = count_required_results(self._totals, self._rule, answer, identified)
        return counts if counts.any() else None

    def _create_final_look(self, answer: int, identified: list[int]) -> Look:
        labels = self._labels.compute_final_labels()
        labels[identified] = POSITIVE
        required_count = self._rule.required_good if answer == POSITIVE else self._rule.required_bad
        if required_count == len(labels) and not identified:  # the answer is a statement about every arm
            labels[:] = answer
        return Look(answer, identified[0] if identified and answer == POSITIVE else NO_ARM, labels)

    def _create_verdict(self, look: Look) -> Verdict:
        names = self._definition.arms
        good, bad = (
            tuple(map(names.__getitem__, np.flatnonzero(look.labels == label).tolist()))
            for label in (POSITIVE, NEGATIVE)
        )
        first_arm = None if look.first_arm == NO_ARM else names[look.first_arm]
        return Verdict(ANSWERS[look.answer], first_arm, self._definition.problem, len(names), good, bad)
