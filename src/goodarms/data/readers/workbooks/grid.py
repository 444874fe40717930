"""Load the cells of a worksheet as displayed: with number formats applied and merged ranges resolved."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from python_calamine import CalamineSheet, CellError

from goodarms.data.cells.values import SPREADSHEET_ERRORS
from goodarms.data.readers.workbooks.metadata import CellRange, SheetMetadata
from goodarms.data.text import convert_cell_to_text

# The rows of a sheet from A1, all of the same length. An empty cell is "".
type Grid = list[list[Any]]


class Percentage(NamedTuple):
    """A number that is displayed multiplied by 100."""

    fraction: float


class Duration(NamedTuple):
    """A number that is displayed as hours, minutes or seconds."""

    seconds: float
    clock_text: str


def load_header_rows(sheet: CalamineSheet, metadata: SheetMetadata, row_count: int) -> list[list[str]]:
    """Return the text of the first `row_count` rows. A vertically merged heading appears in each of its rows."""
    grid: Grid = sheet.to_python(skip_empty_area=False, nrows=row_count)
    _clear_covered_cells(grid, metadata.merged_ranges)
    for merged in metadata.merged_ranges:
        for row, column in _iter_cells(grid, merged._replace(last_column=merged.first_column)):
            grid[row][column] = grid[merged.first_row][column]
    return [list(map(format_grid_cell, row)) for row in grid]


def load_grid(sheet: CalamineSheet, metadata: SheetMetadata) -> Grid:
    """Return every row. A merged range keeps only the value of its top-left cell."""
    grid: Grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for cells in metadata.percentages:
        for row, column in _iter_cells(grid, cells):
            if type(grid[row][column]) in (int, float):
                grid[row][column] = Percentage(grid[row][column])
    for cells, seconds in metadata.durations:
        for row, column in _iter_cells(grid, cells):
            # A fraction of a day is inexact: rounding to microseconds makes 0:01:24 exactly 84.
            grid[row][column] = Duration(round(seconds, 6), convert_cell_to_text(grid[row][column]))
    _clear_covered_cells(grid, metadata.merged_ranges)
    return grid


def get_cell_value(cell: object) -> object:
    """Return a percentage as a fraction, a duration in seconds, and any other cell unchanged."""
    return cell[0] if isinstance(cell, Percentage | Duration) else cell


def format_grid_cell(cell: object) -> str:
    """Return the text of a cell. A duration is written in seconds."""
    if isinstance(cell, Percentage):
        return f"{100 * cell.fraction:.15g}%"
    if isinstance(cell, CellError):
        return cell.value if cell.value.lower() in SPREADSHEET_ERRORS else "#N/A"
    return convert_cell_to_text(cell.seconds if isinstance(cell, Duration) else cell)


def _clear_covered_cells(grid: Grid, merged_ranges: Iterable[CellRange]) -> None:
    for merged in merged_ranges:
        for row, column in _iter_cells(grid, merged):
            if (row, column) != (merged.first_row, merged.first_column):
                grid[row][column] = ""


def _iter_cells(grid: Grid, cells: CellRange) -> Iterable[tuple[int, int]]:
    return cells.iter_cells(len(grid), len(grid[0]) if grid else 0)
