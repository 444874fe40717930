"""Parse cells as numbers: yes/no words, missing values, percentages, units, and both decimal marks."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from goodarms.data.cells.columns import Column
from goodarms.data.cells.percentages import CellScale, convert_percent_to_fraction, format_decimal_remedy
from goodarms.data.options import TableOptions
from goodarms.data.text import normalize_name, split_camel_case
from goodarms.exceptions import DataError
from goodarms.utils.arrays import Flags, Floats
from goodarms.utils.option_syntax import Placeholder, format_option

# These include the words that German and French spreadsheets write.
TRUE_WORDS = ("yes", "y", "true", "t", "pass", "passed", "success", "ja", "wahr", "oui", "vrai")
FALSE_WORDS = ("no", "n", "false", "f", "fail", "failed", "failure", "nein", "falsch", "non", "faux")
SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!")
# A dash is not among them: accountants write it for zero.
MISSING_WORDS = ("", "na", "n/a", "nan", "<na>", "null", "none", "missing", "pending", *SPREADSHEET_ERRORS)
_KNOWN_WORDS = (*TRUE_WORDS, *FALSE_WORDS, *MISSING_WORDS)
_KNOWN_WORD_ARRAY = pa.array(_KNOWN_WORDS)
# The last element is for the index -1, which stands for any other cell.
_WORD_VALUES = np.repeat([1.0, 0.0, np.nan], [len(TRUE_WORDS), len(FALSE_WORDS), len(MISSING_WORDS) + 1])

# Keeps every sum finite.
_MAX_MAGNITUDE = 1e100
_GROUP_SEPARATORS = {".": "[, '’\xa0\u202f]", ",": "[. '’\xa0\u202f]"}
_GROUPABLE_NUMBER = r"^[+-]?([1-9]\d{0,2}[.,]\d{3}|\d+)$"
_PERCENT_SIGN = "[ \xa0\u202f]?%$"
_PERCENT_HEADING = re.compile(
    r"[%％‰]|(^|[\W_])(per ?cent(age)?s?|pct|perc|prozent|pour ?cent(age)?|porcentaje)($|[\W_])",
    re.IGNORECASE,
)
# A currency sign before a number, or a unit after it. An attached k, M or B is a multiplier, not a unit.
_QUANTITY = re.compile(
    r"[-+−]?(?P<prefix>[$€£¥₹])\s?[-+−]?[\d.,'’\s]+"
    r"|[-+−]?[\d.,'’\s]*\d(?![kKMB]$)\s?(?P<suffix>(?:[^\W\d_]|[°$€£¥₹‰])[^\s%]{0,11})"
)


class ParsedColumn(NamedTuple):
    """A column's cells as numbers, and their notation."""

    numbers: Floats  # NaN where missing
    has_words: bool
    scale: CellScale = CellScale()
    unit: str = ""
    decimal_mark: str = "."
    raw_numbers: Floats | None = None  # the numbers before a limit binarized them
    implicit_failures: tuple[str, ...] = ()  # the words that count as 0 because `success` does not list them


class _ParsedText(NamedTuple):
    numbers: Floats
    decimal_mark: str = "."
    unit: str = ""
    groupable_cell: str = ""


def is_possible_result(cell: str) -> bool:
    """Return whether `cell` resembles a number, a yes/no word or a missing value."""
    text = cell.strip(' \t"').lower()
    return text in _KNOWN_WORDS or bool(re.fullmatch(r"[-+−\d.,'’\se%]+", text))


def has_percent_heading(column: Column) -> bool:
    """Return whether the heading of `column` has a per cent sign or word."""
    return bool(_PERCENT_HEADING.search(split_camel_case(column.name)))


def format_missing_remedy(subject: str = "it") -> str:
    """Return the remedy for a cell that may be a missing-value code."""
    return f"If {subject} marks a missing result, name it with {format_option('missing')}"


def match_words(column: Column, words: Iterable[str]) -> Flags:
    """Return the mask of cells that equal one of `words`, ignoring letter case and a number's trailing zeros."""
    patterns = []
    for word in map(normalize_name, words):
        if number := re.fullmatch(r"([+-]?\d+)(?:[.,](\d*?)0*)?", word):
            decimals = f"[.,]{number[2]}0*" if number[2] else "([.,]0*)?"
            patterns.append(re.escape(number[1]) + decimals)
        else:
            patterns.append(re.escape(word))
    distinct, codes = column.factorize_cells()
    normalized = pc.replace_substring(pc.utf8_normalize(distinct, "NFC"), "\xa0", " ")
    matches = pc.match_substring_regex(normalized, f"^({'|'.join(patterns)})$", ignore_case=True)
    return matches.to_numpy(zero_copy_only=False)[codes]


