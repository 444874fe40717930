"""The labels that a study may report while its answer is still open."""

from itertools import islice

import numpy as np

from goodarms.questions.decision_rule import POSITIVE, UNDECIDED
from goodarms.study.sigma_check import (
    MIN_DECIDING_ARM_RESULTS,
    MIN_DEGREES_OF_FREEDOM,
    MIN_IDENTIFIED_ARM_RESULTS,
)
from goodarms.study.totals import ArmTotals
from goodarms.utils.arrays import Flags, Integers


class LabelFilter:
    """Withholds a proved label until its arm passes the checks that a verdict needs."""

    def __init__(self, totals: ArmTotals) -> None:
        self._totals = totals
        self._proved, self.reported = np.zeros((2, len(totals.counts)), np.int64)
        self._withheld_arms = np.zeros(0, np.int64)

    def update_labels(self, arms: Integers, labels: Integers) -> bool:
        """Set the proved `labels` of the `arms` that have changed. Return whether `reported` has changed."""
        if not (
            len(self._withheld_arms) or np.count_nonzero(labels) or np.count_nonzero(self.reported[arms])
        ):
            return False
        self._proved[arms] = labels
        arms = np.union1d(arms, self._withheld_arms) if len(self._withheld_arms) else arms
        labels, previous = self._proved[arms], self.reported[arms]
        is_ready = (labels != UNDECIDED) & self._has_enough_results(arms)
        is_reported = is_ready & (is_ready.any() and self._is_model_plausible(arms[is_ready]))
        self.reported[arms] = labels * is_reported
        # A bad arm with too few results need not be tracked, since it is updated again when it gets one.
        self._withheld_arms = arms[~is_reported & (is_ready | (labels == POSITIVE))]
        return bool(np.count_nonzero(self.reported[arms] != previous))

    def list_withheld_good_arms(self) -> list[int]:
        """Return the arms that would be reported as good if they passed the checks."""
        return self._withheld_arms[self._proved[self._withheld_arms] == POSITIVE].tolist()

    def compute_final_labels(self) -> Integers:
        """Return `reported` with the withheld labels added, for when all the results together have passed."""
        labels, arms = (
            self.reported.copy(),
            self._withheld_arms[self._has_enough_results(self._withheld_arms)],
        )
        labels[arms] = self._proved[arms]
        return labels

    def _has_enough_results(self, arms: Integers) -> Flags:
        totals, rewards = self._totals, self._totals.problem.rewards
        is_complete = (totals.pending[arms] == 0) | rewards.is_bounded
        if not totals.is_testable:
            return is_complete
        minima = np.where(
            self._proved[arms] == POSITIVE, MIN_IDENTIFIED_ARM_RESULTS, MIN_DECIDING_ARM_RESULTS
        )
        return is_complete & (totals.counts[arms] >= minima)

    def _is_model_plausible(self, arms: Integers) -> bool:
        totals = self._totals
        if not totals.is_testable:
            return True
        if np.maximum(totals.counts - 1, 0).sum() < MIN_DEGREES_OF_FREEDOM:
            return False
        # A few other arms supply the degrees of freedom. Testing all of them each time would be quadratic.
        other_arms = (arm for arm, sample in totals.samples.items() if len(sample) > 1)
        tested_arms = {*(totals.samples.keys() & arms.tolist()), *islice(other_arms, MIN_DEGREES_OF_FREEDOM)}
        return not totals.find_violation(tested_arms)
