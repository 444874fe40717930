"""Scan .xlsb workbooks ([MS-XLSB]). pyxlsb2 omits the flags that hide a row or a column."""

from collections.abc import Iterator
from struct import unpack_from

lazy from xlrd.formatting import std_format_strings
lazy from xlrd.sheet import unpack_RK

from goodarms.data.readers.workbooks.metadata import (
    CellRange,
    NumberKind,
    SheetMetadata,
    classify_number_format,
    is_candidate_sheet,
)
from goodarms.data.readers.workbooks.opc import WorkbookPackage

# Record types, named as in the specification without the prefix Brt.
_ROW_HDR, _CELL_BLANK, _CELL_RK, _CELL_REAL, _FMLA_NUM, _FMT, _XF, _COL_INFO = 0, 1, 2, 5, 9, 44, 47, 60
_BUNDLE_SH, _CALC_PROP, _MERGE_CELL, _BEGIN_CELL_XFS = 156, 157, 176, 617
_CELL_RECORDS, _FORMULA_RECORDS = (*range(1, 12), 62), range(8, 12)
# Types 1 to 7 without the column index, for the cell after the previous one. SheetJS writes these.
_SHORT_CELL_RECORDS = range(12, 19)
# Bit flags.
_FULL_CALC_ON_LOAD, _ROW_HIDDEN, _ROW_CUSTOM_HEIGHT, _COLUMN_HIDDEN = 0x01, 0x10, 0x20, 0x01


def scan_xlsb(package: WorkbookPackage, requested_sheet: str | None) -> dict[str, SheetMetadata]:
    """Scan `requested_sheet`, or every visible worksheet if it is None."""
    records = list(_iter_records(package.read_part(package.workbook_part)))
    needs_recalculation = any(
        record_type == _CALC_PROP and int.from_bytes(record[24:25]) & _FULL_CALC_ON_LOAD
        for record_type, record in records
    )
    number_kinds = _read_number_kinds(package)
    sheets = {}
    for record_type, record in records:
        if record_type == _BUNDLE_SH:
            relationship_id, offset = _read_string(record, 8)
            name, part = _read_string(record, offset)[0], package.worksheet_parts.get(relationship_id)
            if part and is_candidate_sheet(name, unpack_from("<I", record)[0] == 0, requested_sheet):
                sheets[name] = _scan_sheet(package.read_part(part), number_kinds)
                sheets[name].needs_recalculation = needs_recalculation
    return sheets


def _read_number_kinds(package: WorkbookPackage) -> dict[int, NumberKind]:
    """Map the index of each cell style to the kind of its number format."""
    if package.styles_part is None:
        return {}
    codes = dict(std_format_strings)
    kinds: list[NumberKind] = []
    for record_type, record in _iter_records(package.read_part(package.styles_part)):
        if record_type == _FMT:
            codes[unpack_from("<H", record)[0]] = _read_string(record, 2)[0]
        elif record_type == _BEGIN_CELL_XFS:
            kinds = []  # the earlier records are named styles, to which no cell refers directly
        elif record_type == _XF:
            kinds.append(classify_number_format(codes.get(unpack_from("<2xH", record)[0], "")))
    return dict(enumerate(kinds))


def _scan_sheet(content: bytes, number_kinds: dict[int, NumberKind]) -> SheetMetadata:
    sheet, row, column = SheetMetadata(), 0, -1
    for record_type, record in _iter_records(content):
        if record_type == _ROW_HDR:
            row, height, flags = unpack_from("<I4xHxB", record)
            column = -1
            if flags & _ROW_HIDDEN or (flags & _ROW_CUSTOM_HEIGHT and height == 0):
                sheet.hidden_rows.append(range(row, row + 1))
        elif record_type in _CELL_RECORDS or record_type in _SHORT_CELL_RECORDS:
            if record_type in _SHORT_CELL_RECORDS:
                record_type = _CELL_BLANK + _SHORT_CELL_RECORDS.index(record_type)
                column, payload = column + 1, record
            else:
                column, payload = unpack_from("<I", record)[0], record[4:]
            if record_type != _CELL_BLANK:
                sheet.add_value(row, column)
            if record_type in _FORMULA_RECORDS:
                sheet.cached_formulas.append(CellRange.from_cell(row, column))
            if record_type in (_CELL_RK, _CELL_REAL, _FMLA_NUM):
                sheet.add_number(row, column, *_read_number(record_type, payload, number_kinds))
        elif record_type == _COL_INFO:
            first_column, last_column, width, flags = unpack_from("<III4xB", record)
            if flags & _COLUMN_HIDDEN or width == 0:
                sheet.hidden_columns.append(range(first_column, last_column + 1))
        elif record_type == _MERGE_CELL:
            first_row, last_row, first_column, last_column = unpack_from("<4I", record)
            sheet.merged_ranges.append(CellRange(first_row, first_column, last_row, last_column))
    return sheet


def _read_number(record_type: int, payload: bytes, kinds: dict[int, NumberKind]) -> tuple[float, NumberKind]:
    """Return the value and the format's kind of a numeric cell. `payload` starts at the style index."""
    number = unpack_RK(payload[4:8]) if record_type == _CELL_RK else unpack_from("<d", payload, 4)[0]
    return number, kinds.get(unpack_from("<H", payload)[0], NumberKind.PLAIN)


def _iter_records(content: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield the type and the payload of each record."""
    offset = 0
    while offset < len(content):
        record_type, offset = _read_varint(content, offset)
        length, offset = _read_varint(content, offset)
        yield record_type, content[offset : offset + length]
        offset += length


def _read_varint(content: bytes, offset: int) -> tuple[int, int]:
    """Return an integer stored at seven bits per byte, and the offset after it."""
    if content[offset] < 0x80:
        return content[offset], offset + 1
    high_bits, end = _read_varint(content, offset + 1)
    return high_bits << 7 | content[offset] & 0x7F, end


def _read_string(record: bytes, offset: int) -> tuple[str, int]:
    """Return a length-prefixed UTF-16 string, and the offset after it."""
    end = offset + 4 + 2 * unpack_from("<I", record, offset)[0]
    return record[offset + 4 : end].decode("utf-16-le"), end
