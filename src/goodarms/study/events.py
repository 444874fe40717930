"""The events of a study's log. Each records a fact, so a replay selects no arm and decides nothing again.

An arm is its index in `Study.arms`, and rewards are in the user's units.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from goodarms.questions.decision_rule import NO_ARM, UNDECIDED
from goodarms.utils.arrays import Flags, Floats, Integers


def _broadcast_column(column: ArrayLike, dtype: DTypeLike, length: int) -> NDArray:
    """Return an array `column` as it is, and a scalar with a stride of 0. `np.broadcast_to` is several times slower."""
    values = np.asarray(column, dtype)
    return values if values.ndim else np.ndarray((length,), dtype, values, strides=(0,))


class Request(NamedTuple):
    """Measurements were requested, one per entry of `arms`. Their ids are consecutive from `first_id`."""

    first_id: int
    arms: tuple[int, ...]


class Cancellation(NamedTuple):
    """The oldest pending request for `arm` was withdrawn without a measurement."""

    arm: int
    request_id: int


class Result(NamedTuple):
    """One measurement ended. It answers `request_id`, the oldest pending request for `arm`, unless that is None."""

    arm: int
    reward: float  # NaN if it is missing
    request_id: int | None


class Batch(NamedTuple):
    """Many results arrived, as columns. Each result answers the oldest pending request for its arm, if any."""

    arms: Integers
    counts: Floats  # the number of results in each row
    sums: Floats  # NaN if they are missing
    sds: Floats  # NaN if unknown
    is_total: Flags  # False for a single result, which the test of σ can use
    is_ordered: bool = False  # whether the rows are in the order in which they were requested

    @classmethod
    def from_columns(
        cls,
        arms: Integers,
        counts: ArrayLike,
        sums: ArrayLike,
        sds: ArrayLike = math.nan,
        is_total: ArrayLike = False,
    ) -> Self:
        """Return a batch in which a scalar column is broadcast, without a copy."""
        columns = (_broadcast_column(column, np.float64, len(arms)) for column in (counts, sums, sds))
        return cls(arms, *columns, _broadcast_column(is_total, np.bool_, len(arms)))  # type: ignore[call-arg,arg-type]

    def select_rows(self, rows: slice | Flags | Integers) -> Batch:
        """Return the batch of these rows."""
        columns = self.arms, self.counts, self.sums, self.sds, self.is_total
        return Batch(*(column[rows] for column in columns), self.is_ordered)  # type: ignore[call-arg,arg-type]


class Samples(NamedTuple):
    """Many single results arrived, grouped by arm, and none is missing. They answer requests as in a `Batch`."""

    arms: Integers
    counts: Integers  # of each entry of `arms`; at least 1
    rewards: Floats  # those of the first arm, then those of the second, and so on

    def to_batch(self) -> Batch:
        """Return a row per result."""
        return Batch.from_columns(np.repeat(self.arms, self.counts), 1, self.rewards)


class Look(NamedTuple):
    """The verdict was read. An answer is final, and the results after it are late: they are kept and not used."""

    answer: int = UNDECIDED
    first_arm: int = NO_ARM  # of those that a positive answer identifies
    labels: Integers | None = None  # of every arm, if there is an answer


type Event = Request | Cancellation | Result | Batch | Samples | Look
