import numpy as np
import pytest
from reference import formulas
from reference.comparison import create_at_least_case, run_kernel_trials
from scipy import optimize, special

import goodarms as ga
from goodarms.methods.stopping.kaufmann_koolen import compute_calibration


@pytest.mark.slow
def test_kaufmann_koolen_does_not_penalize_pulls_of_arms_with_zero_statistic():
    # The first arm adds 1/8 nat per pull. The others have the constant reward ξ, and C-tracking keeps pulling them.
    case = create_at_least_case(1, [1.0, 0.5, 0.5], rewards=ga.Gaussian(1), max_pulls=5000)
    rewards = np.tile(np.array(case.means)[:, None], case.max_pulls)
    (outcome,) = run_kernel_trials("c_tracking", case, rewards, stopping="kaufmann_koolen")
    counts = np.arange(1, case.max_pulls)
    is_sufficient = counts / 8 - 3 * np.log(1 + np.log(counts)) >= 3 * compute_calibration(np.log(100) / 3)
    assert outcome.pulled_arms.count(1) > 1
    assert (outcome.answer, outcome.pulled_arms.count(0)) == ("positive", counts[is_sufficient][0])


@pytest.mark.parametrize("x", [0.01, 1, 5, 230])
def test_calibration_function_minimizes_chernoff_bound(x):
    def compute_bound(point):
        z, a = point
        return z * (np.log(special.zeta(2) / np.log(z) ** 2) + (x - np.log(1 - a)) / a)

    optimum = optimize.minimize(
        compute_bound, (1.2, 0.5), method="Powell", bounds=[(1 + 1e-6, 1.5), (1e-6, 1 - 1e-6)], tol=1e-12
    )
    assert compute_calibration(x) == pytest.approx(optimum.fun, rel=1e-6)


@pytest.mark.parametrize("x", [1e-4, 0.01, 0.3, 1, 5, 230])
def test_calibration_function_matches_scipy_lambert_w(x):
    assert compute_calibration(x) == pytest.approx(formulas.compute_kaufmann_koolen_c(x), rel=1e-10)
