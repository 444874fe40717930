"""The interface of a question."""

from abc import ABC, abstractmethod
from dataclasses import fields
from typing import ClassVar

import numpy as np

from goodarms.questions.allocation import MIXTURE_PENALTY, Allocation, LabelRates, compute_pooled_allocation
from goodarms.questions.decision_rule import NEGATIVE, NO_ARM, POSITIVE, DecisionRule
from goodarms.utils.arrays import Flags, Floats, Integers


class Question(ABC):
    """A question about which arms are good. A subclass is a frozen dataclass whose fields are its parameters."""

    name: ClassVar[str]  # in configs, tables and the declarations of rules
    pools_arms: ClassVar[bool] = False  # whether its test needs different arms to be independent
    L: int  # the answer is positive if at least this many arms are good

    @classmethod
    def accepts_L(cls) -> bool:
        """Return whether L is a parameter of the question, and not a constant."""
        return bool(fields(cls))  # type: ignore[arg-type]

    @abstractmethod
    def create_decision_rule(self, arm_count: int, delta: float) -> DecisionRule:
        """Return the decision rule whose error probability on `arm_count` arms is at most `delta`."""

    def compute_allocation(self, good: LabelRates, bad: LabelRates) -> Allocation:
        """Return an allocation that no algorithm can beat as δ → 0.

        Every answer says whether at least L arms are good, so it costs at least as much as proving that.
        """
        return compute_pooled_allocation(good, bad, self.L)[0]

    def estimate_pulls(self, good: LabelRates, bad: LabelRates, delta: float) -> Floats:
        """Estimate the pulls of each arm with which Scout stops."""
        return self.estimate_unpooled_pulls(good, bad, delta)

    def estimate_unpooled_pulls(self, good: LabelRates, bad: LabelRates, delta: float) -> Floats:
        """Estimate the pulls of each arm if the cheapest arms for either answer are classified one by one."""
        rule, plans = self.create_decision_rule(len(good.is_correct), delta), []
        for costs, required_count, log_critical_value in (
            (good.costs, rule.required_good, rule.log_critical_value_good),
            (bad.costs, rule.required_bad, rule.log_critical_value_bad),
        ):
            cheapest = np.argsort(costs, kind="stable")[:required_count]
            plans.append(np.zeros(rule.arm_count))
            plans[-1][cheapest] = costs[cheapest] * (log_critical_value + MIXTURE_PENALTY)
        return min(plans, key=np.sum)

    def is_correct(
        self, answers: Integers, identified: Integers, may_be_good: Flags, may_be_bad: Flags
    ) -> Flags:
        """Return whether each trial is correct. A row of `identified` holds a trial's arms, padded with NO_ARM.

        `may_be_good` and `may_be_bad` give the correct labels of each arm. Within a tolerance, both are correct.
        """
        is_correct = (answers == POSITIVE) & (may_be_good.sum() >= self.L)
        is_correct |= (answers == NEGATIVE) & ((~may_be_bad).sum() < self.L)
        is_correct &= np.all((identified == NO_ARM) | may_be_good[identified], axis=1)
        ordered = np.sort(identified, axis=1)
        is_duplicate = (ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != NO_ARM)
        return is_correct & ~is_duplicate.any(axis=1)

    def guess_answers(self, z_scores: Floats, max_identified: int) -> tuple[Integers, Integers]:
        """Return the `answers` and `identified` of capped trials, given a row of z-scores for each.

        An arm with z ≥ 0 counts as good, and those with the largest z are identified, as in Locatelli et al. (2016)
        and Jourdan and Réda (2023).
        """
        top_arms = np.argsort(-z_scores, axis=1, kind="stable")[:, :max_identified]
        is_positive = (z_scores >= 0).sum(axis=1) >= self.L
        is_identified = (np.take_along_axis(z_scores, top_arms, axis=1) >= 0) & is_positive[:, None]
        return np.where(is_positive, POSITIVE, NEGATIVE), np.where(is_identified, top_arms, NO_ARM)
