"""The keys and the distributions of the random streams."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import goodarms as ga
from goodarms.engine.counter_rng import generate_word
from goodarms.engine.instance import create_instance
from goodarms.engine.streams import compute_reward_key, create_reseedable_rng, generate_rng_states

KEY, FIND_ONE, UNIT_GAUSSIAN = bytes(range(32)), ga.FindOne(), ga.Gaussian(1)


def compute_key(
    seed=0, means=(0.0, 0.3), sd=None, question=FIND_ONE, threshold=0.5, rewards=UNIT_GAUSSIAN, **options
):
    problem = ga.Problem(question, threshold, rewards=rewards, **options)
    return compute_reward_key(seed, problem, create_instance(problem, means, sd))


def test_reseedable_rng_view_sets_generator_state():
    rng, view = create_reseedable_rng()
    rng.integers(10, dtype=np.uint32)  # buffers half a word, which must not reach the next trial
    (state,) = generate_rng_states(KEY, range(1))
    view[:] = state
    bits = np.random.SFC64()
    bits.state = {"bit_generator": "SFC64", "state": {"state": state[:4]}, "has_uint32": 0, "uinteger": 0}
    actual, expected = (g.integers(2**32, size=9, dtype=np.uint32) for g in (rng, np.random.Generator(bits)))
    assert actual.tolist() == expected.tolist()


def test_rng_states_are_distinct_and_independent_of_trial_range():
    states = generate_rng_states(KEY, range(100))
    assert (generate_rng_states(KEY, range(37, 60)) == states[37:60]).all()
    assert len(np.unique(states[:, :4])) == 400


def test_reward_key_differs_between_instances():
    keys = [compute_key(means=means) for means in [(0.3, 0), (0, 0.300001), ([0], [0, 1]), ([0, 0], [1])]]
    keys += [compute_key(seed=1), compute_key(threshold=0.6)]
    keys += [compute_key(question=ga.AtLeast(1)), compute_key(rewards=ga.Gaussian(2))]
    assert len({compute_key(), *keys}) == 9


def test_reward_key_ignores_delta_tolerance_assumed_noise_and_rounding():
    keys = {
        compute_key(delta=0.1),
        compute_key(tolerance=0.1),
        compute_key(rewards=ga.Gaussian(), sd=1),
        compute_key(means=(-1e-17, 0.1 + 0.2)),
    }
    assert keys == {compute_key()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rewards", "means"), [(UNIT_GAUSSIAN, [0.1, 0.4, 0.9]), (ga.Bounded(0, 1), [[0, 0.4], [0.3, 0.9, 1]])]
)
def test_algorithms_share_arm_order_and_nth_reward(rewards, means):
    traces = [
        ga.trace(ga.Problem(FIND_ONE, 0.5, delta, rewards=rewards), means, name, trial=3)
        for name, delta in [("uniform", 1e-9), ("scout", 0.01), ("murphy", 0.05)]
    ]
    assert len({trace.arm[0] for trace in traces}) == 1
    pulls = pd.concat([trace.assign(n=trace.groupby("arm").cumcount()) for trace in traces])
    groups = pulls.groupby(["arm", "n"])
    assert (groups.reward.nunique() == 1).all() and (groups.size() > 1).sum() > 5


@pytest.mark.slow
def test_gaussian_rewards_are_normal_and_uncorrelated():
    problem = ga.Problem(FIND_ONE, 1e-9, 1e-100, rewards=UNIT_GAUSSIAN)
    first, second = (
        ga.trace(problem, [0, 0], "uniform", trial, max_pulls=2_000_000).reward for trial in (0, 1)
    )
    edges = np.r_[-np.inf, np.linspace(-4.2, 4.2, 169), np.inf]
    counts, _ = np.histogram(np.concatenate([first, second]), edges)
    assert stats.chisquare(counts, counts.sum() * np.diff(stats.norm.cdf(edges))).pvalue > 1e-4
    neighbors = [first[:-2], first[1:-1], first[2:], second[:-2]]  # the adjacent arm, pull and trial
    assert np.abs(np.corrcoef(neighbors) - np.eye(4)).max() < 4.5 / np.sqrt(2e6)


def test_generate_word_matches_splitmix64():
    words = [generate_word(np.uint64(1234567), counter) for counter in range(2)]
    assert words == [6457827717110365317, 3203168211198807973]
