"""A question's decision rule for K arms, in the form that compiled code reads."""

from typing import NamedTuple

from goodarms.jit.decorators import jit_inline

# The codes of an answer, and of an arm's label: bad, unclassified or good.
NEGATIVE, UNDECIDED, POSITIVE = -1, 0, 1
ANSWERS = {NEGATIVE: "negative", UNDECIDED: "undecided", POSITIVE: "positive"}
NO_ARM = -1


class DecisionRule(NamedTuple):
    """When an arm is classified, and which answer follows from the classified arms."""

    arm_count: int
    required_good: int  # this many good arms give a positive answer
    required_bad: int  # this many bad arms give a negative answer
    max_identified: int  # the most good arms that an answer identifies
    log_critical_value_good: float  # the log e-value that classifies an arm as good
    log_critical_value_bad: float
    is_bad_final: bool = False  # whether an arm that is classified as bad is never pulled again
    pools_arms: bool = False  # whether the answer may rest on a product of several arms' e-values


@jit_inline
def decide_by_counts(rule: DecisionRule, good_count: int, bad_count: int) -> int:
    """Return the answer that follows from the numbers of arms classified as good and as bad."""
    if bad_count >= rule.required_bad:
        return NEGATIVE
    is_positive = good_count >= rule.required_good or good_count + bad_count == rule.arm_count
    return POSITIVE if is_positive else UNDECIDED
