"""C-Tracking (Garivier and Kaufmann 2016) of the allocation in Tabata et al.'s Theorem 1, at the empirical means."""

from typing import Annotated

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.parameters import ParameterRange
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats
from goodarms.methods.data_structures.allocation import compute_optimal_weights, compute_signed_cost
from goodarms.methods.data_structures.tracking import (
    add_projected_weights,
    compute_min_weight,
    find_max_deficit_arm,
)
from goodarms.methods.definitions import KNOWN_SCALE_MODELS, PROVEN, Algorithm, AlgorithmVariant, PlotStyle
from goodarms.methods.stopping.evalue_pooled import EVALUE_POOLED
from goodarms.methods.stopping.kaufmann_koolen import KAUFMANN_KOOLEN


def sample_c_tracking(run: Run, exploration: Annotated[float, ParameterRange(0, 1)] = 0.5) -> Pulls:
    """Pull the argmax of Σ_s w^ε(s) − N, where w^ε is the allocation with ε = `exploration` / √(K² + t)."""
    costs, weights, targets, cutoff = floats(run, run.K), floats(run, run.K), floats(run, run.K), 0.0
    for arm in range(run.K):
        yield arm
        costs[arm] = compute_signed_cost(run, run.means[arm])
    while True:
        compute_optimal_weights(costs, run.L, weights)
        cutoff = add_projected_weights(targets, weights, compute_min_weight(run, exploration), cutoff)
        arm = find_max_deficit_arm(targets, run.counts, ties_to_highest=True)
        yield arm
        costs[arm] = compute_signed_cost(run, run.means[arm])


C_TRACKING = Algorithm(
    "c_tracking",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_c_tracking),
            (EVALUE_POOLED, KAUFMANN_KOOLEN),
            CostModel(u_per_pull=60, u_per_arm=0.3, search_pulls=1),
            questions=("at_least",),
            rewards=KNOWN_SCALE_MODELS,
        ),
    ),
    source="Garivier and Kaufmann 2016",
    guarantee=PROVEN,
    style=PlotStyle("C-Tracking", "#88CCEE", "<"),
)
