"""Convert a table to an instance whose arms resample its results."""

import numpy as np

from goodarms.data.table import Table
from goodarms.data.text import format_names
from goodarms.engine.instance import Instance
from goodarms.exceptions import DataError
from goodarms.rewards import Bernoulli, Bounded, RewardModel
from goodarms.rewards.messages import format_model_option
from goodarms.utils.arrays import Floats


def create_replay_instance(table: Table, rewards: RewardModel) -> Floats | tuple[Floats, ...] | Instance:
    """Return the `means` argument with which `simulate` resamples a table, without its missing results.

    Parameters
    ----------
    table : Table
        The result of `read_table`.
    rewards : RewardModel
        The result of `fit_reward_model`.

    Returns
    -------
    ndarray, tuple of ndarray, or instance
        For binary data, one mean per arm, which gives the same distribution. For a table of means, normal
        distributions. Otherwise, each arm's observations.

    Raises
    ------
    DataError
        If an arm has no results, or a table of means has no normal distribution to draw from.
    """
    if empty_arms := [table.arms[index] for index in np.flatnonzero(table.counts == 0)]:
        raise DataError(f"there are no results to resample for {format_names(empty_arms)}")
    means = table.sums / table.counts
    if table.sds is not None and isinstance(rewards, Bounded):
        raise DataError(
            f"a table of means has no results to resample; simulate it with {format_model_option('Gaussian()')}"
        )
    if table.sds is not None and not rewards.has_known_scale:
        if not table.sds.all():
            raise DataError(f"arm {table.arms[np.argmin(table.sds)]!r} has no sd above 0 to simulate with")
        return Instance(means, sds=table.sds)
    is_bernoulli = table.is_binary and not table.blocks and rewards in (Bernoulli(), Bounded(0, 1))
    return means if table.observations is None or is_bernoulli else tuple(table.observations)
