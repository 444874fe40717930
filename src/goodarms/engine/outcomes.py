"""Record how trials ended."""

import math
from typing import NamedTuple

import numpy as np

from goodarms.engine.errors import InvalidAnswerError, InvalidIdentificationError
from goodarms.engine.state import Run
from goodarms.jit.decorators import jit_inline
from goodarms.questions.decision_rule import NEGATIVE, NO_ARM, POSITIVE, UNDECIDED
from goodarms.utils.arrays import Floats, Integers


class Outcomes(NamedTuple):
    """One row per trial. Arms have the caller's indices."""

    pulls: Integers
    answers: Integers
    identified: Integers  # the identified arms in order, padded with NO_ARM
    times: Integers  # the pull count at which each was identified
    counts: Integers  # the pulls of each arm; the rows are empty unless requested
    z_scores: Floats  # of an undecided trial's arms: √N·(mean − ξ), or ±1e300 for a classified arm


def create_outcomes(run: Run, row_count: int, per_arm: bool = False) -> Outcomes:
    """Allocate `row_count` rows. `per_arm` adds the pulls of each arm."""
    pulls = np.zeros(row_count, np.int64)
    identified = np.full((row_count, run.decision_rule.max_identified), NO_ARM)
    counts, z_scores = np.zeros((row_count, run.K * per_arm), np.int64), np.empty((row_count, run.K))
    return Outcomes(pulls, np.zeros_like(pulls), identified, np.zeros_like(identified), counts, z_scores)


@jit_inline
def record_outcome(run: Run, order: Integers, outcomes: Outcomes, row: int) -> None:
    """Validate the end of a trial, and store it in `row`. `order` holds the caller's index of each arm."""
    now, max_identified = run.now, run.decision_rule.max_identified
    if not NEGATIVE <= now.answer <= POSITIVE:
        raise InvalidAnswerError
    if now.answer == POSITIVE and now.identified_count < min(run.L, max_identified):
        raise InvalidIdentificationError
    outcomes.pulls[row], outcomes.answers[row] = now.pulls, now.answer
    for index in range(min(now.identified_count, max_identified)):
        if not 0 <= run.identified[index, 0] < run.K:
            raise InvalidIdentificationError
        outcomes.identified[row, index] = order[run.identified[index, 0]]
        outcomes.times[row, index] = run.identified[index, 1]
    for arm in range(outcomes.counts.shape[1]):
        outcomes.counts[row, order[arm]] = run.counts[arm]
    for arm in range(run.K if now.answer == UNDECIDED else 0):
        z_score = (
            math.sqrt(run.counts[arm]) * (run.means[arm] - run.threshold) if run.counts[arm] else -1e-300
        )
        outcomes.z_scores[row, order[arm]] = z_score if run.active[arm] else run.labels[arm] * 1e300
