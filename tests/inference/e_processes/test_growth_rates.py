import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar

from goodarms.inference.e_processes.bernoulli import BernoulliEProcess
from goodarms.inference.e_processes.growth_rates import compute_min_growth_rates, compute_optimal_growth_rates


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.floats(0, 1).map(lambda x: round(x, 6)), min_size=2, max_size=30), st.floats(0.01, 0.99))
def test_optimal_growth_rate_matches_numerical_optimum(rewards, null_mean):
    sample = np.array(rewards)
    means, sds = sample.mean(keepdims=True), sample.std(keepdims=True)
    optimum = minimize_scalar(
        lambda bet: -np.log1p(bet * (sample - null_mean)).mean(),
        bounds=(-1 / (1 - null_mean), 1 / null_mean),
        options={"xatol": 1e-12},
    )
    [optimal_rate] = compute_optimal_growth_rates([sample], means, null_mean)
    [min_rate] = compute_min_growth_rates(means, sds, null_mean)
    [bernoulli_rate] = BernoulliEProcess.compute_growth_rates(means, null_mean)
    assert optimal_rate == pytest.approx(-optimum.fun, rel=1e-4, abs=1e-9)
    assert bernoulli_rate - 1e-9 <= min_rate <= optimal_rate * 1.0001 + 1e-9


def test_bernoulli_growth_rate_is_accurate_at_bounds_and_near_null_mean():
    rates = BernoulliEProcess.compute_growth_rates(np.array([0, 1, 0.25, 0.25 + 1e-7]), 0.25)
    assert rates == pytest.approx(
        [math.log(4 / 3), math.log(4), 0, 1e-14 / (2 * 0.25 * 0.75)], rel=1e-6, abs=0
    )
