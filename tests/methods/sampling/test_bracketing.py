import math

import numpy as np
import pytest
from reference.comparison import create_find_one_case, run_kernel_trials


@pytest.mark.slow
def test_bracketing_pulls_largest_upper_bound_within_each_bracket():
    case = create_find_one_case([0.4] * 12, delta=1e-30)
    opening_times = [(r - 1) * 2 ** (r - 1) for r in range(1, 12)]
    rewards, first_arms = case.draw_rewards(0), set()
    for pulled_arms, *_ in run_kernel_trials("bracketing", case, rewards, range(30)):
        brackets, r = [], 0
        for pull in range(len(pulled_arms)):
            r = r % sum(time <= pull for time in opening_times) + 1
            brackets.append(r)
        members = {
            r: {arm for arm, bracket in zip(pulled_arms, brackets, strict=True) if bracket == r}
            for r in set(brackets)
        }
        assert all(len(arms) <= 2**r for r, arms in members.items())
        counts, upper_bounds = np.zeros(12, int), np.full(12, np.inf)
        for arm, r in zip(pulled_arms[:400], brackets, strict=False):
            assert (
                upper_bounds[arm] >= upper_bounds[list(members[r]) if 2**r < 12 else slice(None)].max() - 1e-9
            )
            counts[arm] += 1
            log_term = math.log(max(1, math.log(counts[arm])) / 1e-30)
            upper_bounds[arm] = rewards[arm, : counts[arm]].mean() + math.sqrt(4 * log_term / counts[arm])
        first_arms.add(pulled_arms[0])
    assert len(first_arms) > 6
