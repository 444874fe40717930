import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from goodarms.inference.summary import CUBES, MOMENT_COUNT, SCATTER, update_moments


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 10**6), st.integers(1, 8))
def test_update_moments_merges_groups_exactly(seed, size):
    values, state = np.random.default_rng(seed).exponential(size=(7, size)), np.zeros(MOMENT_COUNT)
    values = np.hstack([values, 2 * values.mean(axis=1, keepdims=True) - values])  # no skew within a group
    for group in values:
        update_moments(state, len(group), group.mean(), len(group) * group.var())
    expected = [values.size * stats.moment(values.ravel(), order) for order in (2, 3)]
    assert state[[SCATTER, CUBES]] == pytest.approx(expected)
