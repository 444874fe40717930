"""The API of a plug-in. docs/plugins.md is the reference."""

from goodarms.engine.answers import answer_negative, answer_positive, settle
from goodarms.engine.generator_adapter import Checks, Pulls
from goodarms.engine.state import Run, floats, integers
from goodarms.inference.families import BernoulliFamily, NormalFamily, draw_posterior
from goodarms.jit.compiler import register_declarations
from goodarms.jit.decorators import jit_inline
from goodarms.methods.data_structures.tournament_tree import leader, new_ranking, rank

__all__ = [
    "Checks",
    "Pulls",
    "Run",
    "answer_negative",
    "answer_positive",
    "divergence",
    "floats",
    "integers",
    "leader",
    "new_ranking",
    "posterior_draw",
    "rank",
    "settle",
]

_compute_normal_divergence = NormalFamily.compute_divergence
_compute_bernoulli_divergence = BernoulliFamily.compute_divergence


@jit_inline
def divergence(gaussian: bool, mean: float, other: float) -> float:
    """Return the KL divergence d(mean, other).

    Parameters
    ----------
    gaussian : bool
        True for normal distributions with variance 1, and False for Bernoulli distributions. Pass `run.gaussian`.
    mean, other : float
        The two means, on the standard scale.

    Examples
    --------
    >>> divergence(True, 2.0, 0.0)
    2.0
    """
    return _compute_normal_divergence(mean, other) if gaussian else _compute_bernoulli_divergence(mean, other)


@jit_inline
def posterior_draw(run: Run, arm: int) -> float:
    """Draw a mean from the posterior of `arm`, with `run.rng`.

    The posterior is Normal(mean, 1/N) if `run.gaussian`, which needs N ≥ 1, and else Beta(1 + successes, 1 + failures).
    """
    return draw_posterior(run.family, run.counts[arm], run.sums[arm], run.rng)


register_declarations()  # for users who call these from functions that they compile themselves
