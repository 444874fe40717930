"""The steps that adapt a generator to the rule protocol. The rule's state is the generator itself.

`for … break` resumes a generator as `next` does, but also accepts one that has returned.
"""

from collections.abc import Iterator

from goodarms.engine.errors import InvalidArmError
from goodarms.engine.state import Run
from goodarms.inference.summary import ArmSummary
from goodarms.jit.decorators import jit_inline
from goodarms.questions.decision_rule import NO_ARM, UNDECIDED

Pulls = Iterator[int]  # a sampling generator, which yields the arm to pull next
Checks = Iterator[int]  # a stopping generator, which yields any value to wait for the next pull


@jit_inline
def skip_update(run: Run, generator: Iterator[int], summary: ArmSummary) -> None:
    """Do nothing: a generator reads each pull from `run` when it is resumed."""


@jit_inline
def resume_sampling(run: Run, generator: Pulls) -> int:
    """Return the next arm, or NO_ARM if the generator has answered or returned."""
    arm = NO_ARM
    for selected in generator:
        if run.now.answer == UNDECIDED:
            if not 0 <= selected < run.K:
                run.now.arm = selected
                raise InvalidArmError
            arm = selected
        break
    return arm


@jit_inline
def resume_stopping(run: Run, generator: Checks) -> int:
    """Return the answer after the generator's next check. The first call only runs its setup."""
    for _ in generator:
        break
    return run.now.answer
