"""The question of Tabata et al. (2023): are at least L arms good?"""

import math
from dataclasses import dataclass
from typing import ClassVar

from goodarms.questions.allocation import MIXTURE_PENALTY, LabelRates, compute_pooled_allocation
from goodarms.questions.base import Question
from goodarms.questions.decision_rule import DecisionRule
from goodarms.utils.arrays import Floats
from goodarms.utils.validation import validate_integer


@dataclass(frozen=True)
class AtLeast(Question):
    """Decide whether at least L arms are good, without identifying any.

    The test pools the arms, so the rewards of different arms must be independent.

    Parameters
    ----------
    L : int
        The number of good arms that makes the answer positive, from 1 to the number of arms.
    """

    L: int
    name: ClassVar[str] = "at_least"
    pools_arms: ClassVar[bool] = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "L", validate_integer("L", self.L, minimum=1))

    def create_decision_rule(self, arm_count: int, delta: float) -> DecisionRule:
        """A false positive misclassifies one of K − L + 1 fixed bad arms, and a false negative one of L good arms."""
        return DecisionRule(
            arm_count,
            required_good=self.L,
            required_bad=arm_count - self.L + 1,
            max_identified=0,
            log_critical_value_good=math.log((arm_count - self.L + 1) / delta),
            log_critical_value_bad=math.log(self.L / delta),
            pools_arms=self.pools_arms,
        )

    def estimate_pulls(self, good: LabelRates, bad: LabelRates, delta: float) -> Floats:
        allocation, required_count = compute_pooled_allocation(good, bad, self.L)
        penalty = MIXTURE_PENALTY * (allocation.arms_used - required_count + 2)
        return allocation.pulls * (penalty - math.log(delta))
