"""Sub-Gaussian rewards with a known constant σ."""

from abc import ABCMeta
from dataclasses import dataclass
from typing import ClassVar

from goodarms.exceptions import InvalidArgumentError
from goodarms.rewards.base import UnboundedModel
from goodarms.rewards.unknown_sd import UnknownSd
from goodarms.utils.arrays import Flags, Floats
from goodarms.utils.validation import convert_float_field


class _GaussianMeta(ABCMeta):
    """Makes `Gaussian()` return an `UnknownSd`. `__new__` cannot, since unpickling calls it without `sigma`."""

    def __call__(cls, sigma: float | None = None) -> UnboundedModel:
        return UnknownSd() if sigma is None else super().__call__(sigma)


@dataclass(frozen=True)
class Gaussian(UnboundedModel, metaclass=_GaussianMeta):
    """Rewards are sub-Gaussian with the constant `sigma` or, without it, normal with an unknown sd per arm.

    Parameters
    ----------
    sigma : float, optional
        Asserts that the tails are no heavier than those of a normal distribution with this sd. The sd of skewed
        rewards is not a valid `sigma`.
    """

    sigma: float = None  # type: ignore[assignment]
    name: ClassVar[str] = "gaussian"

    def __post_init__(self) -> None:
        convert_float_field(self, "sigma")
        if self.sigma <= 0:
            raise InvalidArgumentError(f"sigma must be above 0, got {self.sigma:g}")

    @property
    def unit(self) -> float:
        return self.sigma

    def is_valid_sum(self, sums: Floats | float, counts: Floats | float, threshold: float) -> Flags | bool:
        deviations = (sums - counts * threshold) / self.sigma
        return (deviations >= -1e100) & (deviations <= 1e100)  # so that squares do not overflow


Gaussian.register(UnknownSd)  # isinstance(Gaussian(), Gaussian) holds
