"""HDoC (Kano et al. 2019): pull the arm with the largest UCB index. lil'HDoC (Tsai et al. 2024) adds initial rounds."""

import math
from typing import Annotated

from goodarms.engine.algorithm import CostModel
from goodarms.engine.generator_adapter import Pulls
from goodarms.engine.parameters import ParameterRange
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run
from goodarms.methods.data_structures.linear_index import create_linear_index, find_leader
from goodarms.methods.definitions import (
    FIXED_THRESHOLD_QUESTIONS,
    IDENTIFICATION_QUESTIONS,
    INDEPENDENT_REWARD_MODELS,
    MAY_HANG,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.stopping.elimination import LIL_RADIUS, RADIUS
from goodarms.methods.stopping.evalue_elimination import EVALUE_ELIMINATION


def sample_hdoc(
    run: Run, opening_rounds: Annotated[int, ParameterRange(1, 1e9)] = 1, square_root: bool = True
) -> Pulls:
    """Pull every arm `opening_rounds` times, then the argmax of mean + √b, where b = 2σ² · log(t) / N.

    If `square_root` is false, the index is mean + b, as in Tabata et al.'s runs.
    """
    index, arm = create_linear_index(run), 0
    while True:
        t = run.now.pulls + 1
        if t <= opening_rounds * run.K:
            arm = (t - 1) % run.K
        else:
            weight = 2 * run.sigma**2 * math.log(t)
            arm = find_leader(index, arm, math.sqrt(weight) if square_root else weight)
        yield arm
        index.intercepts[arm] = run.means[arm] if run.active[arm] else -math.inf
        index.slopes[arm] = math.sqrt(1 / run.counts[arm]) if square_root else 1 / run.counts[arm]


HDOC = Algorithm(
    "hdoc",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_hdoc),
            (RADIUS, EVALUE_ELIMINATION),
            CostModel(u_per_pull=8, u_per_arm=0.04),
            questions=FIXED_THRESHOLD_QUESTIONS,
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Kano et al. 2019",
    guarantee=MAY_HANG,
    style=PlotStyle("HDoC", "#E69F00", "v"),
)

LIL_HDOC = Algorithm(
    "lil_hdoc",
    variants=(
        AlgorithmVariant(
            SamplingRule.from_generator(sample_hdoc).replace_parameters(opening_rounds=200),
            (LIL_RADIUS, EVALUE_ELIMINATION),
            CostModel(u_per_pull=7, u_per_arm=0.02, search_pulls=8),
            questions=IDENTIFICATION_QUESTIONS,
            rewards=INDEPENDENT_REWARD_MODELS,
        ),
    ),
    source="Tsai et al. 2024",
    guarantee=MAY_HANG,
    style=PlotStyle("lil'HDoC", "#997700", "P"),
)
