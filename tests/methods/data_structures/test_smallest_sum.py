import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodarms.methods.data_structures.smallest_sum import (
    compute_exact_sum,
    create_smallest_sum,
    is_sum_at_least,
    set_value,
)

EIGHTHS = st.integers(0, 24).map(lambda n: n / 8)  # their sums are exact


@pytest.mark.slow
@given(K=st.integers(1, 9), data=st.data())
def test_is_sum_at_least_matches_sorted_sum(run_factory, K, data):
    size, values = data.draw(st.integers(1, K)), np.zeros(K)
    state = create_smallest_sum(run_factory(K), size)
    updates = st.tuples(st.integers(0, K - 1), EIGHTHS, st.sampled_from([-0.125, 0, 0.125, 5]))
    for arm, value, margin in data.draw(st.lists(updates, min_size=20)):
        values[arm] = value
        set_value(state, arm, value)
        assert is_sum_at_least(state, np.sort(values)[:size].sum() + margin) == (margin <= 0)
    assert compute_exact_sum(state) == np.sort(values)[:size].sum()
