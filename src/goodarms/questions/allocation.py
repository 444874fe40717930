"""The asymptotically optimal allocation of pulls: Theorem 1 of Tabata et al. (2023)."""

from typing import NamedTuple

import numpy as np

from goodarms.utils.arrays import Flags, Floats

MIXTURE_PENALTY = 2.0  # the approximate log e-value that an arm loses because its gap is unknown


class LabelRates(NamedTuple):
    """How fast each arm can be proved to have one label, good or bad."""

    is_correct: Flags  # whether the label is correct. Within a tolerance, both labels are
    growth_rates: Floats  # the log e-value per pull, where it is

    @property
    def costs(self) -> Floats:
        """Each arm's pulls per nat, which is infinite where the label is incorrect."""
        with np.errstate(divide="ignore"):
            return np.where(self.is_correct, 1 / self.growth_rates, np.inf)


class Allocation(NamedTuple):
    """The pulls that prove a correct answer on one instance, per unit of log(1/δ)."""

    pulls: Floats  # S, per arm
    arms_used: int  # L*, the number of arms that are pulled
    complexity: float  # Q*, the sum of S


def compute_pooled_allocation(good: LabelRates, bad: LabelRates, L: int) -> tuple[Allocation, int]:
    """Return the optimal allocation for "at least L arms are good", and the fewest arms that could prove the answer.

    A negative instance is mirrored as in Remark 1. Where a tolerance allows both answers, the cheaper one is used.
    The cost is O(K log K).
    """
    proofs = [
        (_allocate_for_label(rates, required_count), required_count)
        for rates, required_count in ((good, L), (bad, len(bad.is_correct) - L + 1))
        if rates.is_correct.sum() >= required_count
    ]
    return min(proofs, key=lambda proof: proof[0].complexity)


def _allocate_for_label(rates: LabelRates, required_count: int) -> Allocation:
    candidates = np.flatnonzero(rates.is_correct)
    order = candidates[np.argsort(-rates.growth_rates[candidates], kind="stable")]
    costs = rates.costs[order]
    # Q_l for l = L, L + 1, …
    complexities = np.cumsum(costs)[required_count - 1 :] / np.arange(1, len(order) - required_count + 2)
    extra_count = int(np.argmin(complexities))
    support_size = required_count + extra_count
    pulls = np.zeros(len(rates.is_correct))
    pulls[order[:support_size]] = costs[:support_size] / (extra_count + 1)
    return Allocation(pulls, support_size, float(complexities[extra_count]))
