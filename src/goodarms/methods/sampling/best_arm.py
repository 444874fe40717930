"""Identify a good arm by best-arm identification: add a virtual arm with the constant reward ξ, and run LUCB.

This follows the description in Li and Cheung's related work. The virtual arm's mean is known, so it is never pulled.
"""

import math
from typing import Annotated

from goodarms.engine.algorithm import CostModel
from goodarms.engine.answers import answer_negative, answer_positive
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.parameters import FIXED
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats
from goodarms.jit.workspace import allocate_table
from goodarms.methods.data_structures.tournament_tree import leader, new_ranking, rank
from goodarms.methods.definitions import (
    INDEPENDENT_REWARD_MODELS,
    KNOWN_SCALE_MODELS,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.delegated import DELEGATED_WITHOUT_TOLERANCE
from goodarms.methods.stopping.evalue_per_arm import EVALUE_FIND_ONE
from goodarms.methods.stopping.thresholds import compute_kano_radius


def sample_best_arm(run: Run, decides: Annotated[bool, FIXED] = True) -> Pulls:
    """Alternate between the empirical best arm and its challenger, the other arm with the largest upper bound.

    The confidence intervals are Kano et al.'s. If `decides`, answer once the best arm's interval lies above all
    the others; otherwise a stopping rule must end the trial.
    """
    by_mean, by_upper_bound = new_ranking(run), new_ranking(run)
    radius_cache, radii = allocate_table(run.workspace), floats(run, run.K)
    is_challenger_next = False
    while True:
        arm = run.now.pulls
        if arm >= run.K:
            best = leader(by_mean)
            if run.means[best] < run.threshold:  # the virtual arm is the empirical best
                arm = leader(by_upper_bound)
                if decides and run.means[arm] + radii[arm] < run.threshold:
                    answer_negative(run)
            else:
                rank(by_upper_bound, best, -math.inf)
                challenger = leader(by_upper_bound)
                rank(by_upper_bound, best, run.means[best] + radii[best])
                challenger_bound = (
                    run.means[challenger] + radii[challenger] if challenger != best else -math.inf
                )
                if decides and run.means[best] - radii[best] >= max(challenger_bound, run.threshold):
                    answer_positive(run, best)
                arm = challenger if is_challenger_next and challenger_bound > run.threshold else best
                is_challenger_next = not is_challenger_next
        yield arm
        radii[arm] = compute_kano_radius(run, radius_cache, run.counts[arm])
        rank(by_mean, arm, run.means[arm])
        rank(by_upper_bound, arm, run.means[arm] + radii[arm])


BEST_ARM = Algorithm(
    "best_arm",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_best_arm),
            (DELEGATED_WITHOUT_TOLERANCE,),
            CostModel(u_per_pull=20, search_pulls=40),
            questions=("find_one",),
            rewards=KNOWN_SCALE_MODELS,
        ),
        AlgorithmVariant(
            SamplingRule.from_generator(sample_best_arm).replace_parameters(decides=False),
            (EVALUE_FIND_ONE,),
            CostModel(u_per_pull=20),
            questions=("find_one",),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Kalyanakrishnan et al. 2012, as Li and Cheung 2025 describe the reduction",
    guarantee="error ≤ δ; with its own stopping rule, runs for ever when the best arms tie",
    style=PlotStyle("Best arm", "#EE8866", "d"),
)
