"""The reward models, one per module. A model specifies an assumption; `goodarms.inference` has its statistics."""

from goodarms.rewards.base import RewardModel
from goodarms.rewards.bernoulli import Bernoulli
from goodarms.rewards.bounded import Bounded
from goodarms.rewards.gaussian import Gaussian
from goodarms.rewards.unknown_sd import UnknownSd

MODELS: dict[str, type[RewardModel]] = {cls.name: cls for cls in (Bernoulli, Bounded, Gaussian, UnknownSd)}

__all__ = ["MODELS", "Bernoulli", "Bounded", "Gaussian", "RewardModel", "UnknownSd"]
