"""LUCB-G (Kano et al. 2019): pull the arm with the largest upper confidence bound."""

import math

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run
from goodarms.jit.workspace import allocate_table
from goodarms.methods.data_structures.tournament_tree import leader, new_ranking, rank
from goodarms.methods.definitions import (
    IDENTIFICATION_QUESTIONS,
    INDEPENDENT_REWARD_MODELS,
    MAY_HANG,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.elimination import RADIUS
from goodarms.methods.stopping.evalue_elimination import EVALUE_ELIMINATION
from goodarms.methods.stopping.thresholds import compute_kano_radius


def sample_lucb_g(run: Run) -> Pulls:
    """Pull the argmax of mean + confidence radius among the active arms."""
    tree, radius_cache = new_ranking(run), allocate_table(run.workspace)
    while True:
        arm = run.now.pulls if run.now.pulls < run.K else leader(tree)
        yield arm
        upper_bound = run.means[arm] + compute_kano_radius(run, radius_cache, run.counts[arm])
        rank(tree, arm, upper_bound if run.active[arm] else -math.inf)


LUCB_G = Algorithm(
    "lucb_g",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_lucb_g),
            (RADIUS, EVALUE_ELIMINATION),
            CostModel(u_per_pull=7, search_pulls=5),
            questions=IDENTIFICATION_QUESTIONS,
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Kano et al. 2019",
    guarantee=MAY_HANG,
    style=PlotStyle("LUCB-G", "#AA4499", "X"),
)
