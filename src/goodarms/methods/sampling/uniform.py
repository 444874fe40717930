"""Equal allocation: round-robin over the arms."""

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, integers
from goodarms.methods.definitions import (
    INDEPENDENT_REWARD_MODELS,
    KNOWN_SCALE_MODELS,
    PROVEN,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.evalue_elimination import EVALUE_ELIMINATION
from goodarms.methods.stopping.evalue_per_arm import EVALUE_FIND_ONE
from goodarms.methods.stopping.evalue_pooled import EVALUE_POOLED


def sample_uniform(run: Run) -> Pulls:
    """Pull arms 0 to K − 1 cyclically."""
    while True:
        for arm in range(run.K):
            yield arm


def sample_uniform_active(run: Run) -> Pulls:
    """Pull the arms cyclically, and skip those that the stopping rule has eliminated."""
    active_arms, active_count = integers(run, run.K), run.K
    for arm in range(run.K):
        active_arms[arm] = arm
    while True:
        remaining_count = 0
        for index in range(active_count):
            yield active_arms[index]
            active_arms[remaining_count] = active_arms[index]
            remaining_count += run.active[active_arms[index]]
        active_count = remaining_count


UNIFORM = Algorithm(
    "uniform",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_uniform),
            (EVALUE_POOLED,),
            CostModel(u_per_pull=150, search_pulls=10),
            questions=("at_least",),
            rewards=KNOWN_SCALE_MODELS,
        ),
        AlgorithmVariant(
            SamplingRule.from_generator(sample_uniform),
            (EVALUE_FIND_ONE,),
            CostModel(u_per_pull=3, search_pulls=10),
            questions=("find_one",),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
        AlgorithmVariant(
            SamplingRule.from_generator(sample_uniform_active),
            (EVALUE_ELIMINATION,),
            CostModel(u_per_pull=4, search_pulls=2),
            questions=("find", "classify"),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
        AlgorithmVariant(
            SamplingRule.from_generator(sample_uniform_active),
            (EVALUE_ELIMINATION,),
            CostModel(u_per_pull=4, search_pulls=2),
            questions=("at_least",),
            rewards=("normal",),
        ),
    ),
    source="equal allocation",
    guarantee=PROVEN,
    style=PlotStyle("Uniform", "#BBBBBB", "8"),
)
