"""The arms of a simulation, given as means or as observations to resample."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from goodarms.exceptions import InvalidArgumentError
from goodarms.problem import MAX_ARMS, Problem
from goodarms.rewards.messages import describe_valid_mean, describe_valid_reward
from goodarms.utils.arrays import Floats, factorize_by_identity

# One entry per arm, in a sequence, a mapping, a Series or the columns of a DataFrame.
type PerArm = ArrayLike | Mapping[Any, ArrayLike]


@dataclass(frozen=True)
class Instance:
    """Each arm's true mean in the user's units, and the observations that it resamples, if any."""

    means: Floats
    observations: tuple[Floats, ...] | None = None
    sds: Floats | None = None  # of the normal rewards under Gaussian(); 1 if None

    def __len__(self) -> int:
        return len(self.means)


def create_instance(problem: Problem, means: PerArm | Instance, sd: PerArm | None = None) -> Instance:
    """Validate one mean, or one sequence of observations, per arm. `sd` is one number, or one per arm."""
    instance = means if isinstance(means, Instance) else _parse_means(problem, means)
    problem.validate_arm_count(len(instance))
    if sd is None:
        return instance
    if problem.rewards.has_known_scale:
        raise InvalidArgumentError(
            f"sd is valid only with Gaussian(); {problem.rewards!r} determines the noise"
        )
    if instance.observations:
        raise InvalidArgumentError("sd is valid only with means; observations determine their own")
    return Instance(instance.means, sds=_parse_sds(sd, means, len(instance)))


def _parse_means(problem: Problem, means: Any) -> Instance:
    if hasattr(means, "columns"):  # iterating over a DataFrame yields its labels, which could pass for means
        means = [means[label] for label in means.columns]
    try:
        entries = list(means.values() if isinstance(means, Mapping) else means)
        distinct_entries, indices = factorize_by_identity(entries if len(entries) <= MAX_ARMS else [])
        arrays = [np.asarray(entry, dtype=np.float64) for entry in distinct_entries]
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidArgumentError(
            f"means must hold a number, or a list of observations, per arm: {error}"
        ) from None
    if len(entries) > MAX_ARMS:
        raise InvalidArgumentError(f"at most {MAX_ARMS:,} arms are supported, got {len(entries):,}")
    rewards = problem.rewards
    if all(array.ndim == 0 for array in arrays):
        means = np.array(arrays)[indices]
        if not (is_valid := rewards.is_valid_mean(means)).all():
            arm = is_valid.argmin()
            raise InvalidArgumentError(
                f"the mean of arm {arm} is {means[arm]:.15g}, but {describe_valid_mean(rewards)}"
            )
        return Instance(means)
    for arm, array in zip(np.unique(indices, return_index=True)[1], arrays, strict=True):
        if array.ndim != 1 or array.size == 0:
            raise InvalidArgumentError(f"arm {arm} needs a flat list of at least one observation")
        if not (is_valid := rewards.is_valid_reward(array)).all():
            index = is_valid.argmin()
            raise InvalidArgumentError(
                f"observation {index} of arm {arm} is {array[index]:.15g}, but {describe_valid_reward(rewards)}"
            )
    # Clipping keeps the mean of a constant arm exact, which matters when it equals the threshold.
    means = np.array([np.clip(array.mean(), array.min(), array.max()) for array in arrays])
    return Instance(means[indices], tuple(arrays[index] for index in indices))


def _parse_sds(sd: Any, means: Any, arm_count: int) -> Floats:
    try:
        if hasattr(sd, "keys") and hasattr(means, "keys"):  # their orders may differ
            sd = [sd[name] for name, _ in means.items()]
        sds = np.broadcast_to(np.asarray(sd, dtype=np.float64), arm_count).copy()
    except TypeError, ValueError, KeyError:
        raise InvalidArgumentError(
            f"sd must be one number, or one for each of the {arm_count:,} arms"
        ) from None
    if not (is_valid := (sds >= 1e-90) & (sds <= 1e90)).all():
        raise InvalidArgumentError(f"sd must lie between 1e-90 and 1e90, got {sds[is_valid.argmin()]:g}")
    return sds
