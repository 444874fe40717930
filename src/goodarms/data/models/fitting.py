"""Check a reward model against a table. No model is inferred that could void the guarantee."""

from goodarms.data.models.advice import describe_model_choices, format_model_choices
from goodarms.data.table import Table
from goodarms.exceptions import ModelViolationError
from goodarms.inference.sub_gaussian_test import find_model_violation, find_sd_violation
from goodarms.rewards import Bernoulli, Bounded, RewardModel
from goodarms.rewards.messages import format_model_option

# The usual condition for the normal approximation of a binomial proportion.
_MIN_MINORITY_COUNT = 5


def fit_reward_model(table: Table, rewards: RewardModel | None = None) -> RewardModel:
    """Return the reward model of the table's observations.

    Parameters
    ----------
    table : Table
        The result of `read_table`.
    rewards : RewardModel, optional
        The stated model, `Bernoulli()` by default. `Bernoulli` and `Bounded` describe single results. In blocks,
        `Gaussian` describes the block means or their differences.

    Returns
    -------
    RewardModel
        `rewards`, except in blocks: means of binary results are `Bounded(0, 1)`, and the differences of bounded
        means from a control are `Bounded(low - high, high - low)`.

    Raises
    ------
    ModelViolationError
        If the table contradicts `rewards`, or `rewards` is Bernoulli and the results are not evidently yes/no.
    """
    if rewards is None or rewards == Bernoulli():
        if not table.is_binary:
            raise ModelViolationError(describe_model_choices(table))
        rewards = Bounded(0, 1) if table.blocks else Bernoulli()
    elif violation := _describe_violation(table, rewards):
        raise ModelViolationError(violation)
    if isinstance(rewards, Bounded) and table.blocks and table.blocks.control is not None:
        return Bounded(rewards.low - rewards.high, rewards.high - rewards.low)
    return rewards


def _describe_violation(table: Table, rewards: RewardModel) -> str | None:
    if table.observations is None and table.sds is None:
        if rewards == Bounded(0, 1):
            return None
        bounded, normal, sigma = format_model_choices()
        return f"counts of successes are yes/no (Bernoulli) data; leave out {bounded}, {normal} and {sigma}"
    if isinstance(rewards, Bounded):
        return _describe_bounds_violation(table, rewards)
    has_large_blocks = table.blocks is not None and table.blocks.mean_minority_count >= _MIN_MINORITY_COUNT
    if table.is_binary and not rewards.has_known_scale and not has_large_blocks:
        subject = "means or differences of so few yes/no results" if table.blocks else "yes/no results"
        normal = format_model_option("Gaussian()")
        return f"{subject} are not normal; leave out {normal} for the Bernoulli model"
    if table.sds is not None and rewards.has_known_scale:
        return find_sd_violation(table.sds, table.counts, rewards.unit)
    return find_model_violation(rewards, table.observations or ())


def _describe_bounds_violation(table: Table, rewards: Bounded) -> str | None:
    bounds = f"the bounds {rewards.low:.15g} and {rewards.high:.15g}"
    for value, cell_description in table.extremes:
        if not rewards.low <= value <= rewards.high:
            return f"{cell_description}, which is outside {bounds}"
    if not table.extremes and table.is_binary and rewards != Bounded(0, 1):
        return f"the results count as 0 or 1 here, so leave out {bounds} for the Bernoulli model"
    return None
