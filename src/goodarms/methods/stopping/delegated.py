"""The stopping option `own`, for a sampling rule that gives the answer itself."""

from dataclasses import replace

from goodarms.engine.generator_adapter import Checks
from goodarms.engine.protocol import StoppingRule
from goodarms.engine.state import Run
from goodarms.methods.definitions import (
    FIXED_THRESHOLD_QUESTIONS,
    INDEPENDENT_REWARD_MODELS,
    KNOWN_SCALE_MODELS,
    StoppingOption,
)


def delegate_to_sampling_rule(run: Run) -> Checks:
    """Never answer."""
    while True:
        yield 0


DELEGATED = StoppingOption(
    "own",
    StoppingRule.from_generator(delegate_to_sampling_rule),
    FIXED_THRESHOLD_QUESTIONS,
    INDEPENDENT_REWARD_MODELS,
)
DELEGATED_WITHOUT_TOLERANCE = replace(DELEGATED, rewards=KNOWN_SCALE_MODELS, supports_tolerance=False)
