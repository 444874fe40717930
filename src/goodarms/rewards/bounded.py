"""Rewards with any distribution on a known interval."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from goodarms.exceptions import InvalidArgumentError
from goodarms.rewards.base import BoundedModel
from goodarms.utils.arrays import Flags, Floats
from goodarms.utils.validation import convert_float_field

_ROUNDED_SD_FACTOR = 1.1  # a rounded sd may imply this many times the largest possible scatter


@dataclass(frozen=True)
class Bounded(BoundedModel):
    """Rewards follow any distribution on [low, high]. The lower their variance, the fewer pulls are needed.

    Parameters
    ----------
    low, high : float
        The lowest and the highest possible reward, known before any is observed.
    """

    low: float
    high: float
    name: ClassVar[str] = "bounded"

    def __post_init__(self) -> None:
        convert_float_field(self, "low")
        convert_float_field(self, "high")
        if not self.low < self.high:
            raise InvalidArgumentError(f"low must be below high, got {self.low:.15g} and {self.high:.15g}")

    def standardize_sums[Values: (float, Floats)](
        self, sums: Values, counts: Values, threshold: float, is_above: bool
    ) -> Values:
        """Clip a sum that rounding has moved past a bound."""
        standard_sums = super().standardize_sums(sums, counts, threshold, is_above)
        return np.minimum(np.maximum(standard_sums, 0.0), counts)

    def is_valid_sd(self, sums: Floats, counts: Floats, sds: Floats) -> Flags:
        limits = _ROUNDED_SD_FACTOR * self._compute_max_scatters(sums, counts) + 1e-4 * counts * self.unit**2
        return ~((counts - 1) * sds**2 > limits)

    def compute_scatters(self, sums: Floats, counts: Floats, sds: Floats) -> Floats:
        """The scatter is infinite, which counts as the maximum, where the sd is unknown or at its maximum."""
        is_informative = (counts == 1) | ((counts - 1) * sds**2 < self._compute_max_scatters(sums, counts))
        return np.where(is_informative, super().compute_scatters(sums, counts, sds), math.inf)

    def _compute_max_scatters(self, sums: Floats, counts: Floats) -> Floats:
        means = sums / counts
        return counts * np.maximum((means - self.low) * (self.high - means), 0.0)
