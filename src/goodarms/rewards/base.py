"""The interface of a reward model, and its two kinds of support.

Rules never see rewards in the user's units. A model maps them to its standard scale, on which higher is better.
"""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from goodarms.exceptions import InvalidArgumentError
from goodarms.utils.arrays import Flags, Floats


class RewardModel(ABC):
    """An assumption about every arm's rewards. A subclass is a frozen dataclass whose fields are its parameters."""

    name: ClassVar[str]  # in configs, tables and the declarations of rules
    standard_sigma: ClassVar[float]  # the sub-Gaussian constant on the standard scale
    standard_range: ClassVar[tuple[float, float]]
    is_bounded: ClassVar[bool]  # whether a pending or missing reward has a worst case
    has_known_scale: ClassVar[bool] = True  # whether the noise is bounded before any reward is observed

    @property
    @abstractmethod
    def unit(self) -> float:
        """The length, in the user's units, that is 1 on the standard scale."""

    @abstractmethod
    def standardize[Values: (float, Floats)](
        self, values: Values, threshold: float, is_above: bool
    ) -> Values:
        """Map rewards or means to the standard scale. `is_above` is whether good arms lie above `threshold`."""

    @abstractmethod
    def unstandardize(self, values: Floats, threshold: float, is_above: bool) -> Floats:
        """Invert `standardize`."""

    def standardize_sums[Values: (float, Floats)](
        self, sums: Values, counts: Values, threshold: float, is_above: bool
    ) -> Values:
        """Map sums of `counts` rewards to the standard scale."""
        return counts * self.standardize(sums / counts, threshold, is_above)

    def validate_threshold(self, threshold: float, name: str) -> None:  # noqa: B027
        """Raise InvalidArgumentError about `name` unless a mean can lie on either side of `threshold`."""

    @abstractmethod
    def is_valid_mean(self, values: Floats) -> Flags:
        """Return whether each value can be an arm's mean."""

    def is_valid_reward(self, values: Floats) -> Flags:
        """Return whether each value can be a reward."""
        return self.is_valid_mean(values)

    @abstractmethod
    def is_valid_sum(self, sums: Floats | float, counts: Floats | float, threshold: float) -> Flags | bool:
        """Return whether each of `sums` can be the sum of `counts` rewards. NaN and infinities cannot."""

    def is_valid_sd(self, sums: Floats, counts: Floats, sds: Floats) -> Flags:
        """Return whether `counts` rewards with these sums can have these sample sds, which are NaN if unknown."""
        return np.ones(len(sds), bool)

    def compute_scatters(self, sums: Floats, counts: Floats, sds: Floats) -> Floats:
        """Return the sums of squared deviations, on the standard scale, that valid sample `sds` imply."""
        return np.where(counts > 1, (counts - 1) * sds**2, 0.0) / self.unit**2


class BoundedModel(RewardModel):
    """Rewards lie in [low, high], which is [0, 1] on the standard scale."""

    low: float
    high: float
    standard_sigma: ClassVar[float] = 0.5
    standard_range: ClassVar[tuple[float, float]] = 0.0, 1.0
    is_bounded: ClassVar[bool] = True

    @property
    def unit(self) -> float:
        return self.high - self.low

    def standardize[Values: (float, Floats)](
        self, values: Values, threshold: float, is_above: bool
    ) -> Values:
        return (values - self.low if is_above else self.high - values) / (self.high - self.low)

    def unstandardize(self, values: Floats, threshold: float, is_above: bool) -> Floats:
        return self.low + (values if is_above else 1 - values) * (self.high - self.low)

    def validate_threshold(self, threshold: float, name: str) -> None:
        if not abs(self.standardize(threshold, threshold, True) - 0.5) < 0.5 - 1e-12:
            raise InvalidArgumentError(
                f"{name} must lie strictly between the lowest and highest reward, {self.low:.15g} "
                f"and {self.high:.15g}, by more than 1e-12 of that range, got {threshold:.15g}"
            )

    def is_valid_mean(self, values: Floats) -> Flags:
        return (self.low <= values) & (values <= self.high)

    def is_valid_sum(self, sums: Floats | float, counts: Floats | float, threshold: float) -> Flags | bool:
        rounding_error = 1e-12 * (counts - 1) * max(abs(self.low), abs(self.high))
        return (counts * self.low - rounding_error <= sums) & (sums <= counts * self.high + rounding_error)


class UnboundedModel(RewardModel):
    """Rewards can be any real number. The standard scale moves the threshold to 0."""

    standard_sigma: ClassVar[float] = 1.0
    standard_range: ClassVar[tuple[float, float]] = -math.inf, math.inf
    is_bounded: ClassVar[bool] = False

    def standardize[Values: (float, Floats)](
        self, values: Values, threshold: float, is_above: bool
    ) -> Values:
        return (values - threshold if is_above else threshold - values) / self.unit

    def unstandardize(self, values: Floats, threshold: float, is_above: bool) -> Floats:
        return threshold + (values if is_above else -values) * self.unit

    def is_valid_mean(self, values: Floats) -> Flags:
        return np.isfinite(values)
