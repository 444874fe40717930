import numpy as np
import pytest
from hypothesis import settings

import goodarms as ga
from goodarms.engine.state import create_run

settings.register_profile("deterministic", derandomize=True, deadline=None, database=None)
settings.load_profile("deterministic")


@pytest.fixture(scope="session")
def run_factory():
    """Return a function that creates the initial state of a trial with K arms."""

    def create_initial_run(K, rewards=None):
        problem = ga.Problem(ga.FindOne(), 0.5, rewards=rewards or ga.Bernoulli())
        return create_run(problem, K, np.random.default_rng(0))

    return create_initial_run
