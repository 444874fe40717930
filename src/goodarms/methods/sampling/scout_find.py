"""Scout's sampling rule for Find: work towards the answer that the data favor. See docs/scout.md.

To prove "fewer than L" it is enough to classify the K − L + 1 worst arms, which a search for good arms would pull
last. So this rule keeps the ranking of `scout_index` and its mirror image, and chooses between them.
"""

import math
from typing import NamedTuple

from goodarms.engine.protocol import SamplingRule
from goodarms.engine.state import Run, floats, integers
from goodarms.inference.boundary import is_crossed
from goodarms.inference.e_processes import normalize_sum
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
from goodarms.methods.sampling.scout_index import (
    OPTIMISM,
    PRIOR_PULLS,
    Constant,
    IndexState,
    compute_arm_index,
    compute_classified_index,
    create_index_state,
    select_by_index,
    update_index,
)
from goodarms.utils.arrays import Floats, Integers

PSEUDO_PULLS = 4.0  # pseudo-observations at the threshold, which shrink the z-score of a small sample
MIN_PULL_SHARE = 1 / 16  # of the mean pull count, for an unclassified arm while bad arms are sought
_FIXED_POINT_ONE = 1 << 30  # probabilities are summed in fixed point, which does not drift


class TwoSidedState(NamedTuple):
    """A ranking for each answer, and the expected number of good arms."""

    good_state: IndexState
    bad_ranking: TournamentTree
    good_probabilities: Integers  # per arm, and then their sum
    pull_counts: Floats  # per arm, and then their sum
    is_unclassified: Integers


@jit_setup
def create_two_sided_state(
    run: Run, optimism: Constant = OPTIMISM, prior_pulls: Constant = PRIOR_PULLS
) -> TwoSidedState:
    """Return the state for arms without rewards."""
    good_state, K = create_index_state(run, optimism, prior_pulls), run.K
    state = TwoSidedState(
        good_state, new_ranking(run), integers(run, K + 1), floats(run, K + 1), integers(run, K)
    )
    fill_indices(state.bad_ranking, K, compute_arm_index(run, good_state, 0.0, 0.0))
    for arm in range(K):
        state.good_probabilities[arm], state.is_unclassified[arm] = _FIXED_POINT_ONE // 2, 1
    state.good_probabilities[K] = K * (_FIXED_POINT_ONE // 2)
    return state


@jit_inline
def update_both_indices(run: Run, state: TwoSidedState, summary: ArmSummary) -> None:
    """Recompute an arm's index in both rankings."""
    arm, good_state = summary.arm, state.good_state
    good, bad = good_state.boundaries
    update_index(run, good_state, summary)
    index = compute_arm_index(run, good_state, summary.pull_count, compute_margin(bad.hypothesis, summary))
    is_classified = is_crossed(bad, summary) or is_crossed(good, summary)
    if is_classified:
        index = compute_classified_index(run, summary)
    rank(state.bad_ranking, arm, index if run.active[arm] else -math.inf)
    probability = int(_FIXED_POINT_ONE * _estimate_good_probability(run, summary))
    state.good_probabilities[run.K] += probability - state.good_probabilities[arm]
    state.good_probabilities[arm] = probability
    state.pull_counts[run.K] += summary.pull_count - state.pull_counts[arm]
    state.pull_counts[arm] = summary.pull_count
    state.is_unclassified[arm] = run.active[arm] and not is_classified


@jit_inline
def _estimate_good_probability(run: Run, summary: ArmSummary) -> float:
    """Map an arm's z-score to a probability, by a logistic approximation of the normal distribution function."""
    centered_sum = (summary.min_sum + summary.max_sum) / 2 - summary.pull_count * run.threshold
    variance = compute_variance(run.family, run.threshold)[0] * (summary.pull_count + PSEUDO_PULLS)
    z_score = normalize_sum(run.e_process, summary, centered_sum, run.threshold) / math.sqrt(variance)
    return 1 / (1 + math.exp(min(-1.7 * z_score, 700.0)))


@jit_inline
def select_for_likely_answer(run: Run, state: TwoSidedState) -> int:
    """Seek good arms if about L or more are expected to be good, and otherwise bad arms.

    Classifying a bad arm can be slow, and says nothing about the others. So an arm that lags far behind gets a turn.
    """
    if 2 * state.good_probabilities[run.K] >= (2 * run.L - 1) * _FIXED_POINT_ONE:
        return select_by_index(run, state.good_state)
    total = state.pull_counts[run.K]
    candidate = int(total) % run.K
    is_lagging = state.pull_counts[candidate] + 1 <= MIN_PULL_SHARE * total / run.K
    return candidate if state.is_unclassified[candidate] and is_lagging else leader(state.bad_ranking)


TWO_SIDED_RULE = SamplingRule(create_two_sided_state, update_both_indices, select_for_likely_answer)
