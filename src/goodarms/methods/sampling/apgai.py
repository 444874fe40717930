"""APGAI (Jourdan and Réda 2023): pull the arm with the largest signed z-score against the threshold."""

import math

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run
from goodarms.methods.data_structures.tournament_tree import leader, new_ranking, rank
from goodarms.methods.definitions import (
    INDEPENDENT_REWARD_MODELS,
    MAY_HANG,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.evalue_per_arm import EVALUE_FIND_ONE
from goodarms.methods.stopping.glr import GLR


def sample_apgai(run: Run) -> Pulls:
    """Pull the argmax of √N · (mean − ξ): the paper's largest W⁺ if any mean is above ξ, else its smallest W⁻."""
    tree = new_ranking(run)
    while True:
        arm = run.now.pulls if run.now.pulls < run.K else leader(tree)
        yield arm
        rank(tree, arm, math.sqrt(run.counts[arm]) * (run.means[arm] - run.threshold))


APGAI = Algorithm(
    "apgai",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_apgai, shares_sample_paths=True),
            (GLR, EVALUE_FIND_ONE),
            CostModel(u_per_pull=3, search_pulls=80),
            questions=("find_one",),
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Jourdan and Réda 2023",
    guarantee=MAY_HANG,
    style=PlotStyle("APGAI", "#117733", "h"),
)
