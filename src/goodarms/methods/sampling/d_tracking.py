"""D-Tracking (Garivier and Kaufmann 2016) of the allocation in Tabata et al.'s Theorem 1, at the empirical means."""

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats
from goodarms.methods.data_structures.allocation import compute_optimal_weights, compute_signed_cost
from goodarms.methods.data_structures.reductions import find_last_argmax
from goodarms.methods.data_structures.tournament_tree import leader, new_ranking, rank
from goodarms.methods.data_structures.tracking import is_undersampled
from goodarms.methods.definitions import (
    INDEPENDENT_REWARD_MODELS,
    KNOWN_SCALE_MODELS,
    PROVEN,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.sampling.tas import TAS_RULE
from goodarms.methods.stopping.evalue_per_arm import EVALUE_FIND_ONE
from goodarms.methods.stopping.evalue_pooled import EVALUE_POOLED
from goodarms.methods.stopping.glr import GLR
from goodarms.methods.stopping.kaufmann_koolen import KAUFMANN_KOOLEN


def sample_d_tracking(run: Run) -> Pulls:
    """Pull the least sampled arm if it is under-sampled, else the argmax of t · w − N for the allocation w."""
    costs, weights, by_fewest_pulls = floats(run, run.K), floats(run, run.K), new_ranking(run)
    while True:
        t, arm = run.now.pulls + 1, leader(by_fewest_pulls)
        if t <= run.K:
            arm = t - 1
        elif not is_undersampled(run, arm):
            scale = t / compute_optimal_weights(costs, run.L, weights)
            for i in range(run.K):  # overwrite the weights with the deficits
                weights[i] = scale * weights[i] - run.counts[i]
            arm = find_last_argmax(weights)
        yield arm
        costs[arm] = compute_signed_cost(run, run.means[arm])
        rank(by_fewest_pulls, arm, -float(run.counts[arm]))


D_TRACKING = Algorithm(
    "d_tracking",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_d_tracking),
            (EVALUE_POOLED, KAUFMANN_KOOLEN),
            CostModel(u_per_pull=60, u_per_arm=0.3, search_pulls=1),
            questions=("at_least",),
            rewards=KNOWN_SCALE_MODELS,
        ),
        AlgorithmVariant(
            TAS_RULE.replace_parameters(tracking="d"),
            (GLR, EVALUE_FIND_ONE),
            CostModel(u_per_pull=12, u_per_arm=0.05, search_pulls=1),
            questions=("find_one",),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Garivier and Kaufmann 2016",
    guarantee=PROVEN,
    style=PlotStyle("D-Tracking", "#44AA99", ">"),
)
