import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodarms.methods.data_structures.tournament_tree import has_index_above, leader, new_ranking, rank

EIGHTHS = st.integers(-24, 24).map(lambda n: n / 8)  # these produce many ties
INDICES = EIGHTHS | st.sampled_from([-math.inf, math.inf, -0.0]) | st.floats(-1e6, 1e6, width=32)


@pytest.mark.slow
@given(
    K=st.integers(1, 40),
    updates=st.lists(st.tuples(st.none() | st.integers(0, 39), INDICES, EIGHTHS), min_size=20),
)
def test_leader_matches_first_argmax(run_factory, K, updates):
    tree, indices = new_ranking(run_factory(K)), np.full(K, -math.inf)
    for arm, index, level in updates:
        arm = int(indices.argmax()) if arm is None else arm % K  # sampling rules mostly update the leader
        indices[arm] = index
        rank(tree, arm, index)
        assert leader(tree) == indices.argmax()
        assert has_index_above(tree, level) == (indices.max() > level)
