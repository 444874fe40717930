"""The wording that describes each reward model. It is apart from the models so that no cache key covers it."""

from goodarms.rewards.base import BoundedModel, RewardModel
from goodarms.rewards.bernoulli import Bernoulli
from goodarms.utils.option_syntax import Placeholder, format_option

_DESCRIPTIONS = {
    "bernoulli": "taken as yes/no (Bernoulli)",
    "bounded": "bounded by {0.low:.15g} and {0.high:.15g}",
    "gaussian": "with sub-Gaussian noise of sigma {0.sigma:.15g}",
    "normal": "taken as normal, with an unknown sd for each arm",
}
_CAVEATS = {
    "gaussian": "It also rests on σ = {0.sigma:g}, which data can refute but not confirm.",
    "normal": "It also rests on normal results. A rare extreme value that has not occurred yet could undo it.",
}


def describe_model(rewards: RewardModel) -> str:
    """Return a phrase that can follow "Read 20 results for 4 arms,"."""
    return _DESCRIPTIONS[rewards.name].format(rewards)


def describe_caveat(rewards: RewardModel) -> str:
    """Return a sentence on the part of the model that data cannot confirm, or ""."""
    return _CAVEATS.get(rewards.name, "").format(rewards)


def describe_estimand(rewards: RewardModel) -> str:
    """Return the noun for an arm's mean. Values of 0 and 1 may be rare counts, of which only the rate is proved."""
    return "rate of 1s" if isinstance(rewards, Bernoulli) else "mean"


def describe_valid_mean(rewards: RewardModel) -> str:
    """Return the constraint that `is_valid_mean` checks."""
    if isinstance(rewards, BoundedModel):
        return (
            f"with {type(rewards).__name__} rewards it must lie in [{rewards.low:.15g}, {rewards.high:.15g}]"
        )
    return "it must be a finite number"


def describe_valid_reward(rewards: RewardModel) -> str:
    """Return the constraint that `is_valid_reward` checks."""
    return "Bernoulli rewards are 0 or 1" if isinstance(rewards, Bernoulli) else describe_valid_mean(rewards)


def describe_invalid_sum(rewards: RewardModel, total: float, count: float) -> str:
    """Say why `is_valid_sum` rejects the finite `total` of `count` rewards."""
    subject = "a reward" if count == 1 else f"the sum of {count:.0f} rewards"
    if not isinstance(rewards, BoundedModel):
        return f"{subject} of {total:g} is too far from the threshold for {rewards!r}"
    low, high = count * rewards.low, count * rewards.high
    if isinstance(rewards, Bernoulli) and low <= total <= high:
        return f"Bernoulli rewards are 0 or 1, so {subject} cannot be {total:.15g}; use Bounded(0, 1)"
    return f"{subject} must lie in [{low:.15g}, {high:.15g}], got {total:.15g}"


def describe_invalid_sd(rewards: RewardModel, mean: float, sd: float) -> str:
    """Say why `is_valid_sd` rejects `sd`."""
    if not rewards.has_known_scale:
        return "under Gaussian(), a total of several results needs their sd too"
    return f"results {describe_model(rewards)} with a mean of {mean:.6g} cannot have an sd of {sd:g}"


def format_model_option(constructor: str) -> str:
    """Spell the option that selects a reward model, such as `Bounded(low, high)`, in the caller's syntax."""
    return format_option("rewards", Placeholder(constructor))
