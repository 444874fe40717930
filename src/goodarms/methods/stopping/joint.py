"""The joint test for "at least L": Procedure 3 of Tabata et al. (2023), on both sides."""

import math

from goodarms.engine.answers import answer_negative, answer_positive
from goodarms.engine.generator_adapter import Checks
from goodarms.engine.state import Run
from goodarms.inference.families import compute_divergence
from goodarms.jit.decorators import jit_inline, jit_setup
from goodarms.methods.data_structures.smallest_sum import (
    SmallestSum,
    create_smallest_sum,
    is_sum_at_least,
    set_value,
)
from goodarms.methods.stopping.thresholds import compute_tabata_threshold
from goodarms.questions.decision_rule import NO_ARM


def stop_by_joint_divergence(run: Run) -> Checks:
    """Answer once either side's sum reaches the threshold of the paper's experiments, which has no guarantee."""
    above, below = create_joint_sums(run)
    beta = -math.inf  # β only grows, so a stale value is a filter
    while True:
        yield 0
        update_joint_sums(run, above, below, 0.0)
        if is_sum_at_least(above, beta) or is_sum_at_least(below, beta):
            beta = compute_tabata_threshold(run)
            if is_sum_at_least(above, beta):
                answer_positive(run, NO_ARM)
            elif is_sum_at_least(below, beta):
                answer_negative(run)


@jit_setup
def create_joint_sums(run: Run) -> tuple[SmallestSum, SmallestSum]:
    """Line 3 adds all but the L − 1 largest Z above ξ. Mirrored, it adds the L smallest Z below ξ."""
    return create_smallest_sum(run, run.K - run.L + 1), create_smallest_sum(run, run.L)


@jit_inline
def update_joint_sums(run: Run, above: SmallestSum, below: SmallestSum, penalty: float) -> None:
    """Set the pulled arm's Z = [N · d(mean, ξ) − penalty]⁺ on its sample mean's side, and 0 on the other.

    With a penalty of 0, this is line 1.
    """
    arm = run.now.arm
    mean = run.means[arm]
    z = max(run.counts[arm] * compute_divergence(run.family, mean, run.threshold) - penalty, 0.0)
    set_value(above, arm, z if mean > run.threshold else 0.0)
    set_value(below, arm, z if mean < run.threshold else 0.0)
