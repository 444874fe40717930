"""The kernel of a `BatchScheduler`: it applies the steps of two order-invariant rules to many arms."""

from functools import cache
from typing import Any, NamedTuple

from goodarms.engine.state import Run
from goodarms.engine.stepping import Steps
from goodarms.inference.boundary import RejectionBoundary, is_crossed
from goodarms.inference.summary import MEAN, ArmSummary, bound_sums
from goodarms.jit.decorators import jit_inline
from goodarms.jit.tiered import TieredKernel
from goodarms.questions.decision_rule import NEGATIVE, UNDECIDED
from goodarms.utils.arrays import Floats, Integers

_SHRINKAGE_PULLS = 20.0


class BatchState(NamedTuple):
    """The rules' states, and the study's arrays with an entry per arm."""

    sampling_state: Any
    stopping_state: Any
    bad_boundary: RejectionBoundary  # at the critical value for good, which justifies a bad label on its own
    is_bounded: bool
    counts: Floats
    sums: Floats
    pending: Floats
    missing: Floats
    overdue: Floats  # the pending requests whose results are no longer expected
    labels: Integers  # those that hold whatever the answer will be
    expected_state: Floats  # a buffer for one arm's e-process state


@cache
def create_batch_kernel(rule_steps: Steps) -> TieredKernel:
    """Return the kernel for two rules. numba treats the closure as constant, so it inlines their steps."""
    update_sampling, select_arm, update_stopping, commit, decide = rule_steps

    def process_arms(run: Run, state: BatchState, arms: Integers, is_selecting: bool) -> int:
        """Update `arms` and return the answer or, if `is_selecting`, fill `arms` with new pending pulls."""
        steps = Steps(update_sampling, select_arm, update_stopping, commit, decide)
        for index in range(len(arms)):
            if is_selecting:
                arms[index] = select_arm(run, state.sampling_state)
                state.pending[arms[index]] += 1
            _update_arm(steps, run, state, arms[index])
        return UNDECIDED if is_selecting else decide(run, state.stopping_state)

    return TieredKernel(process_arms, rule_steps, has_fixed_types=True)


@jit_inline
def _update_arm(steps: Steps, run: Run, state: BatchState, arm: int) -> None:
    """Give the stopping rule the arm's worst case, and the sampling rule its expected case."""
    count, total, pending, missing = (
        state.counts[arm],
        state.sums[arm],
        state.pending[arm],
        state.missing[arm],
    )
    pull_count, min_sum, max_sum = bound_sums(count, total, pending + missing, state.is_bounded)
    worst_case = ArmSummary(arm, pull_count, min_sum, max_sum, run.states[arm])
    steps.update_stopping(run, state.stopping_state, worst_case)
    # The critical values of a question that identifies no arm are too low to justify any single label.
    label = run.labels[arm] if run.decision_rule.max_identified else UNDECIDED
    state.labels[arm] = (
        UNDECIDED if label == NEGATIVE and not is_crossed(state.bad_boundary, worst_case) else label
    )

    # To spread a batch, a pending result is expected at the arm's mean, shrunk towards the threshold, with the
    # variance of the others. An overdue result counts as missing.
    overdue = min(state.overdue[arm], pending)
    pending, missing = pending - overdue, missing + overdue
    expected_reward = run.threshold + (total - count * run.threshold) / (count + _SHRINKAGE_PULLS)
    for index in range(MEAN + 1, len(state.expected_state)):
        state.expected_state[index] = run.states[arm, index] * (1 + pending / max(count, 1.0))
    pull_count, min_sum, max_sum = bound_sums(
        count + pending, total + pending * expected_reward, missing, state.is_bounded
    )
    steps.update_sampling(
        run, state.sampling_state, ArmSummary(arm, pull_count, min_sum, max_sum, state.expected_state)
    )
