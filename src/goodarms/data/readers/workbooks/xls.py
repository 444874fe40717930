"""Scan .xls workbooks ([MS-XLS]) with xlrd, and read the formula records, which xlrd does not expose."""

import io
from collections.abc import Iterator
from struct import unpack_from

import xlrd
from xlrd.compdoc import CompDoc

from goodarms.data.readers.workbooks.metadata import (
    CellRange,
    EncryptedWorkbookError,
    NumberKind,
    SheetMetadata,
    classify_number_format,
)

# Record types, named as in the specification.
_FORMULA, _EOF, _FILE_PASS, _BOUND_SHEET, _RECALC_ID = 0x06, 0x0A, 0x2F, 0x85, 0x1C1


def scan_xls(content: bytes) -> dict[str, SheetMetadata]:
    """Scan every worksheet of an OLE compound file, because calamine loads them all."""
    container = CompDoc(content, logfile=io.StringIO())
    # An encrypted .xlsx or .xlsb is also a compound file.
    if any(entry.name == "EncryptedPackage" for entry in container.dirlist):
        raise EncryptedWorkbookError
    _check_short_sector_chains(container)
    stream = container.get_named_stream("Workbook") or container.get_named_stream("Book")
    if stream is None:
        raise xlrd.XLRDError("the compound file has no Workbook stream")
    global_records = list(_iter_records(stream, 0))
    record_types = {record_type for record_type, _ in global_records}
    if _FILE_PASS in record_types:
        raise EncryptedWorkbookError
    # xlrd lists only the sheets of type 0, the worksheets.
    sheet_offsets = [
        unpack_from("<I", record)[0]
        for record_type, record in global_records
        if record_type == _BOUND_SHEET and record[5] == 0
    ]
    sheets = {}
    with xlrd.open_workbook(
        file_contents=stream, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
    ) as book:
        codes = (book.format_map[style.format_key].format_str or "" for style in book.xf_list)
        number_kinds = list(map(classify_number_format, codes))
        for name, offset in zip(book.sheet_names(), sheet_offsets, strict=True):
            sheet = sheets[name] = _scan_sheet(book.sheet_by_name(name), number_kinds)
            book.unload_sheet(name)
            sheet.cached_formulas = [
                CellRange.from_cell(*unpack_from("<HH", record))
                for record_type, record in _iter_records(stream, offset)
                if record_type == _FORMULA
            ]
            # RecalcId identifies the engine that last calculated the workbook. xlwt, which has none, omits it.
            sheet.needs_recalculation = _RECALC_ID not in record_types
    return sheets


def _check_short_sector_chains(container: CompDoc) -> None:
    """Reject a cyclic chain of short sectors, which xlrd would follow until memory is exhausted."""
    for entry in container.dirlist:
        if entry.name.lower() in ("workbook", "book") and entry.tot_size < container.min_size_std_stream:
            sector, visited_sectors = entry.first_SID, set()
            while sector >= 0:
                if sector in visited_sectors:
                    raise xlrd.XLRDError(f"the sector chain of the {entry.name} stream is cyclic")
                visited_sectors.add(sector)
                sector = container.SSAT[sector]


def _scan_sheet(source: xlrd.sheet.Sheet, number_kinds: list[NumberKind]) -> SheetMetadata:
    sheet = SheetMetadata()
    for index, row_info in source.rowinfo_map.items():
        if row_info.hidden or (row_info.height_mismatch and row_info.height == 0):
            sheet.hidden_rows.append(range(index, index + 1))
    for index, column_info in source.colinfo_map.items():
        if column_info.hidden or column_info.width == 0:
            sheet.hidden_columns.append(range(index, index + 1))
    for first_row, row_stop, first_column, column_stop in source.merged_cells:
        sheet.merged_ranges.append(CellRange(first_row, first_column, row_stop - 1, column_stop - 1))
    for row in range(source.nrows):
        for column, cell_type in enumerate(source.row_types(row)):
            if cell_type not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                sheet.add_value(row, column)
            if cell_type in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                kind = number_kinds[source.cell_xf_index(row, column)]
                sheet.add_number(row, column, source.cell_value(row, column), kind)
    return sheet


def _iter_records(stream: bytes, offset: int) -> Iterator[tuple[int, bytes]]:
    """Yield the type and the payload of each record from `offset` to the next EOF record."""
    while True:
        record_type, length = unpack_from("<HH", stream, offset)
        if record_type == _EOF:
            return
        yield record_type, stream[offset + 4 : offset + 4 + length]
        offset += 4 + length
