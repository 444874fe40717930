"""Find the delimiter and the header of delimited text."""

import csv
import io
import re
from _csv import Reader
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

lazy import clevercsv

from goodarms.data.cells.headers import MAX_ROWS_ABOVE_HEADER, Header, HeaderNotFoundError, find_header
from goodarms.data.cells.values import is_possible_result
from goodarms.data.text import normalize_name, truncate_text
from goodarms.exceptions import DataError, InvalidArgumentError
from goodarms.utils.option_syntax import format_option

# The tab is first, so that it is selected for a single column and decimal commas are not split.
_DELIMITERS = ["\t", ",", ";", "|"]
_SAMPLE_LINE_COUNT, _MAX_SAMPLE_LENGTH = 120, 20_000
_DECIMAL_COMMA_NUMBER = re.compile(r"[+-]?\d[\d.]*(,\d+)?\s?%?")
_SPACE_GROUPED_NUMBER = re.compile(r"[+-]?\d{1,3}( \d{3})+([.,]\d+)?")
# The number of rows that may precede a header with the requested names.
MAX_PREAMBLE_ROWS = 10_000


def create_reader(content: bytes, delimiter: str) -> Reader:
    """Return a reader of the rows of UTF-8 `content`."""
    # Disable the field size limit: it causes the parser's only error, which has no row number.
    csv.field_size_limit(max(csv.field_size_limit(), min(len(content), 2**31 - 1)))
    return csv.reader(_open_text(content), delimiter=delimiter, skipinitialspace=True)


def locate_header(
    content: bytes, requested_columns: Sequence[str], delimiter: str | None
) -> tuple[Header, str]:
    """Return the header and the delimiter. Raise HeaderNotFoundError if no row has `requested_columns`."""
    if delimiter:
        candidates = [_parse_delimiter(delimiter)]
    else:
        candidates = _DELIMITERS if requested_columns else [_sniff_delimiter(content)]
    fallback = [" "] if requested_columns and not delimiter else []
    for row_count in (MAX_ROWS_ABOVE_HEADER + 1, MAX_PREAMBLE_ROWS + 1):
        for delimiters in (candidates, fallback):
            matches = []
            for candidate in delimiters:
                with suppress(HeaderNotFoundError):
                    rows = islice(create_reader(content, candidate), row_count)
                    matches.append((find_header(rows, requested_columns, row_count), candidate))
            if matches:
                return min(matches, key=lambda match: (match[0].row, -len(match[0].names)))
    # No candidate matched, so this raises the HeaderNotFoundError that lists the available columns.
    delimiter = candidates[0] if delimiter else _sniff_delimiter(content)
    return find_header(create_reader(content, delimiter), requested_columns), delimiter


def _open_text(content: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")


def _parse_delimiter(option: str) -> str:
    delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(option, option)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n':
        raise InvalidArgumentError(
            f"{format_option('delimiter')} must be one ASCII character, 'tab' or 'space', got {option!r}"
        )
    return delimiter


def _sniff_delimiter(content: bytes) -> str:
    """Detect the delimiter from a sample of `content`, without column names."""
    sample = "".join(islice(_open_text(content), _SAMPLE_LINE_COUNT))[:_MAX_SAMPLE_LENGTH]
    first_line, *lines = [normalize_name(line) for line in sample.splitlines() if line.strip()] or [""]
    numeric_lines = [line for line in lines if re.search(r"[\d,]", line)]
    if "," not in first_line and numeric_lines and all(map(_DECIMAL_COMMA_NUMBER.fullmatch, numeric_lines)):
        return "\t"
    if not any(delimiter in first_line for delimiter in _DELIMITERS) and _has_space_separated_results(lines):
        if all(map(_SPACE_GROUPED_NUMBER.fullmatch, lines)):
            raise DataError(
                f"a line such as {truncate_text(lines[0])!r} could be several results, or one with grouped digits. "
                f"Use {format_option('delimiter', 'space')} for several columns, "
                f"or {format_option('delimiter', 'tab')} for one"
            )
        if len(first_line.split()) > 1 and all(len(line.split()) > 1 for line in lines[:3]):
            return " "
    dialect = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=_DELIMITERS)
    return (dialect and dialect.delimiter) or ","


def _has_space_separated_results(lines: list[str]) -> bool:
    return bool(lines) and all(
        not re.search(r"[\t;|]|, | %", line) and is_possible_result(line.split()[-1]) for line in lines
    )
