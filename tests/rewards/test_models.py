"""The construction of reward models, and the values that each accepts."""

import math
import pickle

import numpy as np
import pytest

import goodarms as ga
from goodarms.exceptions import InvalidArgumentError


@pytest.mark.parametrize(
    ("model", "arguments", "message"),
    [
        (ga.Gaussian, [0], "sigma must be above 0"),
        (ga.Gaussian, [math.inf], "sigma must be a finite number"),
        (ga.Bounded, [1, 1], "low must be below high"),
        (ga.Bounded, [0, math.inf], "high must be a finite number"),
    ],
)
def test_model_rejects_invalid_argument(model, arguments, message):
    with pytest.raises(InvalidArgumentError, match=message):
        model(*arguments)


def test_gaussian_without_sigma_is_gaussian_instance_and_picklable():
    unknown, known = pickle.loads(pickle.dumps((ga.Gaussian(), ga.Gaussian(2))))
    assert (repr(unknown), unknown.sigma, known.sigma) == ("Gaussian()", None, 2)
    assert unknown == ga.Gaussian() != known and isinstance(unknown, ga.Gaussian)


@pytest.mark.parametrize(
    ("rewards", "valid_sums", "invalid_sums"),
    [
        (ga.Bernoulli(), [0, 2, 3], [-1, 1.5, 4]),
        (ga.Bounded(0, 0.1), [0, 0.1 + 0.1 + 0.1], [-1e-9, 0.300001]),
        (ga.Gaussian(1e-10), [-1e80, 1e80], [-1e95, 1e95]),
        (ga.Gaussian(), [-1e90, 1e90], [-1e91, 1e91]),
    ],
)
def test_is_valid_sum_checks_sum_of_three_rewards(rewards, valid_sums, invalid_sums):
    assert rewards.is_valid_sum(np.array(valid_sums), 3.0, 0.05).all()
    with np.errstate(invalid="ignore"):
        assert not rewards.is_valid_sum(np.array([*invalid_sums, math.nan, math.inf]), 3.0, 0.05).any()
