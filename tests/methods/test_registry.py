"""Listing the algorithms, and resolving one for a problem."""

import pytest

import goodarms as ga
from goodarms.exceptions import InvalidArgumentError
from goodarms.methods.registry import load_presets, load_proven_algorithms
from goodarms.questions import QUESTIONS
from goodarms.rewards import MODELS


@pytest.mark.parametrize(
    ("name", "question", "rewards", "stopping", "message"),
    [
        ("see", ga.AtLeast(1), ga.Gaussian(1), None, r"see serves find_one .* These do: scout, .*p_tracking"),
        ("lucb", ga.FindOne(), ga.Bernoulli(), None, r"lucb serves at_least .* These do: scout, .*murphy"),
        (
            "li2025/see",
            ga.FindOne(),
            ga.Bernoulli(),
            None,
            r"with gaussian rewards, not .* These do: .*\bsee\b",
        ),
        ("tabata2023/apt", ga.AtLeast(1), ga.Bounded(0, 1), None, r"with bernoulli rewards, not .* These do"),
        ("li2025/tas", ga.FindOne(), ga.Gaussian(1), "glr", r"exactly as published.* Use 'tas'"),
        ("tas", ga.FindOne(), ga.Gaussian(1), "own", r"must be glr.*evalue.*, got 'own'"),
        (
            "p_tracking",
            ga.AtLeast(1),
            ga.Bounded(0, 1),
            "kaufmann_koolen",
            r"must be evalue or radius, got",
        ),
        ("p_traking", ga.AtLeast(1), ga.Bernoulli(), None, r"Did you mean 'p_tracking'\? .* are: scout"),
    ],
)
def test_unsupported_algorithm_error_lists_alternatives(name, question, rewards, stopping, message):
    problem = ga.Problem(question, 0.5, rewards=rewards)
    with pytest.raises(InvalidArgumentError, match=message):
        ga.simulate(problem, [0.2, 0.8], name, 1, stopping=stopping, max_pulls=10)


def test_algorithms_table_states_error_guarantee_except_for_presets():
    table = ga.algorithms().set_index("name")
    assert {"questions", "rewards", "guarantee", "source"} <= set(table.columns)
    assert set(table.index[table.guarantee.str.startswith("error ≤ δ")]) == set(load_proven_algorithms())
    assert set(table.index[table.guarantee.str.startswith("none")]) == set(load_presets())


@pytest.mark.parametrize("name", [name for name in load_proven_algorithms() if name != "scout"])
def test_baseline_variants_declare_registered_questions_and_reward_models(name):
    for variant in load_proven_algorithms()[name].variants:
        assert set() < set(variant.questions) <= set(QUESTIONS)
        assert set() < set(variant.rewards) <= set(MODELS)
