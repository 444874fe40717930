"""Scout's sampling rule for FindOne and Classify: pull the arm with the largest index. See docs/scout.md."""

import math
from typing import Annotated, NamedTuple

from goodarms.engine.parameters import ParameterRange
from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run
from goodarms.inference.boundary import is_crossed
from goodarms.inference.families import compute_variance
from goodarms.inference.mixture import compute_margin
from goodarms.inference.summary import ArmSummary
from goodarms.jit.decorators import jit_inline, jit_setup
from goodarms.methods.data_structures.tournament_tree import (
    TournamentTree,
    fill_indices,
    leader,
    new_ranking,
    rank,
)
from goodarms.methods.stopping.evalue_per_arm import Boundaries, create_boundaries

# a, the weight on log λ, unless √log(1/δ) is larger: a longer proof repays a longer search for the largest gap.
OPTIMISM = 3.0
PRIOR_PULLS = 20.0  # n₀: the larger it is, the smaller the gap expected of an unpulled arm
_CLASSIFIED_INDEX = -1e6  # below the index of any unclassified arm

Constant = Annotated[float, ParameterRange(0.01, 1000)]


class IndexState(NamedTuple):
    """The arms ranked by index, the boundaries at which one is classified, and the rule's constants."""

    ranking: TournamentTree
    boundaries: Boundaries
    optimism: float
    prior_pulls: float


@jit_setup
def create_index_state(
    run: Run, optimism: Constant = OPTIMISM, prior_pulls: Constant = PRIOR_PULLS
) -> IndexState:
    """Return the state for arms without rewards."""
    optimism = max(optimism, math.sqrt(-math.log(run.delta)))
    state = IndexState(new_ranking(run), create_boundaries(run), optimism, prior_pulls)
    fill_indices(state.ranking, run.K, compute_arm_index(run, state, 0.0, 0.0))
    return state


@jit_inline
def compute_arm_index(run: Run, state: IndexState, pull_count: float, margin: float) -> float:
    """Return the maximum over λ > 0 of λS − (n + n₀)·λ²/2 + a·log λ, where S is `margin` and n is `pull_count`."""
    a, information = state.optimism, compute_variance(run.family, run.threshold)[0] * (1 / run.sigma**2)
    score, weight = margin * (1 / run.sigma), pull_count * information + state.prior_pulls
    # The divisions do not depend on the reward, so they are off the critical path. The floor guards cancellation.
    gap = max((math.sqrt(score**2 + 4 * a * weight) + score) * (0.5 / weight), 1e-300)
    return gap * score / 2 + a * math.log(gap)  # less the constant a/2


@jit_inline
def compute_classified_index(run: Run, summary: ArmSummary) -> float:
    """Rank a classified arm below every unclassified one, for a batch that is larger than seems necessary.

    Arms that pending rewards are only expected to classify come first, and then those with the fewest pulls.
    """
    return _CLASSIFIED_INDEX * (1 + abs(run.labels[summary.arm])) - math.log1p(summary.pull_count)


@jit_inline
def update_index(run: Run, state: IndexState, summary: ArmSummary) -> None:
    """Recompute an arm's index.

    Unless a bad label is final, it only lowers the index, so an arm with mean ξ cannot stall the search.
    """
    rule, good, bad = run.decision_rule, state.boundaries.good, state.boundaries.bad
    index = compute_arm_index(run, state, summary.pull_count, compute_margin(good.hypothesis, summary))
    if is_crossed(bad, summary):
        if rule.is_bad_final:
            index = compute_classified_index(run, summary)
        else:
            index -= state.optimism / 2 * rule.log_critical_value_bad
    if (rule.required_good > 1 or run.tolerance > 0) and is_crossed(good, summary):
        index = compute_classified_index(run, summary)
    rank(state.ranking, summary.arm, index if run.active[summary.arm] else -math.inf)


@jit_inline
def select_by_index(run: Run, state: IndexState) -> int:
    """Return the arm with the largest index."""
    return leader(state.ranking)


INDEX_RULE = SamplingRule(create_index_state, update_index, select_by_index)
