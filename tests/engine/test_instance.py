import math

import pandas as pd
import pytest

import goodarms as ga
from goodarms.engine.instance import create_instance
from goodarms.exceptions import InvalidArgumentError


def create_problem(rewards):
    return ga.Problem(ga.AtLeast(2), 0.5, rewards=rewards)


@pytest.mark.parametrize(
    "means",
    [
        (0.25, 1),
        {"a": 0.25, "b": 1},
        pd.Series([0.25, 1], index=[7, 3]),
        [[0, 0, 1, 0], [1]],
        pd.DataFrame({0: [0, 0, 1, 0], 1: [1, 1, 1, 1]}),
    ],
)
def test_create_instance_accepts_means_or_observations(means):
    assert create_instance(create_problem(ga.Bernoulli()), means).means.tolist() == [0.25, 1]


def test_create_instance_keeps_mean_of_constant_arm_exact():
    assert create_instance(create_problem(ga.Gaussian(1)), [[0.1] * 3, [0.7] * 3]).means.tolist() == [
        0.1,
        0.7,
    ]


@pytest.mark.parametrize(
    ("rewards", "means", "message"),
    [
        (ga.Bernoulli(), [], "at least one arm"),
        (ga.Bernoulli(), [0.5], "L = 2 is more than the number of arms, K = 1"),
        (ga.Bernoulli(), 0.5, "means must hold a number, or a list of observations, per arm"),
        (ga.Bernoulli(), ["a", "b"], "means must hold a number"),
        (ga.Bernoulli(), [0.5, 1.2], r"the mean of arm 1 is 1.2, .* must lie in \[0, 1\]"),
        (ga.Gaussian(1), [math.nan, 1], "the mean of arm 0 is nan, but it must be a finite number"),
        (ga.Bernoulli(), [[0, 1], []], "arm 1 needs a flat list of at least one observation"),
        (ga.Bernoulli(), [[0, 1], 0.5], "arm 1 needs a flat list"),
        (
            ga.Bernoulli(),
            [[0, 1], [1, 0.5]],
            "observation 1 of arm 1 is 0.5, but Bernoulli rewards are 0 or 1",
        ),
        (ga.Bounded(0, 2), [[3], [1]], r"observation 0 of arm 0 is 3, .* must lie in \[0, 2\]"),
        (ga.Gaussian(1), range(1_000_001), "at most 1,000,000 arms"),
    ],
)
def test_create_instance_rejects_invalid_arms(rewards, means, message):
    with pytest.raises(InvalidArgumentError, match=message):
        create_instance(create_problem(rewards), means)


@pytest.mark.parametrize(
    ("rewards", "means", "sd", "message"),
    [
        (ga.Gaussian(1), [0, 1], 2, "only with Gaussian"),
        (ga.Gaussian(), [[0, 1], [1, 2]], 2, "only with means"),
        (ga.Gaussian(), [0, 1], [1, 2, 3], "each of the 2 arms"),
        (ga.Gaussian(), [0, 1], 0, "must lie between"),
        (ga.Gaussian(), {"a": 0, "b": 1}, {"a": 1}, "each of the 2 arms"),
    ],
)
def test_simulate_rejects_invalid_sd(rewards, means, sd, message):
    with pytest.raises(InvalidArgumentError, match=message):
        ga.simulate(create_problem(rewards), means, sd=sd)
