"""The worst-case number of pulls of Scout under a tolerance. docs/scout.md has the proof."""

import math

import numpy as np

from goodarms.engine.state import Run, create_run, get_hypothesis
from goodarms.inference.e_processes import compute_cumulant, get_log_weight
from goodarms.inference.gap_grid import GAPS, LOG_WEIGHTS
from goodarms.inference.mixture import ABOVE, BELOW, Hypothesis
from goodarms.jit.decorators import jit_callable, jit_inline
from goodarms.problem import Problem, validate_problem
from goodarms.utils.validation import validate_integer

# The pooled e-value is at least an arm's own, divided by 109·R. See docs/scout-at-least.md.
_LOG_POOLING_LOSS = math.log(109)


def most_pulls(problem: Problem, arms: int) -> float:
    """Return the number of pulls within which Scout is proved to stop, whatever the rewards, if none is missing.

    Parameters
    ----------
    problem : Problem
    arms : int
        The number of arms.

    Returns
    -------
    float
        The bound, which is infinite without a tolerance and under `Gaussian()`.

    Examples
    --------
    >>> import goodarms as ga
    >>> ga.most_pulls(ga.Problem(ga.FindOne(), 0.5, rewards=ga.Bernoulli()), arms=10)
    inf
    """
    validate_problem(problem)
    arm_count = validate_integer("arms", arms, 1)
    problem.validate_arm_count(arm_count)
    if not problem.rewards.has_known_scale:
        return math.inf
    return arm_count * compute_max_arm_pulls(create_run(problem, arm_count))


@jit_inline
def compute_max_arm_pulls(run: Run) -> float:
    """Return the pull count at which an arm has the e-value that the answer can need, on its sample mean's side."""
    rule, max_pulls = run.decision_rule, 0.0
    for side, log_critical_value in (
        (ABOVE, rule.log_critical_value_good),
        (BELOW, rule.log_critical_value_bad),
    ):
        pulls = _solve_pull_count(
            get_hypothesis(run, side), log_critical_value, run.tolerance, rule.pools_arms
        )
        max_pulls = max(max_pulls, pulls)
    return max_pulls


@jit_callable
def _solve_pull_count(
    hypothesis: Hypothesis, log_critical_value: float, gap: float, is_pooled: bool
) -> float:
    """Return when one term of the mixture is significant, if the sample mean is at least `gap` beyond the null mean."""
    e_process, sigma, null_mean, side = hypothesis
    pull_count = math.inf
    for j in range(len(GAPS) if gap > 0 else 0):
        tilt = GAPS[j] / sigma
        log_weight = LOG_WEIGHTS[j] - _LOG_POOLING_LOSS if is_pooled else get_log_weight(e_process, j)
        growth_rate = tilt * gap - compute_cumulant(e_process, null_mean, side * tilt)
        if growth_rate > 0:
            pull_count = min(pull_count, np.floor((log_critical_value - log_weight) / growth_rate) + 1)
    return float(pull_count)
