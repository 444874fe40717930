"""Convert between the parts of a `Problem` and the plain values that the CLI, configs and shards hold."""

from collections.abc import Sequence
from typing import Any

from goodarms.exceptions import InvalidArgumentError
from goodarms.questions import QUESTIONS, Question
from goodarms.rewards import Bernoulli, Bounded, Gaussian, RewardModel


def create_question(name: str, L: int | None = None) -> Question:
    """Create the question called `name`. A question that has no parameter `L` ignores it."""
    if name not in QUESTIONS:
        raise InvalidArgumentError(f"question must be one of {', '.join(QUESTIONS)}, got {name!r}")
    question_class: Any = QUESTIONS[name]
    return question_class(L) if question_class.accepts_L() else question_class()


def create_reward_model(
    name: str, *, sigma: float | None = None, bounds: Sequence[float] | None = None
) -> RewardModel:
    """Create the reward model called `name`. "gaussian" without `sigma` is "normal": its sd is unknown."""
    match name, sigma, bounds:
        case "bernoulli", None, None:
            return Bernoulli()
        case "bounded", None, (low, high):
            return Bounded(low, high)
        case ("gaussian", _, None) | ("normal", None, None):
            return Gaussian(sigma)  # type: ignore[arg-type]
    raise InvalidArgumentError(
        "rewards must be bernoulli, normal, gaussian with an optional sigma, or bounded with two bounds, "
        f"got {name!r} with sigma={sigma!r} and bounds={bounds!r}"
    )


def get_reward_options(rewards: RewardModel) -> dict[str, Any]:
    """Return the keyword arguments from which `create_reward_model` recreates `rewards`."""
    if isinstance(rewards, Bounded):
        return {"name": rewards.name, "bounds": [rewards.low, rewards.high]}
    return {"name": rewards.name} | ({"sigma": rewards.sigma} if type(rewards) is Gaussian else {})
