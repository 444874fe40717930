"""The `evalue` stopping rule for sampling rules that rely on elimination. Every label is final."""

from goodarms.engine.generator_adapter import Checks
from goodarms.engine.protocol import StoppingRule
from goodarms.engine.state import Run, summarize_arm
from goodarms.inference.boundary import is_crossed
from goodarms.methods.definitions import FIXED_THRESHOLD_QUESTIONS, INDEPENDENT_REWARD_MODELS, StoppingOption
from goodarms.methods.stopping.elimination import classify_if_proved
from goodarms.methods.stopping.evalue_per_arm import create_boundaries


def eliminate_by_e_value(run: Run) -> Checks:
    """Classify an arm as soon as one of its e-values reaches the question's critical value."""
    good, bad = create_boundaries(run)
    while True:
        yield 0
        summary = summarize_arm(run, run.now.arm)
        classify_if_proved(run, summary.arm, is_crossed(good, summary), is_crossed(bad, summary))


EVALUE_ELIMINATION = StoppingOption(
    "evalue",
    StoppingRule.from_generator(eliminate_by_e_value),
    FIXED_THRESHOLD_QUESTIONS,
    INDEPENDENT_REWARD_MODELS,
)
