"""A column of text cells with their row numbers: what every reader returns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from goodarms.data.text import convert_cell_to_text, truncate_text
from goodarms.exceptions import DataError
from goodarms.utils.arrays import Flags, Floats, Integers

MAX_CELLS, MAX_COLUMNS = 200_000_000, 100_000
# Rows of the n-th of several files are numbered from n times this.
FILE_ROW_STRIDE = 1 << 40


@dataclass(frozen=True)
class Column:
    """One column of a user's table, with the row number of each cell."""

    name: str
    cells: pa.ChunkedArray  # trimmed text, "" where empty
    rows: Integers  # each cell's row, as a spreadsheet numbers it
    point_may_group_digits: bool = False  # whether the file may use a locale in which 1.234 means 1234
    # The values of the cells that a typed format stores as numbers, and NaN for the other cells.
    stored_numbers: Floats | None = None
    # The empty cells that the file marks as missing values, as JSON and Parquet do with null.
    is_null: Flags | None = None

    @cached_property
    def is_filled(self) -> Flags:
        """The mask of non-empty cells."""
        return pc.not_equal(self.cells, "").to_numpy()

    @property
    def has_entry(self) -> Flags:
        """The mask of cells that are non-empty or null."""
        return self.is_filled if self.is_null is None else self.is_filled | self.is_null

    def describe_cell(self, index: int) -> str:
        """Return the location and the text of the cell at `index`, for a message."""
        text = truncate_text(self.cells[index].as_py())
        return f"{describe_row(self.rows[index])} of column {self.name!r} holds {text!r}"

    def describe_first(self, mask: Flags) -> str:
        """Describe the first cell in `mask`, for a message."""
        return self.describe_cell(int(mask.argmax()))

    def reject_cells(self, mask: Flags, reason: str) -> None:
        """Raise DataError, with the first such cell and then `reason`, if `mask` selects any cell."""
        if mask.any():
            raise DataError(f"{self.describe_first(mask)}, {reason}")

    def select_rows(self, mask: Flags) -> Column:
        return self if mask.all() else self.take_rows(np.flatnonzero(mask))

    def take_rows(self, indexes: NDArray[np.integer]) -> Column:
        numbers = None if self.stored_numbers is None else self.stored_numbers[indexes]
        is_null = None if self.is_null is None else self.is_null[indexes]
        cells = self.cells.take(indexes)
        return replace(self, cells=cells, rows=self.rows[indexes], stored_numbers=numbers, is_null=is_null)

    def match_regex(self, pattern: str) -> Flags:
        """Return the mask of cells that contain a match of `pattern`."""
        return pc.match_substring_regex(self.cells, pattern).to_numpy()

    def factorize_cells(self) -> tuple[pa.Array, NDArray[np.int32]]:
        """Return the distinct cells in order of appearance, and each cell's index among them."""
        encoded = self.cells.combine_chunks().dictionary_encode()
        return encoded.dictionary, encoded.indices.to_numpy()


def create_typed_column(name: str, cells: list, rows: Integers, texts: list[str] | None = None) -> Column:
    """Create a column from typed `cells`. Numbers keep their stored values, whatever `texts` shows."""
    numbers = [cell if type(cell) in (int, float) and abs(cell) < 1e308 else np.nan for cell in cells]
    text = pa.chunked_array([list(map(convert_cell_to_text, cells)) if texts is None else texts], pa.string())
    return Column(name, text, rows, stored_numbers=np.array(numbers, dtype=np.float64))


def describe_row(row: int | np.integer) -> str:
    """Return "row 7", or "row 7 of file 2" if several files were read."""
    file_number, row_number = divmod(int(row), FILE_ROW_STRIDE)
    return f"row {row_number} of file {file_number}" if file_number else f"row {row_number}"


def concatenate_columns(parts: Sequence[Column]) -> Column:
    """Concatenate the same column of several files."""
    if len(parts) == 1:
        return parts[0]
    chunks = [chunk.cast(pa.large_string()) for part in parts for chunk in part.cells.chunks]
    numbers = [
        np.full(len(part.rows), np.nan) if part.stored_numbers is None else part.stored_numbers
        for part in parts
    ]
    return Column(
        parts[0].name,
        pa.chunked_array(chunks, pa.large_string()),
        np.concatenate([part.rows for part in parts]),
        any(part.point_may_group_digits for part in parts),
        np.concatenate(numbers),
        np.concatenate([part.has_entry & ~part.is_filled for part in parts]),
    )


def group_rows(columns: Sequence[Column]) -> Integers:
    """Return each row's group index. Groups are the distinct combinations of cells, in order of appearance."""
    groups = np.zeros(len(columns[0].rows), np.int64)
    for column in columns:
        distinct, codes = column.factorize_cells()
        groups = pc.dictionary_encode(groups * len(distinct) + codes).indices.to_numpy().astype(np.int64)
    return groups


def find_first_rows(groups: NDArray[np.integer]) -> Integers:
    """Return the index of each group's first row. `groups` must be numbered in order of appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(groups), prepend=-1))


def find_first_occurrences(groups: NDArray[np.integer]) -> Integers:
    """Return, for each row, the index of its group's first row. `groups` is as for `find_first_rows`."""
    return find_first_rows(groups)[groups]


def check_size(row_count: int, column_count: int) -> None:
    """Raise DataError if the columns to read exceed MAX_COLUMNS or MAX_CELLS."""
    if column_count > MAX_COLUMNS:
        raise DataError(
            f"it has {column_count:,} columns, and the limit is {MAX_COLUMNS:,}; give a row per observation instead"
        )
    if row_count * column_count > MAX_CELLS:
        shape = f"{row_count:,} rows of {column_count:,} columns"
        raise DataError(f"{shape} exceed the limit of {MAX_CELLS:,} cells")
