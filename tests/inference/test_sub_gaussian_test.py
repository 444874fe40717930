"""The test of whether rewards contradict a stated σ."""

import subprocess
import sys

import numpy as np
import pytest

import goodarms as ga
from goodarms.inference.sub_gaussian_test import find_model_violation


def compute_rejection_rate(samples, sigma=None):
    """Test each sample of arms against `sigma`, or else against its own sd."""
    violations = [
        find_model_violation(ga.Gaussian(sigma or arms.std(ddof=1)), list(arms)) for arms in samples
    ]
    return np.mean([violation is not None for violation in violations])


@pytest.mark.slow
@pytest.mark.parametrize(("arm_count", "size"), [(1, 2), (1, 10), (1, 2000), (10, 30), (300, 3), (200, 9)])
def test_find_model_violation_rarely_rejects_normal_data(arm_count, size):
    rng = np.random.default_rng(0)
    samples = rng.normal(rng.uniform(-50, 50, (arm_count, 1)), 3, (1000, arm_count, size))
    assert compute_rejection_rate(samples, sigma=3) <= 0.005


def test_find_model_violation_accepts_skew_that_sigma_covers():
    samples = np.random.default_rng(0).random((100, 4, 500)) < 0.05
    assert compute_rejection_rate(samples.astype(float), sigma=0.5) == 0


@pytest.mark.parametrize("sign", [1, -1])
def test_find_model_violation_rejects_sd_of_skewed_data_as_sigma(sign):
    rng = np.random.default_rng(0)
    assert compute_rejection_rate(sign * rng.lognormal(size=(200, 1, 50))) > 0.85
    assert compute_rejection_rate(sign * rng.exponential(size=(200, 1, 200))) > 0.95
    with_outlier = rng.normal(0, 0.01, (200, 1, 20)) + sign * (np.arange(20) == 0)
    assert compute_rejection_rate(with_outlier) == 1


def test_find_model_violation_states_reason_and_suggests_bounds():
    normal_arms = list(np.random.default_rng(0).normal(size=(50, 40)))
    for arms, reason in [
        ([2 * arm for arm in normal_arms], "within arms the standard deviation"),
        ([*normal_arms, 3 * normal_arms[0]], "one arm's standard deviation"),
        ([*normal_arms, np.append(normal_arms[0], 7)], "the value 7 lies"),
        ([np.repeat([0.0, 3.0], [90, 10])], "skewed"),
        ([np.array([-1e300, 1e300])], "standard deviation"),
    ]:
        message = find_model_violation(ga.Gaussian(1), arms)
        assert reason in message
        assert "rewards=Bounded(low, high)" in message


def test_find_model_violation_ignores_empty_single_and_constant_arms():
    assert find_model_violation(ga.Gaussian(1), [np.array([]), np.array([1e9]), np.full(50, 0.1)]) is None
    assert find_model_violation(ga.Gaussian(1), []) is None


@pytest.mark.parametrize("rewards", [ga.Gaussian(), ga.Bounded(-50, 50)])
def test_find_model_violation_tests_only_stated_sigma(rewards):
    assert find_model_violation(rewards, [np.array([-50.0, 50.0] * 50)]) is None


@pytest.mark.slow
def test_import_loads_no_dataframe_library():
    script = (
        "import sys, goodarms.inference.sub_gaussian_test\n"
        "sys.exit(bool({'pandas', 'pyarrow'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0