def parse_column(column: Column, options: TableOptions, are_counts: bool = False) -> ParsedColumn:
    """Return each cell's number, or raise a DataError that names the first invalid or ambiguous cell.

    If `are_counts`, 1,100 can only be eleven hundred.
    """
    word_indexes = pc.index_in(pc.ascii_lower(column.cells), _KNOWN_WORD_ARRAY).fill_null(-1).to_numpy()
    if options.missing:
        word_indexes = np.where(match_words(column, options.missing), _KNOWN_WORDS.index(""), word_indexes)
    numbers = _WORD_VALUES[word_indexes]
    is_word, is_number = ~np.isnan(numbers), word_indexes < 0
    has_sign = is_number & pc.ends_with(column.cells, "%").to_numpy()
    is_percent = is_number if options.scale == "percent" and not are_counts else has_sign
    is_text = is_number
    if column.stored_numbers is not None:
        is_text = is_number & np.isnan(column.stored_numbers)
        numbers = np.where(is_number, column.stored_numbers, numbers)
    text = _ParsedText(np.empty(0))
    if is_text.any():
        text = _parse_text(column.select_rows(is_text), options.decimal, are_counts, has_sign.any())
        numbers[is_text] = text.numbers
    if text.unit:
        _reject_other_units(column, is_number & ~is_text, text.unit)
    # A workbook stores a cell that shows a per cent sign as the fraction.
    if (is_unscaled := is_percent & (is_text | ~has_sign)).any():
        distinct, indexes = np.unique(numbers[is_unscaled], return_inverse=True)
        numbers[is_unscaled] = np.array(list(map(convert_percent_to_fraction, distinct.tolist())))[indexes]
    numbers += 0.0  # no negative zero
    _check_consistency(column, numbers, is_number, is_word, is_percent)
    max_magnitude = float(np.nanmax(np.abs(numbers), initial=0))
    percent_conflict = "" if options.scale else _describe_percent_conflict(column, text.unit)
    scale = CellScale(bool(is_percent.any()), max_magnitude, percent_conflict, text.groupable_cell)
    return ParsedColumn(numbers, bool(is_word.any()), scale, text.unit, text.decimal_mark)


def try_parse_column(column: Column, options: TableOptions, are_counts: bool = False) -> ParsedColumn | None:
    """Return the result of `parse_column`, or None if a cell is invalid. The layout reports that cell later."""
    try:
        return parse_column(column, options, are_counts)
    except DataError, pa.ArrowInvalid:
        return None


def convert_to_decimal_points(column: Column, options: TableOptions) -> Column:
    """Rewrite a column of plain numbers with decimal commas, so that it can be concatenated with other files'."""
    parsed = try_parse_column(column, replace(options, scale=None)) if column.stored_numbers is None else None
    if parsed is None or parsed.decimal_mark == "." or parsed.unit or parsed.scale.in_percent:
        return column
    cells = pc.if_else(np.isnan(parsed.numbers), column.cells, _normalize_separators(column.cells, ","))
    return replace(column, cells=cells, stored_numbers=parsed.numbers, point_may_group_digits=False)


def _describe_percent_conflict(column: Column, unit: str) -> str:
    if unit:
        return f"the cells are in {unit!r}"
    return f"the cells under the heading {column.name!r} have no per cent sign" * has_percent_heading(column)


def _check_consistency(
    column: Column, numbers: Floats, is_number: Flags, is_word: Flags, is_percent: Flags
) -> None:
    is_out_of_range = is_number & ~(np.abs(numbers) <= _MAX_MAGNITUDE)
    column.reject_cells(
        is_out_of_range, f"which is not a number within ±{_MAX_MAGNITUDE:g}. {format_missing_remedy()}"
    )
    if is_word.any() and (is_nonbinary := is_number & (numbers != 0) & (numbers != 1)).any():
        raise DataError(
            f"{column.describe_first(is_word)}, but {column.describe_first(is_nonbinary)}; "
            f"use yes/no words or numbers, not both. {format_missing_remedy('one')}"
        )
    if is_percent.any() and (is_plain := is_number & ~is_percent & (numbers != 0)).any():
        raise DataError(
            f"{column.describe_first(is_percent)}, but {column.describe_first(is_plain)}; write every result as a "
            f"percentage, or none. If all are percentages, add {format_option('scale', 'percent')}"
        )


