"""Finite-sample tests of the two theorems of Tabata et al. No simulation can prove either."""

import math
from functools import partial

import pandas as pd

from goodarms.experiments.analysis.checks import (
    MIN_TRIAL_COUNT,
    Check,
    check_less_than,
    check_probability_above,
)
from goodarms.experiments.analysis.ratios import select_algorithm
from goodarms.experiments.analysis.samples import CellRow, Samples
from goodarms.experiments.analysis.verdicts import (
    ClaimResult,
    create_fixed_test,
    evaluate_checks,
    illustrate_claim,
)
from goodarms.experiments.suites.guarantees.small_delta import compute_pulls_per_nat
from goodarms.methods.stopping.kaufmann_koolen import compute_calibration
from goodarms.simulation.estimates import create_constant

SLOPE_TOLERANCE = 0.1
# The theorems concern the paper's statistic with a proven threshold.
PROVEN_VARIANT = ("p_tracking", "kaufmann_koolen")


def _compute_stopping_threshold(row: CellRow) -> float:
    arm_count = row["K"] - row["L"] + 1 if row["M"] >= row["L"] else row["L"]
    return arm_count * compute_calibration(-math.log(row["delta"]) / arm_count)


def illustrate_asymptotic_optimality(samples: Samples) -> ClaimResult:
    """Illustrate Theorem 6 by the slope of the mean against the threshold, from which a fixed cost cancels.

    The threshold over log(1/δ) tends to 1, but too slowly to be near it at any δ that can be simulated.
    A finite δ can support a limit but not refute it, so a steep slope leaves the claim inconclusive.
    """

    def check_slope(last: CellRow, previous: CellRow, look: int) -> Check:
        complexity = compute_pulls_per_nat(pd.DataFrame([last]))["complexity"].item()
        difference = samples.estimate_mean_pulls(last, look) - samples.estimate_mean_pulls(previous, look)
        growth = difference * (1 / complexity)
        slope = growth * (1 / (_compute_stopping_threshold(last) - _compute_stopping_threshold(previous)))
        slope_per_nat = growth.value / math.log(previous["delta"] / last["delta"])
        label = (
            f"on the {last['family']} instance, the mean grows by {slope.value:.2f} Q* for each unit of the "
            f"threshold, or {slope_per_nat:.2f} Q* for each of log(1/δ)"
        )
        return check_less_than(slope, create_constant(1 + SLOPE_TOLERANCE), label)

    rows = samples.list_rows("small_delta_at_least")
    rows = [row for row in rows if (row["algorithm"], row["stopping"]) == PROVEN_VARIANT]
    tests = []
    for family in dict.fromkeys(row["family"] for row in rows):
        curve = sorted((row for row in rows if row["family"] == family), key=lambda row: row["delta"])
        if len(curve) > 1:
            tests.append(partial(check_slope, curve[0], curve[1]))
    return illustrate_claim(
        tests,
        f"not the limit, but that with the {PROVEN_VARIANT[1]} threshold, between the two smallest δ, the slope of "
        f"the mean against that threshold is less than {SLOPE_TOLERANCE:.0%} above Q*. We chose this slope after "
        "seeing the one against log(1/δ)",
        "no finite δ contradicts a limit",
    )


def evaluate_correctness(samples: Samples) -> ClaimResult:
    """Test Theorem 5 on hard instances on which trials terminate. A capped trial counts as an error."""
    cells = samples.results.read_cells("fool_at_least_to_the_end").query(f"trials >= {MIN_TRIAL_COUNT}")
    proven = select_algorithm(cells, *PROVEN_VARIANT)
    control = select_algorithm(cells, "tabata2023/p_tracking")
    label = (
        f"of {proven['trials'].sum():,} trials, {proven['wrong'].sum():,} were wrong and "
        f"{proven['undecided'].sum():,} reached the cap, where the threshold of the paper's experiments was wrong "
        f"in {control['wrong'].sum():,}"
    )
    checks = [
        check_probability_above(cell["delta"], cell["wrong"] + cell["undecided"], cell["trials"], label)
        for cell in proven.to_dict("records")
    ]
    return evaluate_checks(
        [create_fixed_test(check.negate()) for check in checks],
        f"not the theorem, but that with the {PROVEN_VARIANT[1]} threshold, the chance of a wrong answer or of none "
        "is under δ on each instance. That threshold is proved valid, but grows faster than the paper's condition (7) "
        "allows",
    )
