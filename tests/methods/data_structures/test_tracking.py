import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

from goodarms.methods.data_structures.tracking import add_projected_point_mass, add_projected_weights

WEIGHTS = st.sampled_from([0.0, 1.0, 2.0]) | st.floats(1e-3, 1e6)
WEIGHT_VECTORS = st.integers(1, 12).flatmap(
    lambda K: st.lists(st.lists(WEIGHTS, min_size=K, max_size=K).filter(any), min_size=1, max_size=4)
)


def project_by_brent(weights, epsilon):
    shift = brentq(lambda shift: np.maximum(epsilon, weights - shift).sum() - 1, -1, 1, xtol=1e-14)
    return np.maximum(epsilon, weights - shift)


@given(weight_vectors=WEIGHT_VECTORS, exploration_mass=st.floats(1e-4, 0.999))
def test_add_projected_weights_matches_projection_from_any_cutoff(weight_vectors, exploration_mass):
    cutoff = 0.0
    for weights in np.array(weight_vectors):
        targets, epsilon = np.zeros(len(weights)), exploration_mass / len(weights)
        cutoff = add_projected_weights(targets, weights, epsilon, cutoff)
        assert targets + epsilon == pytest.approx(
            project_by_brent(weights / weights.sum(), epsilon), abs=1e-9
        )


def test_add_projected_point_mass_matches_projection():
    targets = np.zeros(5)
    add_projected_point_mass(targets, 3, 0.04)
    assert targets + 0.04 == pytest.approx(project_by_brent(np.eye(5)[3], 0.04))
