import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodarms.jit.vector_math import bound_exp, compute_exp, compute_log

seeded = settings(derandomize=True, deadline=None, max_examples=40)


def test_compute_exp_matches_numpy_to_rounding_error():
    points = np.linspace(-700, 700, 3001)
    assert [compute_exp(x) for x in points] == pytest.approx(np.exp(points), rel=1e-15, abs=0)


@seeded
@given(st.floats(-700, 700))
def test_bound_exp_is_upper_bound_within_7_percent(x):
    assert 1 <= bound_exp(x) / np.exp(x) < 1.07


@seeded
@given(st.floats(0, 700))
def test_compute_log_inverts_exp(x):
    assert compute_log(np.exp(x)) == pytest.approx(x, rel=1e-14, abs=1e-15)
