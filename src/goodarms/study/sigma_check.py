"""The results that a verdict under a stated σ waits for, so that the data can expose a wrong σ or a mistyped value."""

import numpy as np

from goodarms.questions.decision_rule import NEGATIVE, POSITIVE, DecisionRule
from goodarms.study.totals import ArmTotals
from goodarms.utils.arrays import Integers

# An arm with n results has n − 1 degrees of freedom. docs/checks.md has the error rates that these minima leave.
MIN_DEGREES_OF_FREEDOM = 10
MIN_IDENTIFIED_ARM_RESULTS = 3
MIN_DECIDING_ARM_RESULTS = 2


def count_required_results(
    totals: ArmTotals, rule: DecisionRule, answer: int, identified: list[int]
) -> Integers:
    """Return the further results that each arm needs before `answer` is given, or the arms are `identified`."""
    counts = totals.counts.astype(np.int64)
    deciding_arms, targets = np.array(identified, np.int64), counts.copy()
    deciding_count = {POSITIVE: rule.required_good, NEGATIVE: rule.required_bad}.get(answer, 0)
    if answer == NEGATIVE or deciding_count > len(
        identified
    ):  # the answer rests on the arms with the best z-scores
        z_scores = answer * (totals.sums / np.sqrt(np.maximum(counts, 1)))
        deciding_arms = np.argsort(-z_scores, kind="stable")[:deciding_count]
    targets[deciding_arms] = np.maximum(counts[deciding_arms], MIN_DECIDING_ARM_RESULTS)
    targets[identified] = np.maximum(counts[identified], MIN_IDENTIFIED_ARM_RESULTS)
    shortfall = max(0, MIN_DEGREES_OF_FREEDOM - np.maximum(targets - 1, 0).sum())
    np.add.at(targets, np.resize(deciding_arms[::-1], shortfall), 1)
    return targets - counts
