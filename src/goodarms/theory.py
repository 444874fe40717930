"""The papers' theory: optimal allocations, hardness terms and lower bounds."""

from typing import NamedTuple

import numpy as np

from goodarms.engine.instance import Instance, PerArm, create_instance
from goodarms.inference.e_processes import get_e_process
from goodarms.problem import Problem, validate_problem
from goodarms.questions.allocation import Allocation, LabelRates
from goodarms.utils.arrays import factorize_by_identity


class Hardness(NamedTuple):
    """The seven hardness terms of Li and Cheung's equation (1), with gaps in units of σ. A zero gap gives infinity."""

    H: float
    H0: float
    H1: float
    H1_neg: float
    H1_low: float
    H1_pos: float
    H1_BAI: float


def allocation(problem: Problem, means: PerArm | Instance) -> Allocation:
    """Return the allocation that is optimal as δ → 0 (Tabata et al., Theorem 1), in O(K log K).

    Parameters
    ----------
    problem : Problem
    means
        The arms, as in `simulate`.

    Returns
    -------
    Allocation
        `pulls` (S), each arm's pulls per unit of log(1/δ); `arms_used` (L*); and `complexity` (Q*), the sum of S.
    """
    return problem.question.compute_allocation(*compute_label_rates(problem, create_instance(problem, means)))


def compute_label_rates(problem: Problem, instance: Instance) -> tuple[LabelRates, LabelRates]:
    """Return how fast each arm can be proved good, and how fast bad."""
    e_process, means, samples = get_e_process(problem.rewards), problem.standardize(instance.means), None
    sds = None if instance.sds is None else instance.sds / problem.rewards.unit
    indices = np.arange(len(instance))
    if instance.observations and e_process.state_size:
        observations, indices = factorize_by_identity(instance.observations)
        samples = [problem.standardize(values) for values in observations]
        means = means[np.unique(indices, return_index=True)[1]]
        sds = np.array([sample.std() for sample in samples])
    rates = {
        null_mean: e_process.compute_growth_rates(means, problem.standardize(null_mean), sds, samples)
        for null_mean in set(problem.null_means)
    }
    may_be_good, may_be_bad = problem.compute_correct_labels(instance.means)
    good_rates, bad_rates = (rates[null_mean][indices] for null_mean in problem.null_means)
    return LabelRates(may_be_good, good_rates), LabelRates(may_be_bad, bad_rates)


def lower_bound(problem: Problem, means: PerArm | Instance, *, sd: PerArm | None = None) -> float:
    """Return the expected pulls that any δ-correct algorithm needs, Q* · d(δ, 1 − δ).

    Under a bounded model the bound also holds for resampled observations. Under a Gaussian model it treats them as
    normal, so it need not hold for other distributions. docs/algorithms.md derives it for each question.

    Parameters
    ----------
    problem : Problem
    means, sd
        The arms, as in `simulate`.

    Returns
    -------
    float
        The bound, which is infinite if the answer depends on an arm whose mean is the threshold.

    Raises
    ------
    InvalidArgumentError
        If an argument is invalid.

    Examples
    --------
    >>> import goodarms as ga
    >>> round(ga.lower_bound(ga.Problem(ga.FindOne(), 0, 0.05, rewards=ga.Gaussian(1)), [-1, 1]), 2)
    5.3
    """
    validate_problem(problem)
    instance, delta = create_instance(problem, means, sd), problem.delta
    if delta >= 0.5:  # a random guess is δ-correct
        return 0.0
    # If an arm has two correct labels, it is known only that some correct answer has probability 1/2.
    if np.logical_and(*problem.compute_correct_labels(instance.means)).any():
        nats = -np.log(4 * delta * (1 - delta)) / 2
    else:
        nats = (1 - 2 * delta) * np.log((1 - delta) / delta)
    return allocation(problem, instance).complexity * float(nats)


def hardness(problem: Problem, means: PerArm | Instance) -> Hardness:
    """Return Li and Cheung's hardness terms. Bounded rewards count as sub-Gaussian with σ = half their range.

    Parameters
    ----------
    problem : Problem
    means
        The arms, as in `simulate`.
    """
    values = np.sort(problem.standardize(create_instance(problem, means).means))[::-1]
    gaps = (values - problem.standard_threshold) / problem.rewards.standard_sigma
    with np.errstate(divide="ignore"):
        to_threshold, to_best = 2 / gaps**2, 2 / (gaps[0] - gaps) ** 2
    return Hardness(
        H=float(to_threshold[0]),
        H0=float(to_threshold[gaps >= 0].sum()),
        H1=float(to_best[1:].sum()),
        H1_neg=float(to_threshold.sum()),
        H1_low=float(to_best[gaps < 0].sum()),
        H1_pos=float(np.minimum(to_threshold, to_best).sum()),
        H1_BAI=float(to_threshold[0] + to_best[1:].sum()),
    )
