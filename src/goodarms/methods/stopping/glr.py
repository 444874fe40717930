"""The generalized likelihood ratio test for identifying one good arm (Jourdan and Réda 2023, Lemma 2)."""

import math
from typing import Annotated

from goodarms.engine.answers import answer_negative, answer_positive
from goodarms.engine.generator_adapter import Checks
from goodarms.engine.parameters import FIXED
from goodarms.engine.protocol import StoppingRule
from goodarms.engine.state import Run
from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.methods.definitions import KNOWN_SCALE_MODELS, StoppingOption
from goodarms.methods.stopping.thresholds import solve_lambert_threshold


def stop_by_glr(run: Run, exact_threshold: Annotated[bool, FIXED] = True) -> Checks:
    """Identify an arm once its W⁺ exceeds the critical value, and answer negative once every W⁻ does.

    The critical value only grows, so it is recomputed only when its last value is exceeded. Only the arm just pulled
    can newly exceed it, and no negative answer is possible while one known arm, the witness, is below it.
    """
    critical_value, witness = 0.0, 0
    while True:
        yield 0
        arm = run.now.arm
        statistic = _compute_signed_square(run, arm)
        if statistic > critical_value or (
            -statistic > critical_value and -_compute_signed_square(run, witness) > critical_value
        ):
            critical_value = run.sigma**2 * compute_glr_threshold(
                run.K, run.delta, run.now.pulls, exact_threshold
            )
            if statistic > critical_value:
                answer_positive(run, arm)
            for _ in range(run.K):
                if -_compute_signed_square(run, witness) <= critical_value:
                    break
                witness = (witness + 1) % run.K
            else:
                answer_negative(run)


@jit_callable
def compute_glr_threshold(K: int, delta: float, pulls: int, exact: bool) -> float:
    """Return the critical value of W². Unless `exact`, it is Li and Cheung's x + log x, just below the proven one."""
    x = 2 * math.log(K / delta) + 4 * math.log(math.log(pulls) + 4) + 0.5
    return solve_lambert_threshold(x) if exact else x + math.log(x)


@jit_inline
def _compute_signed_square(run: Run, arm: int) -> float:
    """Return (W⁺)² for an arm above ξ, and −(W⁻)² for one below."""
    gap = run.means[arm] - run.threshold
    return run.counts[arm] * gap * abs(gap)


GLR = StoppingOption(
    "glr",
    StoppingRule.from_generator(stop_by_glr, shares_sample_paths=True),
    ("find_one",),
    KNOWN_SCALE_MODELS,
    supports_tolerance=False,
)
