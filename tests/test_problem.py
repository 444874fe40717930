import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest

import goodarms as ga
from goodarms.exceptions import InvalidArgumentError
from goodarms.methods.registry import find_algorithm, load_named_algorithms
from goodarms.questions import QUESTIONS
from goodarms.rewards import MODELS, UnknownSd

ALL_QUESTIONS = [ga.AtLeast(2), ga.FindOne(), ga.Find(2), ga.Classify()]
ALL_MODELS = [ga.Bernoulli(), ga.Bounded(0, 1), ga.Gaussian(1), ga.Gaussian()]


def create_problem(**overrides):
    return ga.Problem(**{"question": ga.AtLeast(2), "threshold": 0.5, "rewards": ga.Bernoulli()} | overrides)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"question": 2}, r"question must be AtLeast\(L\), FindOne\(\), .* or "),
        ({"question": ga.FindOne}, "question must be"),
        ({"rewards": "bernoulli"}, r"rewards must be Bernoulli\(\)"),
        ({"good": "high"}, "good must be 'above' or 'below'"),
        ({"delta": 0}, "delta must lie strictly between 0 and 1"),
        ({"delta": 1}, "delta must lie strictly between 0 and 1"),
        ({"delta": 1e-101}, "delta must be at least 1e-100"),
        ({"delta": "1e-16"}, "delta must be a finite number"),
        ({"threshold": math.nan}, "threshold must be a finite number"),
        ({"threshold": True}, "threshold must be a finite number"),
        ({"threshold": 1}, "strictly between the lowest and highest reward, 0 and 1"),
        ({"threshold": 1e-300}, "1e-12 of that range"),
        ({"threshold": 1 - 1e-14}, "1e-12 of that range"),
        ({"rewards": ga.Bounded(1, 5)}, "strictly between the lowest and highest reward, 1 and 5"),
    ],
)
def test_problem_rejects_invalid_argument(overrides, message):
    with pytest.raises(InvalidArgumentError, match=message):
        create_problem(**overrides)


def test_problem_has_no_default_reward_model():
    with pytest.raises(TypeError, match="rewards"):
        ga.Problem(ga.FindOne(), 0.5)


def test_equal_problems_have_equal_reprs():
    expected = ga.Problem(ga.AtLeast(2), 0.0, 0.05, rewards=ga.Gaussian(1.0))
    actual = ga.Problem(ga.AtLeast(np.float64(2)), -0.0, rewards=ga.Gaussian(np.int64(1)))
    assert repr(actual) == repr(expected)


@pytest.mark.parametrize(
    ("rewards", "good", "standardized", "is_good"),
    [
        (ga.Gaussian(2), "above", [-1, 0, 3], [False, True, True]),
        (ga.Gaussian(2), "below", [1, 0, -3], [True, True, False]),
        (ga.Bounded(2, 10), "above", [0, 0.25, 1], [False, True, True]),
        (ga.Bounded(2, 10), "below", [1, 0.75, 0], [True, True, False]),
    ],
)
def test_standardize_makes_higher_better_and_threshold_good(rewards, good, standardized, is_good):
    problem, means = create_problem(threshold=4, rewards=rewards, good=good), np.array([2.0, 4.0, 10.0])
    assert problem.standardize(means).tolist() == standardized
    assert problem.unstandardize(np.array(standardized)).tolist() == means.tolist()
    assert problem.is_good(means).tolist() == is_good


@pytest.mark.parametrize(
    ("field", "base", "arguments"),
    [
        ("question", ga.AtLeast, [2]),
        ("question", ga.FindOne, []),
        ("question", ga.Find, [2]),
        ("question", ga.Classify, []),
        ("rewards", ga.Bernoulli, []),
        ("rewards", ga.Bounded, [0, 1]),
        ("rewards", ga.Gaussian, [1]),
        ("rewards", UnknownSd, []),
    ],
)
def test_problem_rejects_subclass_of_question_or_model(field, base, arguments):
    class Subclass(base):
        pass

    with pytest.raises(InvalidArgumentError, match=f"{field} must be .* not a subclass"):
        create_problem(**{field: Subclass(*arguments)})


@pytest.mark.parametrize("name", ["simulate", "trace", "lower_bound", "most_pulls", "Study"])
def test_entry_point_rejects_subclass_of_problem(name):
    class Subclass(ga.Problem):
        pass

    with pytest.raises(InvalidArgumentError, match=r"problem must be a goodarms\.Problem"):
        getattr(ga, name)(Subclass(ga.FindOne(), 0.5, rewards=ga.Bernoulli()), [0, 1])


def assert_unserved(problem):
    def sample_first_arm(run):
        yield 0

    algorithms = [*load_named_algorithms().values(), find_algorithm(sample_first_arm)]
    assert [algorithm.name for algorithm in algorithms if algorithm.resolve_options(problem)] == []
    for stopping in None, "evalue", "radius":
        with pytest.raises(InvalidArgumentError, match=r"scout serves .* not .*\bnew\b"):
            ga.simulate(problem, [0, 1], stopping=stopping)
    with pytest.raises(InvalidArgumentError, match="scout serves"):
        ga.Study(problem, ["a", "b"])


@pytest.mark.parametrize("rewards", ALL_MODELS)
def test_new_question_is_served_by_no_algorithm(monkeypatch, rewards):
    @dataclass(frozen=True)
    class NewQuestion(ga.AtLeast):
        name: ClassVar[str] = "new"

    monkeypatch.setitem(QUESTIONS, "new", NewQuestion)
    assert_unserved(create_problem(question=NewQuestion(1), rewards=rewards))


@pytest.mark.parametrize("question", ALL_QUESTIONS)
def test_new_reward_model_is_served_by_no_algorithm(monkeypatch, question):
    @dataclass(frozen=True)
    class NewModel(ga.Bernoulli):
        name: ClassVar[str] = "new"

    monkeypatch.setitem(MODELS, "new", NewModel)
    assert_unserved(create_problem(question=question, rewards=NewModel()))
