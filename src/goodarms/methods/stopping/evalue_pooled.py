"""The `evalue` stopping rule for "at least L": answer once a pooled e-value reaches 1/δ.

docs/scout-at-least.md has the proof.
"""

from typing import NamedTuple

from goodarms.engine.protocol import StoppingRule
from goodarms.engine.state import Run, get_hypothesis
from goodarms.inference.mixture import ABOVE, BELOW
from goodarms.inference.pooling import PooledTest, create_pooled_test, is_null_rejected, update_pooled_test
from goodarms.inference.summary import ArmSummary
from goodarms.jit.decorators import jit_inline, jit_setup
from goodarms.methods.definitions import KNOWN_SCALE_MODELS, StoppingOption
from goodarms.questions.decision_rule import NEGATIVE, POSITIVE, UNDECIDED


class PooledTests(NamedTuple):
    """The rule's state: the test for each answer."""

    positive: PooledTest
    negative: PooledTest


@jit_setup
def create_pooled_tests(run: Run) -> PooledTests:
    """A positive answer must refute every set of arms that would prove the negative one, and vice versa."""
    rule = run.decision_rule
    return PooledTests(
        create_pooled_test(
            run.workspace, get_hypothesis(run, ABOVE), rule.required_bad, run.delta, run.states
        ),
        create_pooled_test(
            run.workspace, get_hypothesis(run, BELOW), rule.required_good, run.delta, run.states
        ),
    )


@jit_inline
def update_pooled_tests(run: Run, tests: PooledTests, summary: ArmSummary) -> None:
    """Update an arm in both tests."""
    update_pooled_test(tests.positive, summary)
    update_pooled_test(tests.negative, summary)


@jit_inline
def decide_by_pooling(run: Run, tests: PooledTests) -> int:
    """Return the answer whose test rejects, or UNDECIDED."""
    if is_null_rejected(tests.positive):
        return POSITIVE
    return NEGATIVE if is_null_rejected(tests.negative) else UNDECIDED


EVALUE_POOLED = StoppingOption(
    "evalue",
    StoppingRule(create_pooled_tests, update_pooled_tests, decide_by_pooling),
    ("at_least",),
    KNOWN_SCALE_MODELS,
)
