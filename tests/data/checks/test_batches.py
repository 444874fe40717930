"""Batches that cannot share one rate get no verdict.

Run this file as a script for the table in docs/checks.md.
"""

import numpy as np
import pytest

import goodarms as ga
from goodarms.data.checks.batches import describe_rate_overdispersion
from goodarms.data.entries import Batches

RATE, SIZE = 0.2, 1000


def create_batches(successes, sizes):
    """Create batches from arrays with a row per arm and a column per batch."""
    arm_indexes = np.repeat(np.arange(len(successes)), successes.shape[1])
    names, sizes = tuple(map(str, range(len(successes)))), np.broadcast_to(sizes, successes.shape)
    return Batches(
        names, arm_indexes, np.arange(successes.size) + 2, successes.ravel() * 1.0, sizes.ravel() * 1.0
    )


def estimate_error_rates(rate_sd, batch_count, table_count):
    """Draw beta-binomial batches of one arm whose rate is on the threshold, so that either verdict is wrong.

    Return the fractions of tables that are rejected, wrong without the check, and wrong with it.
    """
    rng, outcomes = np.random.default_rng(0), []
    problem = ga.Problem(ga.FindOne(), RATE, rewards=ga.Bernoulli())
    concentration = RATE * (1 - RATE) / rate_sd**2 - 1 if rate_sd else 1e12
    for successes in rng.binomial(
        SIZE, rng.beta(RATE * concentration, (1 - RATE) * concentration, (table_count, 1, batch_count))
    ):
        study = ga.Study(problem, ["a"])
        study.add_totals([SIZE * batch_count], [int(successes.sum())])
        is_rejected, is_wrong = (
            bool(describe_rate_overdispersion(create_batches(successes, SIZE))),
            study.verdict.answer != "undecided",
        )
        outcomes.append((is_rejected, is_wrong, is_wrong and not is_rejected))
    return np.mean(outcomes, axis=0)


@pytest.mark.slow
@pytest.mark.parametrize(("rate_sd", "batch_count"), [(0.04, 10), (0.07, 5), (0.07, 30)])
def test_overdispersion_check_keeps_error_rate_under_delta(rate_sd, batch_count):
    _, unchecked, checked = estimate_error_rates(rate_sd, batch_count, 300)
    assert checked < 0.05 < 0.2 < unchecked


def estimate_false_rejection_rate(table_count):
    rng, rejection_count = np.random.default_rng(0), 0
    for _ in range(table_count):
        shape = rng.choice([1, 4, 30]), rng.choice([2, 3, 10, 100])
        sizes = rng.integers(1, rng.choice([2, 4, 30, 5000]), shape)
        successes = rng.binomial(sizes, rng.choice([0.001, 0.02, 0.2, 0.5, 0.97], (shape[0], 1)))
        rejection_count += bool(describe_rate_overdispersion(create_batches(successes, sizes)))
    return rejection_count / table_count


def test_overdispersion_check_accepts_homogeneous_batches():
    assert estimate_false_rejection_rate(2000) <= 0.004


def test_overdispersion_check_names_uneven_arm():
    successes = np.random.default_rng(0).binomial(100, 0.5, (200, 4))
    successes[7] = 20, 80, 45, 55
    assert "'7' differ far more than one rate allows, from 20 of 100 in row 30 to 80 of 100 in row 31" in (
        describe_rate_overdispersion(create_batches(successes, 100))
    )


def test_overdispersion_check_combines_arms():
    assert not describe_rate_overdispersion(create_batches(np.array([[40, 60]]), 100))
    assert describe_rate_overdispersion(create_batches(np.array([[40, 60]] * 10), 100))


if __name__ == "__main__":
    for rate_sd in (0, 0.01, 0.02, 0.04, 0.07, 0.12):
        rates = [estimate_error_rates(rate_sd, batch_count, 2000) for batch_count in (1, 2, 3, 5, 10, 30)]
        print(f"| {rate_sd} |", " | ".join(f"{after:.1%} ({before:.0%})" for _, before, after in rates), "|")
    print(f"Valid tables rejected: {estimate_false_rejection_rate(20_000):.2%}")
