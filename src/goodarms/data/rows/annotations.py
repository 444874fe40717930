"""Rows that describe a table and hold no results: repeated headers, second headers and footnotes."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from goodarms.data.cells.columns import Column, describe_row
from goodarms.data.cells.values import is_possible_result, match_words
from goodarms.data.options import TableOptions
from goodarms.data.rows.column_set import ColumnSet
from goodarms.data.text import normalize_name, truncate_text
from goodarms.exceptions import DataError
from goodarms.utils.option_syntax import format_option

_FOOTNOTE_MARKER = re.compile(
    r"[*†‡©]+\s?\w|#\s|(sources?|notes?|quelle|hinweis|anmerkung|remarque|legend)\s?:"
    r"|(generated|exported|printed|copyright)\s",
    re.IGNORECASE,
)
_MIN_SENTENCE_WORDS = 4
_MAX_FOOTNOTE_ROWS, _MAX_HEADER_ROWS = 100, 2
# With fewer rows, a word that occurs once is unremarkable.
_MIN_ROWS_FOR_SECOND_HEADER = 10


def has_footnote_marker(text: str) -> bool:
    """Return whether `text` starts with a footnote marker."""
    return bool(_FOOTNOTE_MARKER.match(text))


def is_footnote(text: str, max_label_words: int = 0) -> bool:
    """Return whether `text` has a footnote marker, or is a sentence that is longer than the table's labels."""
    min_word_count = _MIN_SENTENCE_WORDS if text.endswith(".") else 2 * _MIN_SENTENCE_WORDS
    return has_footnote_marker(text) or len(text.split()) >= max(min_word_count, max_label_words + 2)


def describe_skipped_rows(kind: str, rows: Sequence[int], first_text: str = "") -> str:
    """Return a note such as "Skipped as a footnote: row 9 ('Source: audit') and 2 more."."""
    text = f" ({truncate_text(first_text)!r})" if first_text else ""
    others = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
    return f"Skipped as {kind}: {describe_row(rows[0])}{text}{others}."


def drop_repeated_headers(table: ColumnSet, options: TableOptions, notes: list[str]) -> ColumnSet:
    """Drop the rows that repeat the header, as in concatenated files."""
    columns = [column for column in (*table.arm, *table.block, *table.item, *table.results) if column.name]
    listed_words = {word.lower() for word in (*options.success, *options.failure)}
    names = [column.name.lower() for column in columns]
    if all(map(is_possible_result, names)) or (not table.arm and listed_words.intersection(names)):
        return table  # a heading such as `pass` or `10` may also be a result
    headings = [column.name.lower() for column in table.columns if column.name]
    headings += [f"\ufeff{heading}" for heading in headings]  # a concatenated file keeps its byte order mark
    indexes = np.arange(len(table.rows))
    for column in columns:
        cells = pc.utf8_lower(column.take_rows(indexes).cells)
        indexes = indexes[pc.is_in(cells, pa.array(headings)).to_numpy()]
        if not len(indexes):
            return table
    for column in (column.take_rows(indexes) for column in columns):
        if (is_reordered := ~match_words(column, [column.name, f"\ufeff{column.name}"])).any():
            raise DataError(
                f"{column.describe_first(is_reordered)}: that row is a header with the columns in "
                "another order. Give the parts as separate files"
            )
    notes.append(describe_skipped_rows("a repeated header", table.rows[indexes].tolist()))
    return table.select_rows(~np.isin(np.arange(len(table.rows)), indexes))


def drop_index_name_row(table: ColumnSet, notes: list[str]) -> ColumnSet:
    """Drop the row under a two-level pandas header that holds only the name of the index."""
    if len(table.arm) != 1 or table.arm[0].name or len(table.rows) < 2:
        return table
    if any(column.cells[0].as_py() for column in table.results) or not _is_unique(table.arm[0], 0):
        return table
    index_name = table.arm[0].cells[0].as_py()
    notes.append(describe_skipped_rows("the name of the index", [table.rows[0]], index_name))
    return table.select_rows(table.rows > table.rows[0])


def check_second_header(table: ColumnSet, options: TableOptions) -> None:
    """Reject a top row of question texts, which the options `success` and `failure` would count as a result.

    Among numbers, such a row fails to parse.
    """
    listed_words = [*options.success, *options.failure]
    if not listed_words or len(table.rows) < _MIN_ROWS_FOR_SECOND_HEADER:
        return
    column = table.results[0]
    for index, text in enumerate(column.cells[:_MAX_HEADER_ROWS].to_pylist()):
        cell = column.take_rows(np.array([index]))
        if is_possible_result(text) or match_words(cell, [*listed_words, *options.missing])[0]:
            return
        has_own_arm = any(
            _is_unique(arm, index) and len(arm.factorize_cells()[0]) < len(arm.rows) / 3 for arm in table.arm
        )
        if _is_unique(column, index) and (has_own_arm or text.endswith(("?", "}"))):
            raise DataError(
                f"{column.describe_cell(index)}, which looks like a second header. Drop that row with "
                f"{format_option('where', f'{column.name}!={text}')} or, if it is a result, add "
                + format_option("trust_rows", True)
            )


def drop_footnotes(table: ColumnSet, options: TableOptions, notes: list[str]) -> ColumnSet:
    """Drop the last rows if each has one filled cell, which is a footnote and not a declared arm."""
    tail_indexes = np.arange(max(len(table.rows) - _MAX_FOOTNOTE_ROWS, 0), len(table.rows))
    # A footnote starts in a column of labels or, with a column per arm, in the first of those.
    label_columns = [*table.arm, *table.block, *table.item, *table.context]
    label_columns += table.results[:1] * (not (label_columns or options.success or options.failure))
    distinct_columns = {column.name: column for column in table.columns}.values()
    filled_counts = sum(column.take_rows(tail_indexes).is_filled * 1 for column in distinct_columns)
    footnotes: dict[int, str] = {}
    for index, filled_count in zip(tail_indexes[::-1].tolist(), np.flip(filled_counts), strict=True):
        if not filled_count:
            continue
        column = next((column for column in label_columns if column.cells[index].as_py()), None)
        if filled_count > 1 or column is None:
            break
        text = column.cells[index].as_py()
        if normalize_name(text) in options.arms or not is_footnote(text, _count_label_words(column, table)):
            break
        if not _is_unique(column, index):
            break
        footnotes[index] = text
    if not footnotes:
        return table
    indexes = sorted(footnotes)
    note = describe_skipped_rows("a footnote", table.rows[indexes].tolist(), footnotes[indexes[0]])
    notes.append(note + f" If it is an arm, declare it with {format_option('arms')}." * bool(table.arm))
    return table.select_rows(np.arange(len(table.rows)) < indexes[0])


def _count_label_words(column: Column, table: ColumnSet) -> int:
    """Return the largest number of words among the first labels whose rows have a result."""
    results = table.results[-1]
    first_indexes = np.array([0]) if column is results else np.flatnonzero(results.is_filled)[:1000]
    labels = column.take_rows(first_indexes).cells.to_pylist()
    return max((len(label.split()) for label in labels), default=_MAX_FOOTNOTE_ROWS)


def _is_unique(column: Column, index: int) -> bool:
    return pc.sum(pc.equal(column.cells, column.cells[index])).as_py() == 1
