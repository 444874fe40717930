"""Scan .xlsx and .xlsm workbooks (ECMA-376, part 1, §18), Transitional or Strict."""

from functools import cache
from typing import IO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

lazy from xlrd.formatting import std_format_strings

from goodarms.data.readers.workbooks.metadata import (
    CellRange,
    NumberKind,
    SheetMetadata,
    classify_number_format,
    is_candidate_sheet,
    parse_iso_duration,
)
from goodarms.data.readers.workbooks.opc import WorkbookPackage

_TRUE_VALUES = ("1", "true")


def scan_xlsx(package: WorkbookPackage, requested_sheet: str | None) -> dict[str, SheetMetadata]:
    """Scan `requested_sheet`, or every visible worksheet if it is None."""
    workbook = ElementTree.fromstring(package.read_part(package.workbook_part))
    settings = workbook.iterfind("{*}calcPr")
    needs_recalculation = any(entry.get("fullCalcOnLoad") in _TRUE_VALUES for entry in settings)
    number_kinds = _read_number_kinds(package)
    sheets = {}
    for entry in workbook.iterfind("{*}sheets/{*}sheet"):
        attributes = {_strip_namespace(key): value for key, value in entry.items()}
        name, part = attributes["name"], package.worksheet_parts.get(attributes["id"])
        is_visible = attributes.get("state", "visible") == "visible"
        if part and is_candidate_sheet(name, is_visible, requested_sheet):
            with package.open_part(part) as stream:
                sheets[name] = _scan_sheet(stream, number_kinds)
            sheets[name].needs_recalculation = needs_recalculation
    return sheets


def _read_number_kinds(package: WorkbookPackage) -> dict[str, NumberKind]:
    """Map the index of each cell style, as in the attribute `s`, to the kind of its number format."""
    if package.styles_part is None:
        return {}
    styles = ElementTree.fromstring(package.read_part(package.styles_part))
    codes = std_format_strings | {
        int(entry.attrib["numFmtId"]): entry.get("formatCode", "")
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(index): classify_number_format(codes.get(int(style.get("numFmtId") or 0), ""))
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


def _scan_sheet(stream: IO[bytes], number_kinds: dict[str, NumberKind]) -> SheetMetadata:
    sheet, row = SheetMetadata(), -1
    for _, element in ElementTree.iterparse(stream):
        match _strip_namespace(element.tag):
            # The anchor of a form control also has `row` and `col` elements, with an index as their text.
            case "row" if not (element.text or "").isdigit():
                row = int(element.get("r", row + 2)) - 1
                if _is_hidden(element, "ht"):
                    sheet.hidden_rows.append(range(row, row + 1))
                _scan_row(element, row, number_kinds, sheet)
                element.clear()
            case "col" if _is_hidden(element, "width"):
                sheet.hidden_columns.append(range(int(element.attrib["min"]) - 1, int(element.attrib["max"])))
            case "mergeCell":
                sheet.merged_ranges.append(_parse_range(element.attrib["ref"]))
    return sheet


def _scan_row(element: Element, row: int, number_kinds: dict[str, NumberKind], sheet: SheetMetadata) -> None:
    namespace = element.tag.removesuffix("row")
    value_tag, formula_tag = f"{namespace}v", f"{namespace}f"
    column = -1
    for cell in element.findall(f"{namespace}c"):
        # A cell without a reference follows the previous one.
        row, column = _parse_reference(reference) if (reference := cell.get("r")) else (row, column + 1)
        if len(cell) == 0:
            continue
        sheet.add_value(row, column)
        value, cell_type = cell.findtext(value_tag), cell.get("t", "n")
        if (formula := cell.find(formula_tag)) is not None:
            is_cached = value or cell_type == "inlineStr" or (cell_type == "str" and value is not None)
            is_array = formula.get("t") == "array" and "ref" in formula.attrib
            cells = _parse_range(formula.attrib["ref"]) if is_array else CellRange.from_cell(row, column)
            (sheet.cached_formulas if is_cached else sheet.uncached_formulas).append(cells)
        kind = number_kinds.get(cell.get("s") or "0", NumberKind.PLAIN)
        if value and kind is not NumberKind.PLAIN:
            if cell_type == "n":
                sheet.add_number(row, column, float(value), kind)
            elif cell_type == "d" and (seconds := parse_iso_duration(value)) is not None:
                sheet.durations.append((CellRange.from_cell(row, column), seconds))


def _is_hidden(element: Element, size_attribute: str) -> bool:
    return element.get("hidden") in _TRUE_VALUES or float(element.get(size_attribute) or 1) == 0


def _parse_range(reference: str) -> CellRange:
    first, _, last = reference.partition(":")
    return CellRange(*_parse_reference(first), *_parse_reference(last or first))


def _parse_reference(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]) - 1, _parse_column(letters)


@cache
def _parse_column(letters: str) -> int:
    number = 0
    for letter in letters.replace("$", "").upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


@cache
def _strip_namespace(name: str) -> str:
    return name.rpartition("}")[2]
