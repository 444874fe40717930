"""The per-arm mixture e-process."""

from itertools import product

import numpy as np
import pytest

import goodarms as ga
from goodarms.engine.state import create_run, get_hypothesis
from goodarms.inference.mixture import ABOVE, BELOW, compute_log_e_value, create_mixture
from goodarms.inference.summary import ArmSummary


@pytest.mark.slow
@pytest.mark.parametrize(("xi", "side"), list(product([0.005, 0.3, 0.5, 0.99], [ABOVE, BELOW])))
def test_e_process_is_supermartingale_by_enumeration(xi, side):
    run = create_run(ga.Problem(ga.FindOne(), xi, rewards=ga.Bernoulli()), 1)
    mixture = create_mixture(run.workspace, get_hypothesis(run, side))

    def evaluate_e_process(n, reward_sum):
        summary = ArmSummary(0, n, reward_sum, reward_sum, run.states[0])
        return np.exp(compute_log_e_value(mixture, summary, reward_sum - n * xi))

    def compute_next_expectation(n, reward_sum, distribution):
        return sum(p * evaluate_e_process(n + 1, reward_sum + reward) for reward, p in distribution)

    null, alternative = (xi / 2, (1 + xi) / 2) if side == ABOVE else ((1 + xi) / 2, xi / 2)
    three_point_distribution = [(1, xi / 2), (xi, 0.5), (0, (1 - xi) / 2)]
    assert evaluate_e_process(0, 0) == pytest.approx(1)
    for n in range(9):
        for reward_sum in range(n + 1):
            current = evaluate_e_process(n, reward_sum)
            assert compute_next_expectation(n, reward_sum, [(1, xi), (0, 1 - xi)]) == pytest.approx(current)
            assert compute_next_expectation(n, reward_sum, [(1, null), (0, 1 - null)]) < current
            assert compute_next_expectation(n, reward_sum, [(1, alternative), (0, 1 - alternative)]) > current
            assert compute_next_expectation(n, reward_sum, three_point_distribution) < current
