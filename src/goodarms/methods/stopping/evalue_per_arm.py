"""The `evalue` stopping rule that classifies each arm by its own e-values. docs/scout.md has the proof.

An arm is identified once E⁺ reaches the critical value for good. It counts as bad while E⁻ is at or above the one
for bad, so unless that label is final, further pulls can revoke it.
"""

from typing import NamedTuple

from goodarms.engine.answers import apply_decision_rule, identify_arm
from goodarms.engine.protocol import StoppingRule
from goodarms.engine.state import Run, get_hypothesis
from goodarms.inference.boundary import RejectionBoundary, create_boundary, is_crossed
from goodarms.inference.mixture import ABOVE, BELOW
from goodarms.inference.summary import ArmSummary
from goodarms.jit.decorators import jit_inline, jit_setup
from goodarms.methods.definitions import IDENTIFICATION_QUESTIONS, INDEPENDENT_REWARD_MODELS, StoppingOption
from goodarms.questions.decision_rule import NEGATIVE, POSITIVE, UNDECIDED


class Boundaries(NamedTuple):
    """The rule's state: the rejection boundary for each label."""

    good: RejectionBoundary
    bad: RejectionBoundary


@jit_setup
def create_boundaries(run: Run) -> Boundaries:
    """Allocate the boundaries at the question's critical values."""
    rule = run.decision_rule
    return Boundaries(
        create_boundary(run.workspace, get_hypothesis(run, ABOVE), rule.log_critical_value_good),
        create_boundary(run.workspace, get_hypothesis(run, BELOW), rule.log_critical_value_bad),
    )


@jit_inline
def _is_label_open(run: Run, arm: int) -> bool:
    # A rule that seeks one arm may keep pulling an arm that a tolerance has eliminated, so test that arm again.
    return run.active[arm] != 0 or run.decision_rule.max_identified == 1


@jit_inline
def update_label(run: Run, boundaries: Boundaries, summary: ArmSummary) -> None:
    """Set an arm's label from the boundaries that it has crossed."""
    if not _is_label_open(run, summary.arm):
        return
    is_good, is_bad = is_crossed(boundaries.good, summary), is_crossed(boundaries.bad, summary)
    label, previous = int(is_good) - int(is_bad), run.labels[summary.arm]
    if is_good and is_bad:  # the arm is within the tolerance, so either label is correct
        is_above = summary.min_sum + summary.max_sum >= 2 * summary.pull_count * run.threshold
        label = POSITIVE if is_above else NEGATIVE
    if label != previous:
        run.now.good_count += int(label == POSITIVE) - int(previous == POSITIVE)
        run.now.bad_count += int(label == NEGATIVE) - int(previous == NEGATIVE)
        run.labels[summary.arm] = label


@jit_inline
def commit_label(run: Run, boundaries: Boundaries, summary: ArmSummary) -> None:
    """Identify an arm that is labeled good, and eliminate one whose label is final."""
    arm = summary.arm
    if run.labels[arm] != UNDECIDED and _is_label_open(run, arm):
        if run.labels[arm] == POSITIVE:
            identify_arm(run, arm)
        run.active[arm] = run.labels[arm] == NEGATIVE and not run.decision_rule.is_bad_final


@jit_inline
def decide_by_labels(run: Run, boundaries: Boundaries) -> int:
    """Return the question's answer to the current labels."""
    return apply_decision_rule(run)


_RULE = StoppingRule(create_boundaries, update_label, decide_by_labels, commit_label)
EVALUE_PER_ARM = StoppingOption("evalue", _RULE, IDENTIFICATION_QUESTIONS, INDEPENDENT_REWARD_MODELS)
# The same, for the sampling rules that seek a single arm.
EVALUE_FIND_ONE = StoppingOption("evalue", _RULE, ("find_one",), INDEPENDENT_REWARD_MODELS)
# The t-test's e-values cannot be multiplied across arms, so under Gaussian() "at least L" is decided arm by arm.
EVALUE_UNPOOLED = StoppingOption("evalue", _RULE, ("at_least",), ("normal",))
