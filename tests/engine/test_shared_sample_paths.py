"""One sample path serves several δ, with the results of a separate trial for each."""

from dataclasses import replace

import numpy as np
import pytest

import goodarms as ga
from goodarms.engine.trials import run_trials
from goodarms.methods.registry import load_named_algorithms, resolve_algorithm

PROBLEM = ga.Problem(ga.FindOne(), 0.5, 0.3, rewards=ga.Gaussian(1))
SHARING_ALGORITHMS = [
    name
    for name, algorithm in load_named_algorithms().items()
    if "find_one" in algorithm.question_names and resolve_algorithm(name, PROBLEM).shares_sample_paths
]


def test_shares_sample_paths_excludes_rules_that_read_delta():
    assert {"li2025/tas", "li2025/murphy"} <= set(SHARING_ALGORITHMS)
    assert not {"scout", "li2025/see", "li2025/hdoc"} & set(SHARING_ALGORITHMS)
    assert not resolve_algorithm("tas", PROBLEM, "evalue").shares_sample_paths


@pytest.mark.slow
@pytest.mark.parametrize("name", SHARING_ALGORITHMS)
@pytest.mark.parametrize("means", [[0, 1.1, 1.2, 0.4], [-0.4, -0.2, -1]])
def test_shared_sample_path_matches_separate_trials(name, means):
    # The first two δ often stop at the same pull, and the cap often falls between the others.
    deltas, algorithm = [0.3, 0.299, 0.01, 1e-5], resolve_algorithm(name, PROBLEM)
    options = {"seed": 3, "shuffle": True, "max_pulls": 110, "per_arm": True}
    shared = run_trials(PROBLEM, means, algorithm, range(5, 205), **options, smaller_deltas=deltas[1:])
    for index, delta in enumerate(deltas):
        separate = run_trials(replace(PROBLEM, delta=delta), means, algorithm, range(5, 205), **options)
        for column, values in separate.items():
            np.testing.assert_array_equal(shared[column][index :: len(deltas)], values, err_msg=column)
    assert 0 < (shared["answer"] == 0).mean() < 1


def test_capped_sample_path_does_not_resume_sampling_rule():
    options = {"seed": 0, "shuffle": False, "max_pulls": 2, "compiled": False, "smaller_deltas": [0.1, 0.01]}
    trials = run_trials(PROBLEM, [0.6, 0, 0], resolve_algorithm("murphy", PROBLEM), range(1), **options)
    assert trials["pulls"].tolist() == [2, 2, 2]
