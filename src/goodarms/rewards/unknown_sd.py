"""Normal rewards with an unknown sd."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from goodarms.rewards.base import UnboundedModel
from goodarms.utils.arrays import Flags, Floats


@dataclass(frozen=True)
class UnknownSd(UnboundedModel):
    """Rewards are normal, with an unknown sd that may differ between arms. `Gaussian()` returns this model."""

    sigma: None = field(default=None, init=False)
    name: ClassVar[str] = "normal"
    has_known_scale: ClassVar[bool] = False

    def __repr__(self) -> str:
        return "Gaussian()"

    @property
    def unit(self) -> float:
        return 1.0

    def is_valid_sum(self, sums: Floats | float, counts: Floats | float, threshold: float) -> Flags | bool:
        deviations = sums / counts - threshold
        return (deviations >= -1e90) & (deviations <= 1e90)  # so that cubes do not overflow

    def is_valid_sd(self, sums: Floats, counts: Floats, sds: Floats) -> Flags:
        return (counts == 1) | ~np.isnan(sds)
