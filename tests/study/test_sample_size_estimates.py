"""`remaining` and `most_remaining`."""

import numpy as np
import pytest
from study_cases import ALL_QUESTIONS, ARMS, QUESTIONS, create_problem, create_study_from_sums

import goodarms as ga


@pytest.mark.parametrize("question", ALL_QUESTIONS)
def test_most_remaining_bounds_pull_count(question):
    study = create_study_from_sums(question, [10] * 4, 20, rewards=ga.Bounded(0, 1), tolerance=0.15)
    max_remaining = study.most_remaining()
    assert study.remaining() <= max_remaining == ga.most_pulls(study.problem, 4) - 80
    while study.verdict.answer == "undecided":
        study.tell(study.ask(), 0.5)
    assert study.table()["count"].sum() - 80 <= max_remaining


@pytest.mark.parametrize("size", [300, 1000])
def test_most_remaining_is_exceeded_by_at_most_one_batch(size):
    study = ga.Study(ga.Problem(ga.FindOne(), 0.5, rewards=ga.Bernoulli(), tolerance=0.2), range(10))
    study.add_totals([10] * 10, [8] * 10)
    limit, pulls = study.most_remaining() + size, 0
    while study.verdict.answer == "undecided":
        for index, arm in enumerate(sorted(study.ask(size))):
            study.tell(arm, index % 5 == 0)
        pulls += size
    assert pulls <= limit


@pytest.mark.parametrize("means", [[0.3, 0.56, 0.4, 0.58], [0.45, 0.44, 0.4, 0.46]])
@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.slow
def test_remaining_is_within_factor_of_three(question, means):
    problem = create_problem(question, delta=1e-9)
    study = ga.Study(problem, ARMS)
    study.add_totals([400] * 4, np.round(400 * np.array(means)))
    expected_pulls = ga.simulate(problem, means, trials=30).pulls.mean()
    assert expected_pulls / 3 < study.remaining() < expected_pulls * 3


@pytest.mark.filterwarnings("ignore:.*look skewed")
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_remaining_under_unknown_sd_is_near_simulated_pull_count(seed):
    """Arms with five results and large gaps have a log e-value far below count × growth rate."""
    problem = ga.Problem(ga.Classify(), 15, rewards=ga.Gaussian(), tolerance=3)
    rng, means = np.random.default_rng(seed), [21, 23, 8, 9]
    noise = rng.normal(size=(4, 5))
    noise = (noise - noise.mean(axis=1, keepdims=True)) / noise.std(axis=1, ddof=1, keepdims=True)
    pull_counts = []
    for _ in range(5):
        study = ga.Study(problem, range(4))
        study.add_results(dict(enumerate(3 * noise + np.c_[means])))
        estimate = study.remaining()
        while study.verdict.answer == "undecided":
            arm = study.ask()
            study.tell(arm, rng.normal(means[arm], 3))
        pull_counts.append(len(study.observations()) - 20)
    assert 0.5 < estimate / np.median(pull_counts) < 2


@pytest.mark.slow
def test_remaining_with_tolerance_is_near_simulated_pull_count():
    problem = create_problem(ga.Classify(), tolerance=0.06)
    study = ga.Study(problem, ARMS)
    study.add_totals([10] * 4, [5] * 4)
    assert (
        0.5 < study.remaining() / ga.simulate(problem, [0.48, 0.49, 0.51, 0.52], trials=50).pulls.median() < 2
    )
