"""Validate the arguments of `tell`, `add_results` and `add_totals`, and convert them to events."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from goodarms.exceptions import DataError
from goodarms.problem import Problem
from goodarms.rewards.messages import describe_invalid_sd, describe_invalid_sum, describe_valid_reward
from goodarms.study.arm_index import ArmIndex
from goodarms.study.conversion import convert_array, convert_scalar
from goodarms.study.events import Batch, Samples
from goodarms.utils.arrays import Flags, Floats, Integers

MAX_ROW_COUNT = 10**15  # of the results in one row; floats count exactly up to 9e15
_CHUNK_LENGTH = 1 << 16  # bounds the temporary arrays of a validation


class RowValidator:
    """Validates columns, and names the first invalid row by `describe_row`."""

    def __init__(self, problem: Problem, describe_row: Callable[[int], str]) -> None:
        self._problem, self._describe_row = problem, describe_row

    def require_all(self, is_valid: Flags, describe_error: Callable[[int], str]) -> None:
        """Raise DataError for the first row that is not valid."""
        if not is_valid.all():
            row = int(is_valid.argmin())
            raise DataError(f"{self._describe_row(row)}: {describe_error(row)}")

    def validate_counts(self, counts: Floats, minimum: int) -> None:
        """Require integers from `minimum` to MAX_ROW_COUNT."""
        self.require_all(
            (counts >= minimum) & (counts == np.floor(counts)),
            lambda row: f"a count must be an integer of at least {minimum}, got {counts[row]:.15g}",
        )
        self.require_all(
            counts <= MAX_ROW_COUNT,
            lambda row: f"a count must be at most {MAX_ROW_COUNT:.0e}, got {counts[row]:g}",
        )

    def validate_sums(self, counts: Floats, sums: Floats, sds: Floats, is_skipped: Flags) -> None:
        """Require that each row that is not skipped can be the sum and the sample sd of `counts` rewards."""
        rewards = self._problem.rewards
        with np.errstate(all="ignore"):
            self.require_all(
                is_skipped | rewards.is_valid_sum(sums, counts, self._problem.threshold),
                lambda row: describe_sum_error(self._problem, sums.item(row), counts.item(row)),
            )
            self.require_all(
                is_skipped | ~((sds < 0) | (sds > 1e90)),
                lambda row: f"an sd must be a number from 0 to 1e90, got {sds.item(row)!r}",
            )
            self.require_all(
                is_skipped | rewards.is_valid_sd(sums, counts, sds),
                lambda row: describe_invalid_sd(rewards, sums[row] / counts[row], sds[row]),
            )


def describe_sum_error(problem: Problem, value: object, count: float = 1) -> str:
    """Say why `value` cannot be the sum of `count` rewards."""
    number = convert_scalar(value)
    if number is not None and math.isfinite(number):
        return describe_invalid_sum(problem.rewards, number, count)
    subject = "a reward" if count == 1 else f"the sum of {count:.0f} rewards"
    return f"{subject} must be a finite number, got {value!r}; report a lost result with tell_missing"


def parse_reward(problem: Problem, reward: object) -> float:
    """Return `reward` as a float, if it is valid under the problem's model."""
    number = convert_scalar(reward)
    if number is None or not problem.rewards.is_valid_sum(number, 1, problem.threshold):
        raise DataError(describe_sum_error(problem, reward))
    return number


def parse_results(problem: Problem, index: ArmIndex, results: Any) -> list[Batch | Samples]:
    """Convert a mapping from arms to sequences of results, in which a null is a missing result."""
    if not hasattr(results, "items"):
        raise DataError(f"results must map each arm to a list of its results, got a {type(results).__name__}")
    indices, samples = [], [np.zeros(0)]
    for name, sample in results.items():
        try:
            samples.append(convert_array(sample, copy=False))
        except DataError as error:
            raise DataError(f"arm {name!r} needs a flat list of numbers: {error}") from None
        indices.append(index.get_index(name))
    arms, counts = np.array(indices, np.int64), np.array([*map(len, samples[1:])], np.int64)
    values, ends = np.concatenate(samples), counts.cumsum()
    missing_indices = _validate_results(
        problem, values, lambda row: index.names[arms[ends.searchsorted(row, side="right")]]
    )
    if not missing_indices:
        return [Samples(arms[counts > 0], counts[counts > 0], values)]
    missing_rows = np.concatenate(missing_indices)
    missing_counts = np.bincount(ends.searchsorted(missing_rows, side="right"), minlength=len(arms))
    counts -= missing_counts
    return [
        Samples(arms[counts > 0], counts[counts > 0], np.delete(values, missing_rows)),
        Batch.from_columns(arms, missing_counts, math.nan).select_rows(missing_counts > 0),
    ]


