"""The interface of a one-parameter exponential family, parametrized by its mean."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from goodarms.jit.decorators import jit_inline
from goodarms.utils.arrays import Floats, Integers


class Family(ABC):
    """A namespace of compilable static methods."""

    @staticmethod
    @abstractmethod
    def compute_divergence(mean: float, other: float) -> float:
        """Return the KL divergence d(mean, other)."""

    @staticmethod
    @abstractmethod
    def compute_variance(mean: Any) -> tuple[Any, Any]:
        """Return the variance at `mean`, which is a float or an array, and its derivative by the mean."""

    @staticmethod
    @abstractmethod
    def compute_kl_interval(mean: float, count: int, level: float) -> tuple[float, float]:
        """Return the endpoints of {x : count · d(mean, x) ≤ level}."""

    @staticmethod
    @abstractmethod
    def compute_optimistic_rate(
        null_mean: float, side: float, margin: float, weight: float, optimism: float
    ) -> float:
        """Return d(null_mean + side·x, null_mean) at an optimistic estimate of the gap x > 0.

        x maximizes optimism·log x plus the log likelihood of `weight` rewards whose centered sum is side·margin.
        """

    @staticmethod
    @abstractmethod
    def has_proper_prior() -> bool:
        """Return whether an arm has a posterior before its first reward."""

    @staticmethod
    @abstractmethod
    def draw_posterior(count: int, total: float, rng: np.random.Generator) -> float:
        """Draw a mean from the posterior after `count` rewards that sum to `total`."""

    @staticmethod
    @abstractmethod
    def draw_posteriors(
        counts: Integers, sums: Floats, active: Integers, rng: np.random.Generator, thetas: Floats
    ) -> None:
        """Fill `thetas` with a posterior draw for every active arm."""


@jit_inline
def solve_positive_root(a: float, b: float, c: float) -> float:
    """Solve a·x² = b·x + c for x > 0, without cancellation."""
    root = math.sqrt(b * b + 4 * a * c)
    return (b + root) / (2 * a) if b > 0 else 2 * c / (root - b)
