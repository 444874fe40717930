"""The order in which a trial calls the steps of its two rules."""

from collections.abc import Callable
from typing import Any, NamedTuple

from goodarms.engine.state import Run, record_reward, summarize_arm
from goodarms.inference.summary import ArmSummary
from goodarms.jit.decorators import assume_started, jit_inline
from goodarms.questions.decision_rule import NO_ARM, UNDECIDED


class Steps(NamedTuple):
    """The steps of a `SamplingRule` and a `StoppingRule`. numba specializes each caller on them."""

    update_sampling: Callable[[Run, Any, ArmSummary], None]
    select_arm: Callable[[Run, Any], int]
    update_stopping: Callable[[Run, Any, ArmSummary], None]
    commit: Callable[[Run, Any, ArmSummary], None]
    decide: Callable[[Run, Any], int]


@jit_inline
def start_trial(steps: Steps, run: Run, sampling_state: Any, stopping_state: Any) -> int:
    """Return the first arm to pull."""
    run.now.answer = steps.decide(run, stopping_state)
    return steps.select_arm(run, sampling_state)


@jit_inline
def resume_trial(steps: Steps, run: Run, sampling_state: Any, stopping_state: Any) -> int:
    """Start a trial, or continue its sample path under a new stopping state. Return the next arm, or NO_ARM.

    The previous answer is withdrawn. The new state decides once for its setup, and once more on the last pull.
    """
    if run.now.pulls and run.now.answer == UNDECIDED:  # the sample path has reached its cap
        return NO_ARM
    run.now.answer, run.now.identified_count = UNDECIDED, 0
    for _ in range(2 if run.now.pulls else 1):
        run.now.answer = steps.decide(run, stopping_state)
    return steps.select_arm(run, sampling_state) if run.now.answer == UNDECIDED else NO_ARM


@jit_inline
def advance_trial(
    steps: Steps, run: Run, sampling_state: Any, stopping_state: Any, arm: int, reward: float
) -> int:
    """Record the standardized `reward` of `arm`. Return the next arm, or NO_ARM once there is an answer."""
    record_reward(run, arm, reward)
    summary = summarize_arm(run, arm)
    steps.update_stopping(run, stopping_state, summary)
    steps.commit(run, stopping_state, summary)
    assume_started(stopping_state)
    answer = steps.decide(run, stopping_state)
    if answer != UNDECIDED:
        run.now.answer = answer
        return NO_ARM
    steps.update_sampling(run, sampling_state, summary)
    assume_started(sampling_state)
    return steps.select_arm(run, sampling_state)
