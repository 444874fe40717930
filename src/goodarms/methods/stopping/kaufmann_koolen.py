"""The joint test with the proven threshold of Kaufmann and Koolen (2021, Theorem 7)."""

import math

from goodarms.engine.answers import answer_negative, answer_positive
from goodarms.engine.generator_adapter import Checks
from goodarms.engine.protocol import StoppingRule
from goodarms.engine.state import Run
from goodarms.jit.decorators import jit_callable
from goodarms.methods.data_structures.smallest_sum import is_sum_at_least
from goodarms.methods.definitions import StoppingOption
from goodarms.methods.stopping.joint import create_joint_sums, update_joint_sums
from goodarms.methods.stopping.thresholds import solve_lambert_threshold
from goodarms.questions.decision_rule import NO_ARM


def stop_by_kaufmann_koolen(run: Run) -> Checks:
    """Answer once the R smallest [N·d(mean, ξ) − 3·log(1 + log N)]⁺ on one side sum to R·C(log(1/δ) / R).

    R is K − L + 1 above ξ, and L below it. docs/algorithms.md has the proof.
    """
    above, below = create_joint_sums(run)
    above_beta = above.size * compute_calibration(-math.log(run.delta) / above.size)
    below_beta = below.size * compute_calibration(-math.log(run.delta) / below.size)
    while True:
        yield 0
        update_joint_sums(run, above, below, 3 * math.log(1 + math.log(run.counts[run.now.arm])))
        if is_sum_at_least(above, above_beta):
            answer_positive(run, NO_ARM)
        elif is_sum_at_least(below, below_beta):
            answer_negative(run)


@jit_callable
def compute_calibration(x: float) -> float:
    """Return the calibration function C(x) = 2·g((W(1 + x) + log(π²/6)) / 2).

    This is the one-sided form. The two-sided one has π²/3, but only one direction can give a wrong answer.
    """
    y, u = (solve_lambert_threshold(1 + x) + math.log(math.pi**2 / 6)) / 2, 1 / math.log(1.5)
    if y >= u - math.log(u):
        return 2 * math.exp(1 / solve_lambert_threshold(y)) * solve_lambert_threshold(y)
    return 2 * 1.5 * (y - math.log(math.log(1.5)))


KAUFMANN_KOOLEN = StoppingOption(
    "kaufmann_koolen",
    StoppingRule.from_generator(stop_by_kaufmann_koolen),
    ("at_least",),
    ("bernoulli", "gaussian"),  # the theorem is for exponential families
    supports_tolerance=False,
)
