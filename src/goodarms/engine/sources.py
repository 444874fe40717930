"""The source of simulated rewards. An arm's n-th reward in a trial does not depend on when it is pulled."""

from typing import NamedTuple

import numpy as np

from goodarms.engine.counter_rng import convert_to_normal, convert_to_uniform, generate_word
from goodarms.engine.instance import Instance
from goodarms.engine.streams import Words
from goodarms.jit.decorators import jit_inline
from goodarms.problem import Problem
from goodarms.utils.arrays import Floats, Integers, factorize_by_identity

# IN_ORDER replays each arm's observations as they are listed.
BERNOULLI, NORMAL, NORMAL_WITH_SDS, RESAMPLED, IN_ORDER = range(5)


class RewardSource(NamedTuple):
    """The true arms of a simulation, which rules never see. Rules index the arms in a shuffled order."""

    distribution: int
    values: (
        Floats  # standardized: a mean per arm and then any sds, or the distinct observations, concatenated
    )
    spans: Integers  # a row per arm: the start and the length of its observations in `values`
    order: Integers  # the caller's index of each of the rules' arms
    keys: Words  # the key of each of the rules' arms in this trial


def create_source(problem: Problem, instance: Instance) -> RewardSource:
    """Return a source that resamples observations, or else draws the noisiest rewards that the model allows."""
    order, keys = np.arange(len(instance)), np.zeros(len(instance), np.uint64)
    if instance.observations is None:
        means, spans = problem.standardize(instance.means), np.zeros((0, 2), np.int64)
        if instance.sds is None:
            return RewardSource(
                BERNOULLI if problem.rewards.is_bounded else NORMAL, means, spans, order, keys
            )
        return RewardSource(NORMAL_WITH_SDS, np.concatenate([means, instance.sds]), spans, order, keys)
    samples, indices = factorize_by_identity(instance.observations)
    sizes = np.array([len(sample) for sample in samples])
    spans = np.column_stack([np.cumsum(sizes) - sizes, sizes])[indices]
    return RewardSource(RESAMPLED, problem.standardize(np.concatenate(samples)), spans, order, keys)


@jit_inline
def seed_source(source: RewardSource, trial_key: np.uint64, shuffle: bool) -> None:
    """Set the order of the arms and their keys for one trial."""
    order = source.order
    for index in range(len(order)):
        other = (
            int(convert_to_uniform(generate_word(trial_key, 2 * index)) * (index + 1)) if shuffle else index
        )
        order[index] = order[other]
        order[other] = index
    for index in range(len(order)):
        source.keys[index] = generate_word(trial_key, 2 * order[index] + 1)


@jit_inline
def draw_reward(source: RewardSource, arm: int, pull_count: int) -> float:
    """Return the standardized reward of `arm` after `pull_count` earlier pulls of it."""
    # An unsigned index skips numba's wraparound test.
    index = np.uint64(source.order[np.uint64(arm)])
    word = generate_word(source.keys[np.uint64(arm)], pull_count)
    if source.distribution == BERNOULLI:
        return 1.0 * (convert_to_uniform(word) < source.values[index])
    if source.distribution == NORMAL:
        return source.values[index] + convert_to_normal(word)
    if source.distribution == NORMAL_WITH_SDS:
        sd = source.values[np.uint64(len(source.order)) + index]
        return source.values[index] + sd * convert_to_normal(word)
    start, size = source.spans[index, 0], source.spans[index, 1]
    offset = int(convert_to_uniform(word) * size) if source.distribution == RESAMPLED else pull_count % size
    return source.values[start + offset]
