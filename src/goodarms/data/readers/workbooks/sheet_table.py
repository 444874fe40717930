"""The table under a sheet's header: which rows belong to it, and the cells of each column."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from goodarms.data.cells.columns import Column, create_typed_column
from goodarms.data.cells.headers import Header
from goodarms.data.readers.workbooks.grid import Duration, Grid, format_grid_cell, get_cell_value
from goodarms.data.readers.workbooks.metadata import CellRange, SheetMetadata

_MAX_SHEET_ROWS = 1_048_576


class SheetTable:
    """The columns `column_indices` of `grid`. Those in `label_indices` hold labels, and the others results."""

    def __init__(
        self,
        grid: Grid,
        metadata: SheetMetadata,
        header: Header,
        column_indices: Sequence[int],
        label_indices: Collection[int],
    ) -> None:
        self.grid, self.metadata, self.header = grid, metadata, header
        self.column_indices, self.label_indices = sorted(set(column_indices)), label_indices
        # `header.row` counts from 1, so it is also the index of the first row under the header.
        self.first_row = header.row
        self._merged_ranges = self.group_by_column(metadata.merged_ranges)
        # The index in the sheet of each row of the table.
        self.row_indices = self._find_row_indices()

    def group_by_column(self, ranges: Iterable[CellRange]) -> dict[int, list[CellRange]]:
        """Map each column index to the ranges that intersect the column, from the header down."""
        groups: dict[int, list[CellRange]] = defaultdict(list)
        for cells in ranges:
            if cells.last_row >= self.first_row - 1:
                for column in range(cells.first_column, min(cells.last_column + 1, len(self.header.names))):
                    groups[column].append(cells)
        return groups

    def get_cell(self, row: int, column: int) -> object:
        """Return a cell of the grid, or "" below its last row."""
        return self.grid[row][column] if row < len(self.grid) else ""

    def get_merged_values(self, column: int) -> list[CellRange]:
        """Return the non-empty merged ranges under the header that intersect `column`."""
        ranges = (merged for merged in self._merged_ranges[column] if merged.first_row >= self.first_row)
        return [merged for merged in ranges if self.get_cell(merged.first_row, merged.first_column) != ""]

    def get_merged_heading(self, column: int) -> CellRange | None:
        """Return the merged range that contains the heading of `column`, if there is one."""
        headings = (merged for merged in self._merged_ranges[column] if merged.first_row < self.first_row)
        return next(headings, None)

    def get_cells(self, column: int) -> list[object]:
        """Return the cell of `column` in each row of the table. The covered cells of merged ranges are ""."""
        return [self.get_cell(row, column) for row in self.row_indices.tolist()]

    def build_column(self, column: int) -> Column:
        """Build a `Column`. A merged label appears in each of its rows, and a merged result only once."""
        cells = self.get_cells(column)
        if column in self.label_indices:
            for merged in self.get_merged_values(column):
                start, stop = np.searchsorted(self.row_indices, [merged.first_row, merged.last_row + 1])
                cells[start:stop] = [self.get_cell(merged.first_row, merged.first_column)] * (stop - start)
            cells = [cell.clock_text if isinstance(cell, Duration) else cell for cell in cells]
        values, texts = list(map(get_cell_value, cells)), list(map(format_grid_cell, cells))
        return create_typed_column(self.header.names[column], values, self.row_indices + 1, texts)

    def _find_row_indices(self) -> NDArray[np.int64]:
        # A cell to the right of the last heading is not part of the table, unless its column is read.
        named_columns = [column for column, name in enumerate(self.header.names) if name]
        width = max(named_columns + self.column_indices) + 1
        row_stop = len(self.grid)
        while row_stop > self.first_row and self._is_empty_row(row_stop - 1, width):
            row_stop -= 1
        for column in self.label_indices:
            for merged in self.get_merged_values(column):
                row_stop = max(row_stop, min(merged.last_row + 1, _MAX_SHEET_ROWS))
        rows = np.arange(self.first_row, row_stop)
        return rows[~np.isin(rows, self._find_continuation_rows(row_stop, width))]

    def _find_continuation_rows(self, row_stop: int, width: int) -> list[int]:
        """Return the rows that only extend the header or the previous row, through a merge in every column read."""
        named_columns = [column for column in self.column_indices if self.header.names[column]]
        is_continued = np.ones(row_stop, dtype=bool)
        for column in named_columns or self.column_indices:
            is_covered = np.zeros(row_stop, dtype=bool)
            for merged in self._merged_ranges[column]:
                is_covered[merged.first_row + 1 : merged.last_row + 1] = True
            is_continued &= is_covered
        headings = [self.get_merged_heading(column) for column in named_columns]
        header_stop = min((heading.last_row + 1 if heading else 0 for heading in headings), default=0)
        rows = np.flatnonzero(is_continued).tolist()
        return [row for row in rows if row < header_stop or self._is_empty_row(row, width)]

    def _is_empty_row(self, row: int, width: int) -> bool:
        return row >= len(self.grid) or not any(map(format_grid_cell, self.grid[row][:width]))
