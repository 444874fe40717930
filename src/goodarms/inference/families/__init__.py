"""The exponential families that rules use as working models: Bernoulli for bounded rewards, and else normal.

Compiled code dispatches on `run.family`, as in `compute_divergence(run.family, mean, other)`. `Family` documents
each function.
"""

from goodarms.inference.families.base import Family
from goodarms.inference.families.bernoulli import BernoulliFamily
from goodarms.inference.families.normal import NormalFamily
from goodarms.jit.dispatch import create_dispatcher
from goodarms.rewards import RewardModel

FAMILIES: tuple[type[Family], ...] = (BernoulliFamily, NormalFamily)


def get_family(rewards: RewardModel) -> type[Family]:
    """Return the family with the largest variance that `rewards` allows on the standard scale."""
    return BernoulliFamily if rewards.is_bounded else NormalFamily


compute_divergence = create_dispatcher(FAMILIES, "compute_divergence")
compute_kl_interval = create_dispatcher(FAMILIES, "compute_kl_interval")
compute_optimistic_rate = create_dispatcher(FAMILIES, "compute_optimistic_rate")
compute_variance = create_dispatcher(FAMILIES, "compute_variance")
draw_posterior = create_dispatcher(FAMILIES, "draw_posterior")
draw_posteriors = create_dispatcher(FAMILIES, "draw_posteriors")
has_proper_prior = create_dispatcher(FAMILIES, "has_proper_prior")
