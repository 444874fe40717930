"""Rewards that are 0 or 1."""

from dataclasses import dataclass
from typing import ClassVar

from goodarms.rewards.base import BoundedModel
from goodarms.utils.arrays import Flags, Floats


@dataclass(frozen=True)
class Bernoulli(BoundedModel):
    """Every reward is 0 or 1."""

    low: ClassVar[float] = 0.0  # type: ignore[misc]
    high: ClassVar[float] = 1.0  # type: ignore[misc]
    name: ClassVar[str] = "bernoulli"

    def standardize_sums[Values: (float, Floats)](
        self, sums: Values, counts: Values, threshold: float, is_above: bool
    ) -> Values:
        """Integer sums stay exact."""
        return sums if is_above else counts - sums

    def is_valid_reward(self, values: Floats) -> Flags:
        return (values == 0) | (values == 1)

    def is_valid_sum(self, sums: Floats | float, counts: Floats | float, threshold: float) -> Flags | bool:
        return super().is_valid_sum(sums, counts, threshold) & (sums % 1 == 0)
