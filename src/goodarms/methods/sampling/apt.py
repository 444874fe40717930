"""APT (Locatelli et al. 2016): pull the arm with the smallest absolute z-score against the threshold."""

import math

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run
from goodarms.methods.data_structures.tournament_tree import leader, new_ranking, rank
from goodarms.methods.definitions import (
    FIXED_THRESHOLD_QUESTIONS,
    INDEPENDENT_REWARD_MODELS,
    MAY_HANG,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.elimination import RADIUS
from goodarms.methods.stopping.evalue_elimination import EVALUE_ELIMINATION


def sample_apt(run: Run, inverted: bool = False) -> Pulls:
    """Pull the argmin of √N · (|mean − ξ| + tolerance).

    If `inverted`, pull the argmax, as the runs behind Tabata et al.'s figures do.
    """
    tree = new_ranking(run)
    while True:
        arm = run.now.pulls if run.now.pulls < run.K else leader(tree)
        yield arm
        index = math.sqrt(run.counts[arm]) * (abs(run.means[arm] - run.threshold) + run.tolerance)
        rank(tree, arm, (index if inverted else -index) if run.active[arm] else -math.inf)


APT = Algorithm(
    "apt",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_apt),
            (RADIUS, EVALUE_ELIMINATION),
            CostModel(u_per_pull=10, search_pulls=20),
            questions=FIXED_THRESHOLD_QUESTIONS,
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Locatelli et al. 2016; to identify arms, APT-G of Kano et al. 2019",
    guarantee=MAY_HANG,
    style=PlotStyle("APT", "#777777", "d"),
)
