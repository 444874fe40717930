import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.special import rel_entr

import goodarms as ga
from goodarms.inference.families.kl_intervals import solve_kl_interval
from goodarms.methods.data_structures.confidence_bounds import (
    advance_bounds,
    create_confidence_bounds,
    solve_arm_bounds,
)

PULL_COUNTS = st.integers(1, 30) | st.integers(1, 10**6)
PULLS_AND_SUCCESSES = PULL_COUNTS.flatmap(
    lambda n: st.tuples(st.just(n), st.integers(0, n) | st.sampled_from([0, 1, n - 1, n]))
)
BETAS = st.floats(0.5, 240)


def solve_bounds_by_brent(mean, max_divergence):
    def compute_residual(x):
        return rel_entr(mean, x) + rel_entr(1 - mean, 1 - x) - max_divergence

    return [
        brentq(compute_residual, mean, limit, xtol=1e-14) if compute_residual(limit) > 0 else limit
        for limit in (1e-13, 1 - 1e-13)
    ]


@given(statistics=PULLS_AND_SUCCESSES, beta=BETAS)
def test_solve_kl_interval_matches_brent(statistics, beta):
    pull_count, success_count = statistics
    mean, max_divergence = success_count / pull_count, beta / pull_count
    expected = solve_bounds_by_brent(mean, max_divergence)
    assert list(solve_kl_interval(mean, max_divergence)) == pytest.approx(expected, abs=1e-9)


@pytest.mark.slow
@given(
    is_gaussian=st.booleans(),
    statistics=st.lists(PULLS_AND_SUCCESSES, min_size=1, max_size=3),
    beta=BETAS,
    steps=st.lists(
        st.tuples(st.floats(0, 6e-4) | st.floats(0, 0.1), st.integers(0, 1)), min_size=3, max_size=8
    ),
)
def test_advance_bounds_matches_roots_as_beta_increases(run_factory, is_gaussian, statistics, beta, steps):
    run = run_factory(len(statistics), ga.Gaussian(1) if is_gaussian else ga.Bernoulli())
    run.counts[:], run.sums[:] = zip(*statistics, strict=True)
    run.means[:] = run.sums / run.counts
    bounds = create_confidence_bounds(run)
    for relative_increase, reward in steps:
        beta *= 1 + relative_increase
        advance_bounds(run, bounds, beta)
        for arm, (mean, N) in enumerate(zip(run.means, run.counts, strict=True)):
            radius = math.sqrt(2 * beta / N)
            expected = (
                [mean - radius, mean + radius] if is_gaussian else solve_bounds_by_brent(mean, beta / N)
            )
            assert [bounds.lower[arm], bounds.upper[arm]] == pytest.approx(expected, abs=1e-9)
        run.counts[0] += 1
        run.sums[0] += reward
        run.means[0] = run.sums[0] / run.counts[0]
        solve_arm_bounds(run, bounds, 0)
