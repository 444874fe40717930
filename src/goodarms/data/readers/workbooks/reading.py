"""Select the sheet of a workbook, and read its columns."""

import io
from collections.abc import Sequence
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from goodarms.data.cells.columns import Column, check_size
from goodarms.data.cells.headers import MAX_ROWS_ABOVE_HEADER, Header, HeaderNotFoundError, find_header
from goodarms.data.readers.errors import create_ambiguity_error
from goodarms.data.readers.workbooks.grid import load_grid, load_header_rows
from goodarms.data.readers.workbooks.metadata import SheetMetadata, is_candidate_sheet
from goodarms.data.readers.workbooks.scanning import scan_workbook, wrap_workbook_errors
from goodarms.data.readers.workbooks.sheet_table import SheetTable
from goodarms.data.readers.workbooks.validation import validate_table
from goodarms.data.text import fold_name, format_names
from goodarms.exceptions import DataError
from goodarms.utils.option_syntax import format_option


def read_workbook(
    path: Path, requested_columns: Sequence[str], sheet: str | None, label_columns: Sequence[str] = ()
) -> tuple[list[Column], list[str]]:
    """Read `requested_columns` from `sheet`, or from the only visible sheet that has them.

    With no `requested_columns`, every visible column is read. `label_columns` names the columns that hold
    labels, such as arms and blocks. In those, a merged value is repeated in each of its rows and a time stays
    text. The other columns hold results: a merged value appears once, and a duration is in seconds.

    Returns the columns, in the order requested, then the context columns, and the notes for the user.
    """
    content = path.read_bytes()
    metadata_by_sheet = scan_workbook(content, sheet)
    with wrap_workbook_errors():
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    with book:
        source, header = _select_sheet(book, metadata_by_sheet, requested_columns, sheet)
    metadata = metadata_by_sheet[source.name]
    check_size(source.total_height, source.total_width)

    hidden_columns = [] if requested_columns else metadata.hidden_columns
    omitted_indices = {index for index in header.requested if any(index in span for span in hidden_columns)}
    indices = [index for index in header.requested if index not in omitted_indices]
    if not indices:
        remedy = f"name the arms' columns with {format_option('columns')}"
        raise DataError(f"every column of sheet {source.name!r} is hidden; {remedy}")
    label_keys = {fold_name(name) for name in label_columns}
    label_indices = {index for index in indices if header.names[index].casefold() in label_keys}
    with wrap_workbook_errors():
        grid = load_grid(source, metadata)
    table = SheetTable(grid, metadata, header, indices, label_indices)
    notes = validate_table(table, bool(requested_columns))
    if omitted_indices:
        names = format_names([header.names[index] for index in sorted(omitted_indices)])
        notes.insert(0, f"Hidden columns were skipped: {names}. Select them with {format_option('columns')}.")
    return [table.build_column(index) for index in indices + header.context], notes


def _select_sheet(
    book: CalamineWorkbook,
    metadata_by_sheet: dict[str, SheetMetadata],
    requested_columns: Sequence[str],
    requested_sheet: str | None,
) -> tuple[CalamineSheet, Header]:
    """Return the only candidate worksheet whose header has `requested_columns`, and that header."""
    is_visible = {entry.name: entry.visible == SheetVisibleEnum.Visible for entry in book.sheets_metadata}
    names = [name for name in is_visible if is_candidate_sheet(name, is_visible[name], requested_sheet)]
    if requested_sheet is not None and not names:
        available = format_names(book.sheet_names)
        raise DataError(f"there is no sheet {requested_sheet!r}. The sheets are {available}")
    matches, failures = [], []
    for name in names:
        if name not in metadata_by_sheet:
            failures.append(f"sheet {name!r} is a chart, dialog or macro sheet")
            continue
        with wrap_workbook_errors():
            source = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = load_header_rows(source, metadata_by_sheet[name], MAX_ROWS_ABOVE_HEADER + 1)
        try:
            matches.append((source, find_header(rows, requested_columns)))
        except HeaderNotFoundError as error:
            failures.append(f"in sheet {name!r}, {error}")
    if not matches:
        failures = failures[:3]
        if requested_sheet is None and (hidden_names := [name for name in is_visible if name not in names]):
            listed, option = format_names(hidden_names), format_option("sheet")
            failures.append(f"a hidden sheet ({listed}) is read only if {option} names it")
        raise DataError("; ".join(failures) or "the workbook has no sheets")
    if len(matches) > 1:
        raise create_ambiguity_error("sheets", [source.name for source, _ in matches])
    return matches[0]
