"""How a rule classifies arms and ends a trial."""

from goodarms.engine.state import Run
from goodarms.jit.decorators import jit_inline
from goodarms.questions.decision_rule import NEGATIVE, POSITIVE, decide_by_counts


@jit_inline
def identify_arm(run: Run, arm: int) -> None:
    """Report `arm` as good, if the question identifies arms. An arm beyond its maximum replaces the last one."""
    if run.decision_rule.max_identified:
        row = min(run.now.identified_count, run.decision_rule.max_identified - 1)
        run.identified[row, 0], run.identified[row, 1] = arm, run.now.pulls
        run.now.identified_count = row + 1


@jit_inline
def apply_decision_rule(run: Run) -> int:
    """Return the answer that the question gives to the classified arms, or UNDECIDED."""
    return decide_by_counts(run.decision_rule, run.now.good_count, run.now.bad_count)


@jit_inline
def settle(run: Run, arm: int, good: bool) -> None:
    """Classify `arm` as good or bad, and eliminate it. The trial ends as soon as enough arms are classified."""
    if not run.active[arm]:
        return
    run.active[arm], run.labels[arm] = 0, POSITIVE if good else NEGATIVE
    run.now.good_count += good
    run.now.bad_count += not good
    if good:
        identify_arm(run, arm)
    run.now.answer = apply_decision_rule(run)


@jit_inline
def answer_positive(run: Run, arm: int) -> None:
    """End the trial with the answer that enough arms are good. `arm` is identified, if the question asks for one."""
    identify_arm(run, arm)
    run.now.answer = POSITIVE


@jit_inline
def answer_negative(run: Run) -> None:
    """End the trial with the answer that too few arms are good."""
    run.now.answer = NEGATIVE
