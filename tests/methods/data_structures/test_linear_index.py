import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodarms.methods.data_structures.linear_index import create_linear_index, find_leader

# Multiples of 1/8 produce many ties, and their sums and products are exact.
INTERCEPTS = st.integers(-24, 24).map(lambda n: n / 8)
SLOPES = st.integers(0, 8).map(lambda n: n / 8)


@pytest.mark.slow
@given(
    lines=st.lists(st.tuples(INTERCEPTS, SLOPES), min_size=1, max_size=12),
    updates=st.lists(st.tuples(INTERCEPTS | st.just(-math.inf), SLOPES, SLOPES), min_size=20),
)
def test_find_leader_matches_first_argmax_as_weight_increases(run_factory, lines, updates):
    index, arm, weight = create_linear_index(run_factory(len(lines))), 0, 1.0
    index.intercepts[:], index.slopes[:] = zip(*lines, strict=True)
    for intercept, slope, increment in updates:
        index.intercepts[arm], index.slopes[arm], weight = intercept, slope, weight + increment
        if index.intercepts.max() == -math.inf:  # every arm is eliminated, so the trial has ended
            break
        arm = find_leader(index, arm, weight)
        assert arm == (index.intercepts + weight * index.slopes).argmax()
