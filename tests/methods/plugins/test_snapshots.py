"""A generator function as the algorithm."""

import pytest

import goodarms as ga
from goodarms.engine.trials import load_kernel
from goodarms.methods.registry import resolve_algorithm

PROBLEM = ga.Problem(ga.FindOne(), 0.5, 0.01, rewards=ga.Gaussian(0.5))
MEANS = [0.1, 0.3, 0.8]


@pytest.mark.slow
def test_function_plugin_uses_current_values_of_helper_variables():
    step = 1

    def compute_next_arm(arm, K):
        return (arm + step) % K

    def sample_cyclically(run, *, start=0):
        arm = start
        while True:
            yield arm
            arm = compute_next_arm(arm, run.K)

    def trace_arms(**options):
        spec = {"name": sample_cyclically, "params": {"start": 1}}
        return ga.trace(PROBLEM, MEANS, spec, shuffle=False, max_pulls=3, **options).arm.tolist()

    assert trace_arms() == [1, 2, 0]
    kernel, step = load_kernel(resolve_algorithm(sample_cyclically, PROBLEM)), 2
    assert trace_arms() == trace_arms(compiled=False) == [1, 0, 2]
    step = 1
    assert load_kernel(resolve_algorithm(sample_cyclically, PROBLEM)) is kernel


@pytest.mark.slow
def test_function_plugin_runs_without_source():
    exec("def sample(run):\n    while True:\n        yield run.now.pulls % run.K", namespace := {})
    trials = ga.simulate(PROBLEM, MEANS, [namespace["sample"], "uniform"], 5, compiled=False)
    pulls = trials.groupby("algorithm").pulls
    assert pulls.get_group("sample").tolist() == pulls.get_group("uniform").tolist()
