"""A kernel raises without a message, and Python adds one that names the value."""

import pytest

import goodarms as ga
from goodarms.exceptions import PluginError
from goodarms.rules import floats

PROBLEM = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1))


def sample_invalid_arm(run):
    yield run.K + 4


def sample_with_excess_allocation(run):
    yield len(floats(run, 10**9))


@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (sample_invalid_arm, "must yield an arm from 0 to K − 1 = 2, got 7"),
        (sample_with_excess_allocation, "can each allocate from 0 to 16,576 elements"),
    ],
)
def test_kernel_error_becomes_plugin_error(rule, message, compiled):
    with pytest.raises(PluginError, match=message):
        ga.simulate(PROBLEM, [0, 0, 1], rule, 1, stopping="glr", compiled=compiled)
