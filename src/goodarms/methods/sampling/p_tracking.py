"""P-Tracking: Procedure 1 of Tabata et al. (2023)."""

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats
from goodarms.inference.families import draw_posteriors
from goodarms.methods.data_structures.allocation import compute_optimal_weights, compute_signed_cost
from goodarms.methods.data_structures.reductions import find_first_argmax
from goodarms.methods.definitions import KNOWN_SCALE_MODELS, PROVEN, Algorithm, AlgorithmVariant, PlotStyle
from goodarms.methods.stopping.evalue_pooled import EVALUE_POOLED
from goodarms.methods.stopping.kaufmann_koolen import KAUFMANN_KOOLEN


def sample_p_tracking(run: Run) -> Pulls:
    """Draw θ from the posterior, and pull the argmax of S / N, where S is the optimal allocation at θ."""
    thetas, costs, weights = floats(run, run.K), floats(run, run.K), floats(run, run.K)
    for arm in range(run.K):
        yield arm
    while True:
        draw_posteriors(run.family, run.counts, run.sums, run.active, run.rng, thetas)  # line 3
        for arm in range(run.K):
            costs[arm] = compute_signed_cost(run, thetas[arm])
        compute_optimal_weights(costs, run.L, weights)  # lines 4 to 7
        for arm in range(run.K):
            weights[arm] /= run.counts[arm]
        yield find_first_argmax(weights)  # line 8


P_TRACKING = Algorithm(
    "p_tracking",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_p_tracking),
            (EVALUE_POOLED, KAUFMANN_KOOLEN),
            CostModel(u_per_pull=40, u_per_arm=7, search_pulls=0.2),
            questions=("at_least",),
            rewards=KNOWN_SCALE_MODELS,
        ),
    ),
    source="Tabata et al. 2023",
    guarantee=PROVEN,
    style=PlotStyle("P-Tracking", "#0072B2", "o"),
)
