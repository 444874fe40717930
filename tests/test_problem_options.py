import json
from dataclasses import asdict

import pytest

import goodarms as ga
from goodarms.exceptions import InvalidArgumentError
from goodarms.problem_options import create_question, create_reward_model, get_reward_options


@pytest.mark.parametrize("question", [ga.AtLeast(2), ga.Find(3), ga.FindOne(), ga.Classify()])
def test_create_question_recreates_question_from_its_fields(question):
    assert create_question(question.name, **asdict(question)) == question


def test_create_question_ignores_unused_L():
    assert create_question("classify", 3) == ga.Classify()


def test_create_question_rejects_unknown_name():
    with pytest.raises(InvalidArgumentError, match="got 'best_arm'"):
        create_question("best_arm")


@pytest.mark.parametrize("rewards", [ga.Bernoulli(), ga.Bounded(0, 1), ga.Gaussian(0.5), ga.Gaussian()])
def test_reward_options_round_trip_through_json(rewards):
    assert create_reward_model(**json.loads(json.dumps(get_reward_options(rewards)))) == rewards


def test_create_reward_model_has_unknown_sd_without_sigma():
    assert create_reward_model("gaussian") == ga.Gaussian()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("poisson", {}),
        ("bernoulli", {"sigma": 1}),
        ("normal", {"sigma": 1}),
        ("bounded", {}),
        ("gaussian", {"bounds": (0, 1)}),
    ],
)
def test_create_reward_model_rejects_mismatched_options(name, options):
    with pytest.raises(InvalidArgumentError, match=f"got '{name}'"):
        create_reward_model(name, **options)
