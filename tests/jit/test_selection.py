import numpy as np
import pytest

from goodarms.jit.selection import select_smallest


@pytest.mark.parametrize("K", [1, 2, 7, 30])
def test_select_smallest_handles_ties(K):
    values = np.random.default_rng(K).integers(0, 6, K).astype(float)
    for size in range(1, K + 1):
        arms = np.arange(K)
        select_smallest(values, arms, size)
        assert sorted(arms) == list(range(K))
        assert sorted(values[arms[:size]]) == sorted(values)[:size]
