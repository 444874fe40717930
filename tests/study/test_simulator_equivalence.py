"""A study makes the same pulls as the simulator."""

import pytest
from reference.comparison import Case, run_kernel_trials
from study_cases import ARMS, MODELS, QUESTIONS, create_problem, draw_rewards, run_study

import goodarms as ga
from goodarms.methods.registry import load_proven_algorithms

pytestmark = pytest.mark.slow


def assert_same_as_simulator(problem, algorithm, means):
    reward_table, study = draw_rewards(problem, means), ga.Study(problem, ARMS, seed=7, algorithm=algorithm)
    [(pulled_arms, answer, identified_arm)] = run_kernel_trials(
        algorithm, Case(problem, means, 4000), reward_table, seed=7
    )
    assert run_study(study, reward_table) == [ARMS[arm] for arm in pulled_arms]
    assert study.verdict.answer == answer
    assert (identified_arm is None and study.verdict.arm is None) or ARMS[
        identified_arm
    ] in study.verdict.good
    assert study.verdict.answer != "undecided"


@pytest.mark.parametrize("means", [[0.3, 0.8, 0.4, 0.7], [0.3, 0.2, 0.25, 0.2]])
@pytest.mark.parametrize("good", ["above", "below"])
@pytest.mark.parametrize("rewards", MODELS)
@pytest.mark.parametrize("question", [*QUESTIONS, ga.Find(2), ga.Classify()])
def test_scout_matches_simulator(question, rewards, good, means):
    assert_same_as_simulator(create_problem(question, rewards, good=good), "scout", means)


@pytest.mark.parametrize("algorithm", [name for name in load_proven_algorithms() if name != "scout"])
def test_proven_algorithm_matches_simulator(algorithm):
    question = (
        ga.FindOne() if "find_one" in load_proven_algorithms()[algorithm].question_names else ga.AtLeast(2)
    )
    assert_same_as_simulator(create_problem(question, ga.Gaussian(0.5)), algorithm, [0.1, 1.2, 0.0, 0.9])