def _validate_results(problem: Problem, values: Floats, get_arm: Callable[[int], object]) -> list[Integers]:
    """Require that each of `values` is a valid reward or NaN. Return the indices of the NaNs, in chunks."""
    rewards, missing_indices = problem.rewards, []
    for start in range(0, len(values), _CHUNK_LENGTH):
        chunk = values[start : start + _CHUNK_LENGTH]
        if not (is_valid := rewards.is_valid_reward(chunk)).all():
            is_missing = np.isnan(chunk)
            if not (is_valid := is_valid | is_missing).all():
                row = start + int(is_valid.argmin())
                raise DataError(
                    f"a result of arm {get_arm(row)!r} is {values[row]:.15g}, but {describe_valid_reward(rewards)}"
                )
            missing_indices.append(start + np.flatnonzero(is_missing))
        # An unbounded model also limits the distance from the threshold, so that squares do not overflow.
        for value in (
            () if rewards.is_bounded else (np.fmin.reduce(chunk).item(), np.fmax.reduce(chunk).item())
        ):
            if not math.isnan(value) and not rewards.is_valid_sum(value, 1, problem.threshold):
                row = start + int((chunk == value).argmax())
                raise DataError(f"arm {get_arm(row)!r}: {describe_sum_error(problem, value)}")
    return missing_indices


def parse_totals(
    problem: Problem, index: ArmIndex, counts: Any, sums: Any, missing: Any, sds: Any
) -> list[Batch]:
    """Convert the arguments of `add_totals`. Each is in the order of the arms, or labeled by arm."""
    # A Counter omits its zeros by definition. In any other container, an absent sum is unknown.
    default_sum = 0.0 if isinstance(sums, Counter) else math.nan
    counts, sums = (
        _align_column("counts", counts, 0.0, index),
        _align_column("sums", sums, default_sum, index),
    )
    missing, sds = _align_column("missing", missing, 0.0, index), _align_column("sds", sds, math.nan, index)
    validator = RowValidator(problem, lambda arm: f"arm {index.names[arm]!r}")
    validator.validate_counts(counts, 0)
    validator.validate_counts(missing, 0)
    validator.require_all(
        (counts == 0) | ~np.isnan(sums),
        lambda arm: (
            f"counts has {counts[arm]:,.0f} results, but sums has no value for them; pass 0 if they sum to 0"
        ),
    )
    validator.require_all(
        (counts > 0) | ~(np.abs(sums) > 0),
        lambda arm: f"counts has no results, so their sum cannot be {sums[arm]:.15g}",
    )
    validator.validate_sums(counts, sums, sds, is_skipped=counts == 0)
    arms = np.arange(len(counts))
    batches = [Batch.from_columns(arms, counts, sums, sds, is_total=True).select_rows(counts > 0)]
    if missing.any():
        batches.append(Batch.from_columns(arms, missing, math.nan).select_rows(missing > 0))
    return batches


def _align_column(parameter: str, column: Any, default: float, index: ArmIndex) -> Floats:
    """Return one float per arm, with `default` for an absent label. The values of a repeated label are added."""
    arm_count = len(index.names)
    if column is None:
        return np.full(arm_count, default)
    if not hasattr(column, "items"):
        requirement = f"{parameter} must hold one number per arm, {arm_count} in all"
        try:
            values = convert_array(column)
        except DataError as error:
            raise DataError(f"{requirement}: {error}") from None
        if len(values) != arm_count:
            raise DataError(f"{requirement}, got {len(values)}")
        return values
    by_arm: dict[int, float] = {}
    for name, value in column.items():
        arm, number = index.get_index(name), convert_scalar(value)
        if number is None:
            raise DataError(f"{parameter} must hold a number for arm {name!r}, got {value!r}")
        if parameter == "sds" and arm in by_arm:
            raise DataError(f"sds has arm {name!r} more than once; call add_totals once for each batch")
        by_arm[arm] = by_arm.get(arm, 0.0) + number
    values = np.full(arm_count, default)
    values[list(by_arm)] = list(by_arm.values())
    return values
