"""The interface of an e-process: a mixture Σ_j w_j · M(λ_j) of supermartingales over the tilts λ_j of a grid."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from goodarms.inference.gap_grid import LOG_WEIGHTS
from goodarms.inference.summary import ArmSummary
from goodarms.jit.decorators import jit_inline
from goodarms.utils.arrays import Floats


@jit_inline
def fill_exponents(
    ratios: Floats, tilts: Floats, cumulants: Floats, count: float, centered_sum: float
) -> None:
    """Fill `ratios` with λ·S − n·ψ(λ) at each tilt."""
    for j in range(len(ratios)):
        ratios[j] = tilts[j] * centered_sum - count * cumulants[j]


class EProcess(ABC):
    """A namespace of static methods, all but `compute_growth_rates` compilable.

    The defaults give M(λ) = exp(λ·S − n·ψ(λ)), where n is the pull count and S the `centered_sum`: the sum of the
    rewards, each less the null mean. A subclass that needs more keeps it in the arm's `summary.state`.
    """

    state_size: ClassVar[int] = 0  # the length of `ArmSummary.state`

    @staticmethod
    @abstractmethod
    def compute_cumulant(null_mean: float, tilt: float) -> float:
        """Return ψ(λ), the largest log E[exp(λ·(reward − null_mean))] under the null hypothesis."""

    @staticmethod
    @abstractmethod
    def compute_growth_rates(
        means: Floats, null_mean: float, sds: Floats | None = None, samples: Sequence[Floats] | None = None
    ) -> Floats:
        """Return the highest log e-value per pull that any test can reach on each arm, for the lower bound.

        An e-process with a state also uses the arms' `sds` or, better, their distributions as `samples`.
        """

    @staticmethod  # noqa: B027
    @jit_inline
    def update_state(state: Floats, count: float, mean: float, scatter: float, origin: float) -> None:
        """Add `count` rewards with this mean and scatter to an arm's state. `origin` is the user's 0, standardized."""

    @staticmethod
    @jit_inline
    def compute_statistic(summary: ArmSummary, centered_sum: float) -> float:
        """Return the test statistic, in which the e-value is monotone."""
        return centered_sum

    @staticmethod
    @jit_inline
    def fill_log_ratios(
        ratios: Floats, tilts: Floats, cumulants: Floats, summary: ArmSummary, statistic: float
    ) -> None:
        """Fill `ratios` with log M at each tilt, or with a lower bound on it."""
        fill_exponents(ratios, tilts, cumulants, summary.pull_count, statistic)

    @staticmethod
    @jit_inline
    def get_log_weight(index: int) -> float:
        """Return the log prior weight of `GAPS[index]`."""
        return LOG_WEIGHTS[index]

    @staticmethod
    @jit_inline
    def is_arm_specific(summary: ArmSummary) -> bool:
        """Return whether this arm's log ratios depend on more than its pull count and its statistic.

        The arms for which they do not share one rejection boundary, which is solved with an empty state.
        """
        return False

    @staticmethod
    @jit_inline
    def normalize_sum(summary: ArmSummary, centered_sum: float, null_mean: float) -> float:
        """Return the centered sum at which an arm with the family's variance would have a similar e-value."""
        return centered_sum
