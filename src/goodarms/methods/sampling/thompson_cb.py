"""Thompson sampling for classification bandits (Tabata et al. 2021)."""

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats
from goodarms.inference.families import draw_posteriors, has_proper_prior
from goodarms.methods.data_structures.reductions import copy_masked_values, find_first_argmax
from goodarms.methods.definitions import (
    INDEPENDENT_REWARD_MODELS,
    MAY_HANG,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.evalue_elimination import EVALUE_ELIMINATION


def sample_thompson_cb(run: Run) -> Pulls:
    """Draw θ for the active arms. Pull its argmax if enough draws exceed ξ to reach L good arms, else its argmin."""
    thetas, scores = floats(run, run.K), floats(run, run.K)
    if not has_proper_prior(run.family):
        for arm in range(run.K):
            yield arm
    while True:
        draw_posteriors(run.family, run.counts, run.sums, run.active, run.rng, thetas)
        count_above = 0
        for arm in range(run.K):
            count_above += run.active[arm] * (thetas[arm] > run.threshold)
        sign = 1.0 if count_above >= run.L - run.now.good_count else -1.0
        copy_masked_values(scores, thetas, sign, run.active, 1)
        yield find_first_argmax(scores)


THOMPSON_CB = Algorithm(
    "thompson_cb",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_thompson_cb),
            (EVALUE_ELIMINATION,),
            CostModel(u_per_pull=20, u_per_arm=4, search_pulls=2),
            questions=("at_least",),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Tabata et al. 2021",
    guarantee=MAY_HANG,
    style=PlotStyle("Thompson-CB", "#DDCC77", "p"),
)
