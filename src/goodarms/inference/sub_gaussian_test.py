"""Test whether rewards clearly contradict σ-sub-Gaussian tails. Passing does not show that they have them."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from goodarms.rewards import Gaussian, RewardModel
from goodarms.rewards.messages import format_model_option
from goodarms.utils.arrays import Floats

_LEVEL = 5e-4  # of each test, on the pooled arms and again over the single arms
_SIGMA_MARGIN = 1.1  # a large sample detects any excess over σ, so only one above 10% counts
_MIN_COUNT_FOR_SKEW = 8  # for D'Agostino's approximation
_TILTS = (0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0)


def is_testable(rewards: RewardModel) -> bool:
    """Return whether data can contradict the model although every single reward is valid."""
    return type(rewards) is Gaussian


def find_model_violation(rewards: RewardModel, values_by_arm: Sequence[Floats]) -> str | None:
    """Describe the variance, outlier or skew that contradicts `rewards`, if any does.

    Normal rewards are rejected with a probability below 0.003.
    """
    samples = [values for values in values_by_arm if len(values) > 1] if is_testable(rewards) else []
    if not samples:
        return None
    sigma, counts = rewards.unit, np.array([len(values) for values in samples])
    starts = np.cumsum(counts) - counts
    values = np.concatenate(samples, dtype=np.float64)
    with np.errstate(over="ignore", invalid="ignore"):
        residuals = (values - np.repeat(np.add.reduceat(values, starts) / counts, counts)) / sigma
        squares = np.add.reduceat(residuals * residuals, starts)
    reason = (
        _find_excess_variance(squares, counts, sigma)
        or _find_outlier(residuals, values)
        or _find_long_tail(residuals, squares, counts, starts, sigma)
    )
    return _format_violation(reason, sigma)


def find_sd_violation(sds: Floats, counts: NDArray, sigma: float) -> str | None:
    """Describe the variance that contradicts `sigma`, if any does, given only each arm's count and sample sd."""
    is_tested = counts > 1
    if not is_tested.any():
        return None
    with np.errstate(over="ignore"):
        squares = (counts[is_tested] - 1) * (sds[is_tested] / sigma) ** 2
    return _format_violation(_find_excess_variance(squares, counts[is_tested], sigma), sigma)


def _format_violation(reason: str | None, sigma: float) -> str | None:
    return reason and (
        f"the data contradict σ = {sigma:g}: {reason}. σ asserts tails no heavier than a normal distribution's, "
        "which is more than a standard deviation says. State the lowest and highest possible value instead: "
        f"{format_model_option('Bounded(low, high)')}. For normal data with an unknown sd, use "
        f"{format_model_option('Gaussian()')}"
    )


def _find_excess_variance(squares: Floats, counts: NDArray, sigma: float) -> str | None:
    """Apply Laurent and Massart's χ² bound, which holds for sub-Gaussian distributions too."""
    for subject, sums, degrees in (
        ("within arms the", squares.sum(keepdims=True), (counts - 1).sum(keepdims=True)),
        ("one arm's", squares, counts - 1),
    ):
        nats = math.log(len(sums) / _LEVEL)
        limits = np.maximum(degrees + 2 * np.sqrt(degrees * nats) + 2 * nats, _SIGMA_MARGIN**2 * degrees)
        if (is_excessive := ~(sums <= limits)).any():  # true after an overflow too
            sd = sigma * math.sqrt((sums / degrees)[is_excessive].max())
            return f"{subject} standard deviation is {sd:.3g}"
    return None


def _find_outlier(residuals: Floats, values: Floats) -> str | None:
    index = np.abs(residuals).argmax()
    distance = abs(residuals[index])
    if distance > math.sqrt(2 * math.log(2 * len(values) / _LEVEL)):
        return f"the value {values[index]:g} lies {distance:.1f} σ from its arm's mean"
    return None


def _find_long_tail(
    residuals: Floats, squares: Floats, counts: NDArray, starts: NDArray, sigma: float
) -> str | None:
    """Test for significant skew with a tail that `sigma` does not cover. Skew alone is allowed."""
    cubes = np.add.reduceat(residuals * residuals * residuals, starts)
    for subject, square_sums, cube_sums, sizes in (
        ("the values are", squares.sum(keepdims=True), cubes.sum(keepdims=True), counts.sum(keepdims=True)),
        ("one arm's values are", squares, cubes, counts),
    ):
        groups = np.flatnonzero((sizes >= _MIN_COUNT_FOR_SKEW) & (square_sums > 1e-12))
        skews = cube_sums[groups] * np.sqrt(sizes[groups]) / square_sums[groups] ** 1.5
        critical_value = -NormalDist().inv_cdf(_LEVEL / (2 * max(len(groups), 1)))
        is_significant = (
            np.abs(_compute_skew_z_scores(skews, sizes[groups].astype(np.float64))) > critical_value
        )
        for group, skew in zip(groups[is_significant], skews[is_significant], strict=True):
            scale = _estimate_sub_gaussian_scale(np.sign(skew) * residuals[starts[group] :][: sizes[group]])
            if scale > _SIGMA_MARGIN:
                return f"{subject} skewed ({skew:.1f}), with a tail that needs σ ≥ {scale * sigma:.3g}"
    return None


def _compute_skew_z_scores(skews: Floats, n: Floats) -> Floats:
    """Apply D'Agostino's transform, which makes the skewness of n normal values standard normal."""
    scaled = skews * np.sqrt((n + 1) * (n + 3) / (6 * (n - 2)))
    kurtosis = 3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    w_squared = np.sqrt(2 * (kurtosis - 1)) - 1
    return np.arcsinh(scaled * np.sqrt((w_squared - 1) / 2)) / np.sqrt(np.log(w_squared) / 2)


def _estimate_sub_gaussian_scale(residuals: Floats) -> float:
    """Return the smallest s for which the mean of exp(λx) is at most exp(λ²s²/2) at each λ in _TILTS."""
    return max(math.sqrt(2 * max(math.log(np.exp(tilt * residuals).mean()), 0)) / tilt for tilt in _TILTS)
