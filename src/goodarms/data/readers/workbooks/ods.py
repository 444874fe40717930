"""Scan .ods workbooks (OpenDocument 1.3, part 3, §9)."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from goodarms.data.readers.workbooks.metadata import (
    CellRange,
    EncryptedWorkbookError,
    SheetMetadata,
    check_extents,
    parse_iso_duration,
)

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_SHEET_TAG, _ROW_TAG, _COLUMN_TAG = f"{_TABLE}table", f"{_TABLE}table-row", f"{_TABLE}table-column"
_STYLE_TAG = f"{_STYLE}style"
_MANIFEST = "META-INF/manifest.xml"


class _Merge(NamedTuple):
    """Merged ranges of one size, with a top-left cell at each cell of `anchors`."""

    anchors: CellRange
    row_span: int
    column_span: int


def scan_ods(archive: ZipFile) -> dict[str, SheetMetadata]:
    """Scan every sheet, because calamine loads them all."""
    if ElementTree.fromstring(archive.read(_MANIFEST)).find(".//{*}encryption-data") is not None:
        raise EncryptedWorkbookError
    sheets, zero_size_styles = {}, set[str]()
    sheet, merges, rows, columns = SheetMetadata(), list[_Merge](), range(0), range(0)
    with archive.open("content.xml") as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag == _ROW_TAG:
                rows = _get_repeated_indices(element, "rows", rows.stop)
                if _is_hidden(element, zero_size_styles):
                    sheet.hidden_rows.append(rows)
                _scan_row(element, rows, sheet, merges)
                element.clear()
            elif element.tag == _COLUMN_TAG:
                columns = _get_repeated_indices(element, "columns", columns.stop)
                if _is_hidden(element, zero_size_styles):
                    sheet.hidden_columns.append(columns)
            elif element.tag == _STYLE_TAG and any(map(_has_zero_size, element)):
                zero_size_styles.add(element.attrib[f"{_STYLE}name"])
            elif element.tag == _SHEET_TAG:
                sheets[element.get(f"{_TABLE}name", "")] = sheet
                check_extents(sheets)  # bounds the expansion of repeated merges
                sheet.merged_ranges = list(_expand_merges(merges, sheet.extent))
                sheet, merges, rows, columns = SheetMetadata(), list[_Merge](), range(0), range(0)
    return sheets


def _scan_row(element: Element, rows: range, sheet: SheetMetadata, merges: list[_Merge]) -> None:
    columns = range(0)
    for cell in element:
        columns = _get_repeated_indices(cell, "columns", columns.stop)
        cells = CellRange(rows.start, columns.start, rows.stop - 1, columns.stop - 1)
        value_type, has_formula = cell.get(f"{_OFFICE}value-type"), f"{_TABLE}formula" in cell.attrib
        if value_type or has_formula or f"{_OFFICE}value" in cell.attrib:
            sheet.add_value(cells.last_row, cells.last_column)
            if copy_count := len(rows) * len(columns) - 1:
                texts = [cell.get(f"{_OFFICE}string-value", ""), cell.get(f"{_TABLE}formula", "")]
                sheet.repeated_text_length += copy_count * sum(map(len, [*cell.itertext(), *texts]))
        if has_formula:
            # LibreOffice stores the result "" as an empty paragraph with no value type.
            has_paragraph = cell.find(f"{_TEXT}p") is not None
            has_result = has_paragraph or any(key.endswith("value") for key in cell.attrib)
            (sheet.cached_formulas if has_result else sheet.uncached_formulas).append(cells)
        if value_type == "percentage":
            sheet.percentages.append(cells)
        elif value_type == "time":
            seconds = parse_iso_duration(cell.get(f"{_OFFICE}time-value", ""))
            if seconds is not None:
                sheet.durations.append((cells, seconds))
        row_span = int(cell.get(f"{_TABLE}number-rows-spanned", 1))
        column_span = int(cell.get(f"{_TABLE}number-columns-spanned", 1))
        if row_span > 1 or column_span > 1:
            merges.append(_Merge(cells, row_span, column_span))


def _expand_merges(merges: list[_Merge], extent: CellRange) -> Iterator[CellRange]:
    for anchors, row_span, column_span in merges:
        for row, column in anchors.iter_cells(len(extent.rows), len(extent.columns)):
            yield CellRange(row, column, row + row_span - 1, column + column_span - 1)


def _get_repeated_indices(element: Element, axis: str, start: int) -> range:
    """Return the indices of the rows or columns that `element` represents: ODS stores equal neighbors once."""
    return range(start, start + int(element.get(f"{_TABLE}number-{axis}-repeated", 1)))


def _is_hidden(element: Element, zero_size_styles: set[str]) -> bool:
    is_visible = element.get(f"{_TABLE}visibility", "visible") == "visible"
    return not is_visible or element.get(f"{_TABLE}style-name") in zero_size_styles


def _has_zero_size(properties: Element) -> bool:
    size = properties.get(f"{_STYLE}row-height") or properties.get(f"{_STYLE}column-width", "")
    is_automatic = properties.get(f"{_STYLE}use-optimal-row-height") == "true"
    return re.fullmatch(r"[0.]+[a-z]*", size) is not None and not is_automatic
