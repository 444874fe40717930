import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from goodarms.methods.data_structures.top_k import select_top_k

VALUES = st.integers(0, 24).map(lambda n: n / 8) | st.just(-math.inf) | st.floats(-1e6, 1e6)


@given(arms=st.lists(st.tuples(VALUES, st.integers(0, 1)), min_size=1, max_size=20), data=st.data())
def test_select_top_k_matches_sort_from_any_initial_selection(arms, data):
    values, is_selected = map(np.array, zip(*arms, strict=True))
    k, order = data.draw(st.integers(0, len(arms))), np.argsort(-values, kind="stable")
    boundary = select_top_k(values, is_selected, k)
    assert set(np.flatnonzero(is_selected)) == set(order[:k])
    assert boundary == (values[order[:k]].min(initial=math.inf), values[order[k:]].max(initial=-math.inf))
