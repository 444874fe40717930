"""Reject a table whose stored values differ from the displayed values, and report conversions."""

import re
from collections.abc import Iterator

import numpy as np

from goodarms.data.readers.workbooks.grid import Duration, format_grid_cell, get_cell_value
from goodarms.data.readers.workbooks.metadata import CellRange, format_reference
from goodarms.data.readers.workbooks.sheet_table import SheetTable
from goodarms.data.text import format_names, truncate_text
from goodarms.exceptions import DataError
from goodarms.utils.option_syntax import format_option

# By default LibreOffice keeps the placeholders when it opens and saves a workbook.
_RECALCULATION_REMEDY = (
    "Open the workbook in Excel and save it; in LibreOffice, choose Data > Calculate > Recalculate Hard "
    "before saving"
)


def validate_table(table: SheetTable, has_requested_columns: bool) -> list[str]:
    """Raise DataError for cells that would be misread, and return the notes for the user."""
    notes = list(_check_formulas(table))
    _check_hidden_rows(table)
    _check_merged_headings(table)
    result_indices = [column for column in table.column_indices if column not in table.label_indices]
    notes += _check_durations(table, result_indices, has_requested_columns)
    if merged := [cells for column in result_indices for cells in table.get_merged_values(column)]:
        notes.append(
            f"A merged range such as {merged[0]} holds one value, which is read in its top-left cell."
        )
    return notes


def _check_formulas(table: SheetTable) -> Iterator[str]:
    """Raise DataError for a formula with no calculated value, and yield notes on values that may be stale.

    A writer that cannot calculate caches no value, or 0 or "" in every formula and requests recalculation.
    """
    uncached = table.group_by_column(table.metadata.uncached_formulas)
    cached = table.group_by_column(table.metadata.cached_formulas)
    stale_names, zero_names = [], []
    for column in table.column_indices:
        if uncached[column]:
            raise _create_formula_error(table, column, uncached[column][0], "")
        if not cached[column]:
            continue
        rows = [row for cells in cached[column] for row in cells.rows[: len(table.grid)]]
        values = [get_cell_value(table.get_cell(row, column)) for row in rows]
        if table.metadata.needs_recalculation:
            if all(value in (0, "") for value in values):
                raise _create_formula_error(table, column, cached[column][0], ", only a placeholder")
            stale_names.append(table.header.names[column])
        elif all(value == 0 for value in values):
            zero_names.append(table.header.names[column])
    for names, reason in (
        (stale_names, "the workbook is marked for recalculation"),
        (zero_names, "all of them are 0"),
    ):
        if names:
            yield (
                f"The stored values of the formulas in {format_names(names)} were used, but may be out of date: "
                f"{reason}. {_RECALCULATION_REMEDY}."
            )


def _create_formula_error(table: SheetTable, column: int, cells: CellRange, detail: str) -> DataError:
    cell = _describe_cell(table, max(cells.first_row, table.first_row - 1), column)
    return DataError(f"{cell} holds a formula with no calculated value{detail}. {_RECALCULATION_REMEDY}")


def _check_hidden_rows(table: SheetTable) -> None:
    """Raise DataError for a value in a hidden row. It may be a discarded result, or a filtered failure."""
    is_hidden = np.zeros(len(table.grid), dtype=bool)
    for rows in table.metadata.hidden_rows:
        is_hidden[max(rows.start, table.first_row) : rows.stop] = True
    for row in np.flatnonzero(is_hidden).tolist():
        for column in table.column_indices:
            if text := format_grid_cell(table.grid[row][column]):
                raise DataError(
                    f"row {row + 1} of column {table.header.names[column]!r} holds {truncate_text(text)!r}, but that "
                    "row is hidden or filtered out. "
                    "Show the hidden rows if they are results, and delete them if they are not"
                )


def _check_merged_headings(table: SheetTable) -> None:
    """Raise DataError if a heading spans a second column with values, which would otherwise be ignored."""
    for column in table.column_indices:
        if table.header.names[column] and (heading := table.get_merged_heading(column)):
            for other_column in range(column + 1, min(heading.last_column + 1, len(table.header.names))):
                if any(map(format_grid_cell, table.get_cells(other_column))):
                    raise DataError(
                        f"the heading {table.header.names[column]!r} is merged over {heading}, so it names "
                        "more than one column. Unmerge it, and give each column its own heading"
                    )


def _check_durations(table: SheetTable, result_indices: list[int], has_requested_columns: bool) -> list[str]:
    """Raise DataError if durations are mixed with values in an unknown unit, and return a note on the unit."""
    if not table.metadata.durations:
        return []
    duration_names, other_names, example = [], [], ""
    for column in result_indices:
        cells = dict(zip(table.row_indices.tolist(), table.get_cells(column), strict=True))
        duration_row = next((row for row, cell in cells.items() if isinstance(cell, Duration)), None)
        if duration_row is None:
            if any(map(format_grid_cell, cells.values())):
                other_names.append(table.header.names[column])
            continue
        duration_names.append(table.header.names[column])
        if not example:
            example = f"{format_reference(duration_row, column)} is {format_grid_cell(cells[duration_row])}"
        for row, cell in cells.items():
            # 0 is the same in every unit.
            if not isinstance(cell, Duration) and re.match(r"[-+−0.,]*[1-9]", text := format_grid_cell(cell)):
                raise DataError(
                    f"{_describe_cell(table, duration_row, column)} is formatted as a duration, but "
                    f"{format_reference(row, column)} holds {truncate_text(text)!r}, whose unit is unknown. "
                    "Enter every result in the column as a duration, or none"
                )
    if duration_names and other_names and not has_requested_columns:
        raise DataError(
            f"column {duration_names[0]!r} holds times or durations, but {other_names[0]!r} does not. "
            f"Name the arms' columns with {format_option('columns')}"
        )
    if not duration_names:
        return []
    return [f"The durations in {format_names(duration_names)} were read as seconds: {example}."]


def _describe_cell(table: SheetTable, row: int, column: int) -> str:
    return f"cell {format_reference(row, column)} in column {table.header.names[column]!r}"
