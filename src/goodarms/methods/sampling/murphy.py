"""Murphy sampling (Kaufmann et al. 2018): Thompson sampling conditioned on the existence of a good arm."""

import math

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run
from goodarms.inference.families import compute_variance
from goodarms.methods.data_structures.poisson_thinning import (
    create_posteriors,
    draw_conditional_argmax,
    set_posterior,
)
from goodarms.methods.definitions import (
    INDEPENDENT_REWARD_MODELS,
    PROVEN,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.evalue_per_arm import EVALUE_FIND_ONE
from goodarms.methods.stopping.glr import GLR


def sample_murphy(run: Run, widest: bool = False) -> Pulls:
    """Draw θ_i ~ Normal(mean_i, v/N_i), conditioned on max θ ≥ ξ, and pull the argmax of θ.

    v is the variance of an arm with mean ξ: σ² for Gaussian rewards, and ξ(1 − ξ) for rewards in [0, 1]. That is
    exact for a Bernoulli arm, and an upper bound for any other distribution on [0, 1]. If `widest`, v is σ² for
    every model, which is 1/4 for rewards in [0, 1].
    """
    sd = run.sigma if widest else math.sqrt(compute_variance(run.family, run.threshold)[0])
    posteriors = create_posteriors(run, run.threshold)
    while True:
        arm = run.now.pulls if run.now.pulls < run.K else draw_conditional_argmax(posteriors, run.rng)
        yield arm
        set_posterior(posteriors, arm, run.means[arm], sd / math.sqrt(run.counts[arm]))


MURPHY = Algorithm(
    "murphy",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_murphy, shares_sample_paths=True),
            (GLR, EVALUE_FIND_ONE),
            CostModel(u_per_pull=40, u_per_arm=0.08, search_pulls=2),
            questions=("find_one",),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Kaufmann et al. 2018",
    guarantee=PROVEN,
    style=PlotStyle("Murphy", "#56B4E9", "^"),
)