def _parse_text(column: Column, decimal: str | None, are_counts: bool, has_percent: bool) -> _ParsedText:
    """Parse cells that all hold numbers as text, with one notation for the whole column."""
    stripped, unit = column, ""
    if has_percent:
        stripped = replace(column, cells=pc.replace_substring_regex(column.cells, _PERCENT_SIGN, ""))
    elif unit := _find_unit(column):
        stripped = _strip_unit(column, unit)
    # Testing the first cells alone rules out most columns.
    parts = replace(stripped, cells=stripped.cells[:100]), stripped
    is_groupable = decimal is None and all(part.match_regex(_GROUPABLE_NUMBER).all() for part in parts)
    if is_groupable and (has_mark := stripped.match_regex("[.,]")).any():
        return _parse_groupable(stripped, has_mark, are_counts)._replace(unit=unit)
    if decimal == "." or (decimal is None and not column.point_may_group_digits):
        try:
            return _ParsedText(stripped.cells.cast(pa.float64()).to_numpy(), unit=unit)
        except pa.ArrowInvalid:
            pass  # commas, grouped digits or words: the patterns below distinguish them
    stripped = replace(stripped, cells=pc.replace_substring(stripped.cells, "\N{MINUS SIGN}", "-"))
    matches = {mark: stripped.match_regex(_build_number_pattern(mark)) for mark in decimal or ".,"}
    mark = max(matches, key=lambda mark: matches[mark].sum())
    if not matches[mark].all():
        index = int(matches[mark].argmin())
        raise DataError(
            f"{column.describe_cell(index)}, which is not yes/no or a number like 1234{mark}5. "
            + _suggest_remedy(column.cells[index].as_py())
        )
    return _ParsedText(_normalize_separators(stripped.cells, mark).cast(pa.float64()).to_numpy(), mark, unit)


def _normalize_separators(cells: pa.ChunkedArray, decimal_mark: str) -> pa.ChunkedArray:
    """Remove the digit group separators, and replace `decimal_mark` by a point."""
    ungrouped = pc.replace_substring_regex(cells, _GROUP_SEPARATORS[decimal_mark], "")
    return pc.replace_substring(ungrouped, decimal_mark, ".")


def _parse_groupable(column: Column, has_mark: Flags, are_counts: bool) -> _ParsedText:
    """Parse cells such as 1.234 or 1,234, whose mark may be a decimal mark or a group separator."""
    example = column.describe_first(has_mark)
    if are_counts and not column.match_regex(r"^[+-]?\d+([.,]000)?$").all():
        return _ParsedText(pc.replace_substring_regex(column.cells, "[.,]", "").cast(pa.float64()).to_numpy())
    if not (are_counts or column.point_may_group_digits or column.match_regex(",").any()):
        numbers = column.cells.cast(pa.float64()).to_numpy()
        # 1.204 beside 987 is a grouped number, whereas 1.204 beside 2 is not.
        if np.abs(numbers[~has_mark]).max(initial=0) <= 30 * np.median(np.abs(numbers[has_mark])):
            return _ParsedText(numbers, groupable_cell=example)
    remedy = format_decimal_remedy()
    raise DataError(f"{example}, where the mark could stand before decimals or thousands; {remedy}")


def _find_unit(column: Column) -> str:
    """Return the unit in the first cell other than "0", or "" if that cell has none."""
    first_text = next((text for cell in column.cells[:100] if (text := cell.as_py()) != "0"), "")
    quantity = None if is_possible_result(first_text) else _QUANTITY.fullmatch(first_text)
    return quantity["prefix"] or quantity["suffix"] if quantity else ""


def _strip_unit(column: Column, unit: str) -> Column:
    space, escaped = "[ \xa0\u202f]?", re.escape(unit)
    pattern = rf"^([-+−]?){escaped}{space}|(\d){space}{escaped}$"
    _reject_other_units(column, ~column.match_regex(f"{pattern}|^0$") & column.match_regex(r"\d"), unit)
    return replace(column, cells=pc.replace_substring_regex(column.cells, pattern, r"\1\2"))


def _reject_other_units(column: Column, lacks_unit: Flags, unit: str) -> None:
    remedy = f"One unit must be used throughout. {format_missing_remedy('that cell')}"
    column.reject_cells(lacks_unit, f"but other cells are in {unit!r}. {remedy}")


def _suggest_remedy(cell: str) -> str:
    if cell.startswith(tuple("<>≤≥")):
        over, under = (format_option(name, Placeholder("X")) for name in ("over", "under"))
        return f"With {over} or {under}, a result may be given as such a limit"
    remedy = f"{format_missing_remedy()}; if the row is no result, drop it with {format_option('where')}"
    if cell[0].isalpha():
        success, failure = map(format_option, ("success", "failure"))
        remedy += f". If the results are words, say which count with {success} or {failure}"
    return remedy


def _build_number_pattern(decimal_mark: str) -> str:
    integer_part = rf"(\d+|[1-9]\d{{0,2}}({_GROUP_SEPARATORS[decimal_mark]}\d{{3}})+)"
    return rf"^[+-]?({integer_part}([{decimal_mark}]\d*)?|[{decimal_mark}]\d+)([eE][+-]?\d+)?$"
