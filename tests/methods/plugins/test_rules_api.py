"""The ways in which a user's code can reach `goodarms.rules`."""

import subprocess
import sys

import pandas as pd
import pytest

import goodarms as ga
from goodarms import rules

pytestmark = pytest.mark.slow

PROBLEM = ga.Problem(ga.FindOne(), 0.5, 0.01, rewards=ga.Gaussian(0.5))
OPTIONS = {"trials": 5, "stopping": "glr", "max_pulls": 10_000}
THOMPSON_SAMPLING = """
import goodarms as ga
from goodarms import rules
from numba import njit

@njit
def compute_index(run, arm):
    return rules.posterior_draw(run, arm) + rules.divergence(run.gaussian, 1 / run.now.pulls, 0.0)

def sample(run):
    ranking = ga.rules.new_ranking(run)
    while True:
        arm = run.now.pulls if run.now.pulls < run.K else ga.rules.leader(ranking)
        yield arm
        rules.rank(ranking, arm, compute_index(run, arm))
"""
USER_FUNCTION = """
from numba import njit
from goodarms.rules import divergence

print(njit(lambda mean: divergence(True, mean, 0.0))(2.0))
"""


def assert_compiled_matches_interpreted(algorithm):
    compiled, interpreted = (
        ga.simulate(PROBLEM, [0, 0.1, 2], algorithm, compiled=flag, **OPTIONS) for flag in (True, False)
    )
    assert compiled.correct.all()
    pd.testing.assert_frame_equal(compiled, interpreted)


def test_plugin_file_calls_helpers_as_module_attributes_and_from_njit(plugin_factory):
    assert_compiled_matches_interpreted(plugin_factory(THOMPSON_SAMPLING, header=""))


def test_plugin_function_calls_helpers_as_module_attributes():
    def sample_cyclically(run):
        arms = ga.rules.integers(run, 1)
        while True:
            arms[0] += int(rules.divergence(True, 2.0, 0.0))
            yield arms[0] % run.K

    assert_compiled_matches_interpreted(sample_cyclically)


def test_njit_function_calls_helper_before_any_kernel_is_compiled():
    assert subprocess.check_output([sys.executable, "-c", USER_FUNCTION], text=True, timeout=120) == "2.0\n"
