"""A table's entries as parallel arrays, which the layouts build and the checks read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from goodarms.utils.arrays import Flags, Floats, Integers

# Arms with up to this many values are sorted together, as the rows of one matrix per count.
_MAX_MATRIX_SORT_COUNT = 64


@dataclass(frozen=True, eq=False)
class RaggedArray(Sequence[Floats]):
    """One array per arm, stored contiguously. Arm i has `values[offsets[i]:offsets[i + 1]]`."""

    values: Floats
    offsets: Integers

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Floats:  # type: ignore[override]
        return self.values[self.offsets[:-1][index] : self.offsets[1:][index]]

    def __iter__(self) -> Iterator[Floats]:
        return (self.values[start:end] for start, end in pairwise(self.offsets.tolist()))


@dataclass(frozen=True, eq=False)
class Entries:
    """Rows or cells of a table. Every array has one element per entry."""

    arms: tuple[str, ...]
    arm_indexes: NDArray[np.integer]
    rows: Integers  # as a spreadsheet numbers them

    @cached_property
    def counts(self) -> Integers:
        """The number of entries of each arm."""
        return np.bincount(self.arm_indexes, minlength=len(self.arms))

    @cached_property
    def starts(self) -> Integers:
        """The index of each arm's first entry, if the entries are grouped by arm."""
        return np.cumsum(self.counts) - self.counts

    def get_arm(self, entry_index: int) -> str:
        return self.arms[self.arm_indexes[entry_index]]

    def sum_by_arm(self, values: NDArray) -> Floats:
        """Sum `values`, which has one element per entry, over each arm."""
        return np.bincount(self.arm_indexes, values, minlength=len(self.arms)).astype(np.float64)

    def take_entries(self, indexer: NDArray | slice) -> Self:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        return replace(self, **{name: array[indexer] for name, array in arrays.items() if array is not None})

    def select_entries(self, mask: Flags) -> Self:
        return self if mask.all() else self.take_entries(mask)

    def group_by_arm(self) -> Self:
        """Return a copy that is stably sorted by arm index."""
        # numpy sorts 16-bit integers in linear time.
        keys = self.arm_indexes.astype(np.min_scalar_type(len(self.arms)))
        return self.take_entries(np.argsort(keys, kind="stable"))


@dataclass(frozen=True, eq=False)
class Results(Entries):
    """Single results, without the missing ones."""

    values: Floats

    def sort_values(self) -> RaggedArray:
        """Sort each arm's values in place, and return them. The entries must be grouped by arm."""
        observations = RaggedArray(self.values, np.append(self.starts, len(self.values)))
        is_large = self.counts > _MAX_MATRIX_SORT_COUNT
        for arm_index in np.flatnonzero(is_large).tolist():
            observations[arm_index].sort()
        for count in np.unique(self.counts[~is_large & (self.counts > 1)]):
            indexes = self.starts[self.counts == count, None] + np.arange(count)
            self.values[indexes] = np.sort(self.values[indexes])
        return observations

    def compute_sums(self) -> Floats:
        """Sum each arm's values. Call `sort_values` first, so that rounding does not depend on the row order."""
        sums = np.zeros(len(self.arms))
        sums[self.counts > 0] = np.add.reduceat(self.values, self.starts[self.counts > 0])
        return sums


@dataclass(frozen=True, eq=False)
class Batches(Entries):
    """Entries that each stand for `sizes` results with the sum `sums`, which is NaN if they are missing."""

    sums: Floats
    sizes: Floats
    # The bounds on `sums`, if it derives from a rounded rate or mean.
    min_sums: Floats | None = None
    max_sums: Floats | None = None
