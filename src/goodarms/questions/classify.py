"""Label every arm as good or bad: the good arm identification of Kano et al. (2019)."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from goodarms.questions.allocation import MIXTURE_PENALTY, Allocation, LabelRates
from goodarms.questions.base import Question
from goodarms.questions.decision_rule import NO_ARM, DecisionRule
from goodarms.utils.arrays import Flags, Floats, Integers


@dataclass(frozen=True)
class Classify(Question):
    """Label every arm as good or bad.

    The answer is undecided until every arm has a label, and then positive if any arm is good.
    """

    L: ClassVar[int] = 1  # type: ignore[misc]
    name: ClassVar[str] = "classify"

    def create_decision_rule(self, arm_count: int, delta: float) -> DecisionRule:
        """Both critical values are K/δ, since each arm has only one incorrect label."""
        return DecisionRule(
            arm_count,
            required_good=arm_count,
            required_bad=arm_count,
            max_identified=arm_count,
            log_critical_value_good=math.log(arm_count / delta),
            log_critical_value_bad=math.log(arm_count / delta),
            is_bad_final=True,
        )

    def compute_allocation(self, good: LabelRates, bad: LabelRates) -> Allocation:
        """Each arm needs its own proof."""
        pulls = np.minimum(good.costs, bad.costs)
        return Allocation(pulls, len(pulls), float(pulls.sum()))

    def estimate_unpooled_pulls(self, good: LabelRates, bad: LabelRates, delta: float) -> Floats:
        pulls = self.compute_allocation(good, bad).pulls
        return pulls * (math.log(len(pulls) / delta) + MIXTURE_PENALTY)

    def is_correct(
        self, answers: Integers, identified: Integers, may_be_good: Flags, may_be_bad: Flags
    ) -> Flags:
        """An arm that is not identified is labeled bad, so every arm that cannot be bad must be identified."""
        found_counts = ((identified != NO_ARM) & ~may_be_bad[identified]).sum(axis=1)
        is_complete = found_counts == (~may_be_bad).sum()
        return super().is_correct(answers, identified, may_be_good, may_be_bad) & is_complete
