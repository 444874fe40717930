"""Scout, the default algorithm: a sampling rule per question, with the `evalue` stopping rule (docs/scout.md)."""

from goodarms.engine.algorithm import CostModel
from goodarms.methods.definitions import (
    INDEPENDENT_REWARD_MODELS,
    KNOWN_SCALE_MODELS,
    PROVEN,
    Algorithm,
    AlgorithmVariant,
    PlotStyle,
)
from goodarms.methods.sampling.scout_at_least import PLANNING_RULE
from goodarms.methods.sampling.scout_find import TWO_SIDED_RULE
from goodarms.methods.sampling.scout_index import INDEX_RULE
from goodarms.methods.stopping.evalue_per_arm import EVALUE_PER_ARM, EVALUE_UNPOOLED
from goodarms.methods.stopping.evalue_pooled import EVALUE_POOLED

_PLANNING_COST = CostModel(u_per_pull=300, search_pulls=1)
_INDEX_COST = CostModel(u_per_pull=12, search_pulls=0.3)
_TWO_SIDED_COST = CostModel(u_per_pull=30, search_pulls=1)

SCOUT = Algorithm(
    "scout",
    variants=(
        AlgorithmVariant(PLANNING_RULE, (EVALUE_POOLED,), _PLANNING_COST, ("at_least",), KNOWN_SCALE_MODELS),
        AlgorithmVariant(
            INDEX_RULE, (EVALUE_PER_ARM,), _INDEX_COST, ("find_one", "classify"), INDEPENDENT_REWARD_MODELS
        ),
        AlgorithmVariant(
            TWO_SIDED_RULE, (EVALUE_PER_ARM,), _TWO_SIDED_COST, ("find",), INDEPENDENT_REWARD_MODELS
        ),
        AlgorithmVariant(TWO_SIDED_RULE, (EVALUE_UNPOOLED,), _TWO_SIDED_COST, ("at_least",), ("normal",)),
    ),
    source="this project",
    guarantee=PROVEN,
    style=PlotStyle("Scout", "#CC3311", "*", weight=1.8),
)
