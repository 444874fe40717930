"""The properties of a worksheet that python-calamine does not expose. Row and column indices start at 0."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from enum import Enum, auto
from functools import cache
from itertools import product, starmap
from typing import NamedTuple, Self

lazy from pydantic import TypeAdapter

from goodarms.exceptions import DataError

# calamine allocates the whole rectangle around a sheet's values, and aborts the process if that fails.
MAX_EXTRA_CELLS = 5_000_000
MAX_CELLS_PER_STORED_VALUE = 20
MAX_REPEATED_TEXT_LENGTH = 100_000_000
SECONDS_PER_DAY = 86_400


class UnsupportedWorkbookError(DataError):
    """The workbook is well-formed, but is encrypted or exceeds a limit."""


class EncryptedWorkbookError(UnsupportedWorkbookError):
    """The workbook cannot be read without a password."""

    def __init__(self) -> None:
        super().__init__("the workbook is password-protected. Save a copy without the password")


class NumberKind(Enum):
    """How a number format scales the stored number for display."""

    PLAIN = auto()
    PERCENTAGE = auto()
    DURATION = auto()


class CellRange(NamedTuple):
    """A rectangle of cells. The last row and the last column are inclusive."""

    first_row: int
    first_column: int
    last_row: int
    last_column: int

    @classmethod
    def from_cell(cls, row: int, column: int) -> Self:
        return cls(row, column, row, column)

    @property
    def rows(self) -> range:
        return range(self.first_row, self.last_row + 1)

    @property
    def columns(self) -> range:
        return range(self.first_column, self.last_column + 1)

    def iter_cells(self, row_count: int, column_count: int) -> Iterator[tuple[int, int]]:
        """Yield each (row, column) of the range that lies within a grid of the given size."""
        return product(
            range(self.first_row, min(self.last_row + 1, row_count)),
            range(self.first_column, min(self.last_column + 1, column_count)),
        )

    def __str__(self) -> str:
        first, last = format_reference(*self[:2]), format_reference(*self[2:])
        return first if first == last else f"{first}:{last}"


@dataclass
class SheetMetadata:
    """The result of scanning one worksheet."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged_ranges: list[CellRange] = field(default_factory=list)
    percentages: list[CellRange] = field(default_factory=list)
    durations: list[tuple[CellRange, float]] = field(default_factory=list)  # with the value in seconds
    cached_formulas: list[CellRange] = field(default_factory=list)
    uncached_formulas: list[CellRange] = field(default_factory=list)
    # Whether the writer left it to the next spreadsheet program to calculate the formulas.
    needs_recalculation: bool = False
    # An ODS cell with a repeat count is one stored value.
    stored_value_count: int = 0
    # The characters that calamine copies to expand those repeat counts.
    repeated_text_length: int = 0
    # The (row, column) of a value in the last row, and of one in the last column.
    bottom_cell: tuple[int, int] = (0, 0)
    rightmost_cell: tuple[int, int] = (0, 0)

    @property
    def extent(self) -> CellRange:
        """The range from A1 that contains every value."""
        return CellRange(0, 0, self.bottom_cell[0], self.rightmost_cell[1])

    @property
    def extra_cell_count(self) -> int:
        """The number of cells in `extent`, beyond the allowance for the stored values."""
        cell_count = len(self.extent.rows) * len(self.extent.columns)
        return max(cell_count - MAX_CELLS_PER_STORED_VALUE * self.stored_value_count, 0)

    def add_value(self, row: int, column: int) -> None:
        """Count a stored value, and grow `extent` to contain it."""
        self.stored_value_count += 1
        if row >= self.bottom_cell[0]:
            self.bottom_cell = row, column
        if column >= self.rightmost_cell[1]:
            self.rightmost_cell = row, column

    def add_number(self, row: int, column: int, number: float, kind: NumberKind) -> None:
        """Record the number format of a cell in an Excel file, which stores durations in days."""
        if kind is NumberKind.PERCENTAGE:
            self.percentages.append(CellRange.from_cell(row, column))
        elif kind is NumberKind.DURATION:
            self.durations.append((CellRange.from_cell(row, column), number * SECONDS_PER_DAY))


def check_extents(sheets: Mapping[str, SheetMetadata]) -> None:
    """Raise UnsupportedWorkbookError if loading `sheets` would use memory disproportionate to their values."""
    extra_cell_counts = {name: sheet.extra_cell_count for name, sheet in sheets.items()}
    if sum(extra_cell_counts.values()) > MAX_EXTRA_CELLS:
        name = max(extra_cell_counts, key=extra_cell_counts.__getitem__)
        sheet = sheets[name]
        outermost_cells = dict.fromkeys(starmap(format_reference, (sheet.bottom_cell, sheet.rightmost_cell)))
        raise UnsupportedWorkbookError(
            f"sheet {name!r} spans {sheet.extent} but stores only {sheet.stored_value_count:,} values, which "
            f"exceeds the limit of {MAX_EXTRA_CELLS:,} empty or repeated cells per workbook. Delete the stray "
            f"cells (the outermost: {', '.join(outermost_cells)}), or save the table as CSV"
        )
    text_length = sum(sheet.repeated_text_length for sheet in sheets.values())
    if text_length > MAX_REPEATED_TEXT_LENGTH:
        raise UnsupportedWorkbookError(
            f"the workbook's repeated cells expand to {text_length:,} characters, which exceeds the limit of "
            f"{MAX_REPEATED_TEXT_LENGTH:,}. Save the table as CSV"
        )


def format_reference(row: int, column: int) -> str:
    """Return the A1 reference of a cell."""
    letters = ""
    while column >= 0:
        letters = chr(ord("A") + column % 26) + letters
        column = column // 26 - 1
    return f"{letters}{row + 1}"


@cache
def classify_number_format(code: str) -> NumberKind:
    """Classify an Excel number format. A format with a date or AM/PM is not a duration."""
    # Remove literals, padding, colors, conditions and locales. [h], [m] and [s] are elapsed time.
    tokens = re.sub(r'"[^"]*"|[\\_*].|\[(?!(?:h+|m+|s+)])[^]]*]|general', "", code.lower())
    if "%" in tokens:
        return NumberKind.PERCENTAGE
    if re.search(r"[hs]|\[m", tokens) and not re.search(r"[dy]|mmm|am/pm|a/p", tokens):
        return NumberKind.DURATION
    return NumberKind.PLAIN


def is_candidate_sheet(name: str, is_visible: bool, requested_sheet: str | None) -> bool:
    """Return whether the sheet is `requested_sheet`, or is visible when no sheet is requested."""
    return is_visible if requested_sheet is None else name.casefold() == requested_sheet.casefold()


def parse_iso_duration(text: str) -> float | None:
    """Return the seconds in an ISO 8601 duration (-PT36H01M02.5S) or time (12:01:02.5), or else None."""
    try:
        return _create_duration_adapter().validate_python(text).total_seconds()
    except ValueError:
        return None


@cache
def _create_duration_adapter() -> TypeAdapter[timedelta]:
    return TypeAdapter(timedelta)
