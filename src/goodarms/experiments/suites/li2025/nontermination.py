"""Illustrate the claims of Appendix A.3, that an algorithm may never terminate if an arm is constant at the threshold.

A capped trial may only be slow, but most long trials of a slow algorithm terminate before the cap.
"""

import math
from dataclasses import replace

import numpy as np
from scipy import stats

from goodarms.engine.instance import Instance
from goodarms.engine.trials import run_trials
from goodarms.experiments.analysis.checks import MIN_TRIAL_COUNT, Check, check_probability_above
from goodarms.experiments.analysis.samples import CellRow, Samples
from goodarms.experiments.analysis.verdicts import ClaimResult, create_fixed_test, illustrate_claim
from goodarms.experiments.planning.simulation_spec import SimulationSpec
from goodarms.experiments.suites.guarantees.suite import CONSTANT_ARM_EXPERIMENTS

LONG_TRIAL_FRACTION = 0.01  # of the cap
_LONG_TRIALS_PHRASE = f"the trials which outlast {LONG_TRIAL_FRACTION:.0%} of the cap"
_BISECTION_COUNT = 40
_ANY_PROBABILITY_SUFFICES = "the claim needs only a positive probability, however small"


def _list_algorithm_rows(samples: Samples, algorithm: str) -> list[CellRow]:
    rows = samples.list_rows(*CONSTANT_ARM_EXPERIMENTS)
    return [row for row in rows if row["algorithm"] == algorithm and row["trials"] >= MIN_TRIAL_COUNT]


def _get_largest_delta_row(samples: Samples, algorithm: str) -> CellRow | None:
    """Return the row where nontermination is most frequent. All δ share their rewards, so only one can be tested."""
    return max(_list_algorithm_rows(samples, algorithm), key=lambda row: row["delta"], default=None)


def _check_nontermination(samples: Samples, algorithm: str, look: int) -> Check:
    if not (row := _get_largest_delta_row(samples, algorithm)):
        return Check("")
    pulls, capped = samples.collect_trials(row, look)
    long_count, capped_count = (pulls > LONG_TRIAL_FRACTION * row["max_pulls"]).sum(), capped.sum()
    label = (
        f"of {len(pulls):,} trials at δ = {row['delta']:g}, {long_count:,} ran long "
        f"and {capped_count:,} reached the cap"
    )
    if not long_count:
        return Check(label, p_against=0)
    return check_probability_above(0.5, capped_count, long_count, label)


def illustrate_nontermination(algorithm: str, samples: Samples) -> ClaimResult:
    """Illustrate the claim that `algorithm` fails to terminate with positive probability."""
    return illustrate_claim(
        [lambda look: _check_nontermination(samples, algorithm, look)],
        f"not for ever, but that most of {_LONG_TRIALS_PHRASE} also reach it. "
        "This is the textbook form of the algorithm",
        _ANY_PROBABILITY_SUFFICES,
    )


def illustrate_see_termination(samples: Samples) -> ClaimResult:
    """Illustrate the claim that SEE's mean stopping time is finite."""
    check = _check_nontermination(samples, "see", 0).negate()
    if check.has_data and not any(row["undecided"] for row in _list_algorithm_rows(samples, "see")):
        check = check._replace(p_for=0)
    return illustrate_claim(
        [create_fixed_test(check)],
        f"not the mean, but that every trial ends, or most of {_LONG_TRIALS_PHRASE} do",
        "trials that reach a cap do not make a mean infinite, and the theorem does not give its constant",
    )


def illustrate_lil_hdoc_nontermination(samples: Samples) -> ClaimResult:
    """Illustrate the claim for lil'HDoC by computing the probability, which is too small to observe."""
    method = (
        "not by counting. We ran the textbook rule on constant rewards, to find the mean under which it drops an arm "
        "after its opening rounds, and checked that it then reaches the cap. The chance of such a mean is normal. "
        "It is halved, since the first test is of the arm that happens to come last"
    )
    if not (row := _get_largest_delta_row(samples, "lil_hdoc")):
        return illustrate_claim([], method, _ANY_PROBABILITY_SUFFICES)
    probability = compute_false_elimination_probability(samples.get_cell(row).simulation)
    label = (
        f"at δ = {row['delta']:g} it fails to terminate with a chance of at least {probability:.0e}, by calculation, "
        f"and {row['undecided']:,} of our {row['trials']:,} trials did"
    )
    check = Check(label, p_for=0 if probability > 0 else 1)
    return illustrate_claim([create_fixed_test(check)], method, _ANY_PROBABILITY_SUFFICES)


def compute_false_elimination_probability(simulation: SimulationSpec) -> float:
    """Return the probability that lil'HDoC's first test eliminates the good arm, or 0 if it terminates regardless."""
    threshold, sigma = simulation.problem.threshold, simulation.problem.rewards.unit
    round_count = simulation.algorithm.sampling_rule.parameters["opening_rounds"]

    def is_terminating(rewards: list[float], max_pulls: int) -> bool:
        instance = Instance(np.array(rewards), tuple(np.array([reward]) for reward in rewards))
        options = replace(simulation, shuffle=False, max_pulls=max_pulls).run_options
        columns = run_trials(simulation.problem, instance, simulation.algorithm, range(1), **options)
        return bool(columns["answer"][0])

    # Bisect for the largest mean that is eliminated. If the first test, after `round_count` rewards, eliminates one
    # of two equal arms, the next eliminates the other.
    low, high = threshold - 100 * sigma, threshold
    for _ in range(_BISECTION_COUNT):
        middle = (low + high) / 2
        low, high = (middle, high) if is_terminating([middle, middle], 2 * round_count + 1) else (low, middle)
    if is_terminating([threshold, low], simulation.max_pulls):
        return 0
    return stats.norm.cdf(low, max(simulation.means), sigma / math.sqrt(round_count)) / 2
