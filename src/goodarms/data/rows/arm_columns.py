"""With a column per arm: select the columns that are arms, and check that the first row is a header."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa

from goodarms.data.cells.columns import Column, concatenate_columns, describe_row
from goodarms.data.cells.headers import is_identifier
from goodarms.data.cells.values import is_possible_result, match_words, try_parse_column
from goodarms.data.options import TableOptions
from goodarms.data.rows.column_set import ColumnSet
from goodarms.data.text import format_names
from goodarms.exceptions import DataError
from goodarms.utils.option_syntax import format_option


def select_arm_columns(
    table: ColumnSet, options: TableOptions, file_label: str | None, notes: list[str]
) -> ColumnSet:
    """Move identifier columns to the context, and reject a table without a header.

    A single column of numbers without a header is read whole, as the arm `file_label`, unless that is None.
    """
    arms, identifiers = [], []
    for index, column in enumerate(table.results):
        is_unnamed = not column.name or column.name.startswith("Unnamed: ")
        if is_unnamed and not column.is_filled.any():
            continue
        is_index = is_unnamed and index == 0 and column.match_regex(r"^\d*$").all()
        has_identifier_heading = is_identifier(column.name) and column.name not in options.arms
        if (is_index or has_identifier_heading) and _has_distinct_labels(column):
            identifiers.append(column)
        elif not column.name:
            raise DataError(
                f"{describe_row(column.rows[column.is_filled.argmax()])} has a value in a column with no name. "
                f"Name the arms' columns with {format_option('columns')} or, if that column holds the arms, give "
                + format_option("arm", "")
            )
        else:
            arms.append(column)
    if not arms:
        raise DataError(
            f"no visible column with a name holds results; name the arms' columns with {format_option('columns')}"
        )
    if identifiers:
        names = format_names([column.name for column in identifiers])
        notes.append(
            f"Skipped as an identifier: column {names}. If it is an arm, declare it with {format_option('arms')}."
        )
    has_results_as_headings = all(_has_result_as_heading(column, options) for column in arms[:20])
    if has_results_as_headings and not _has_default_headings(arms):
        if file_label is None or len(table.columns) > 1 or arms[0].name[0].isalpha():
            raise DataError(
                f"the first row, {format_names([column.name for column in arms])}, looks like results and not like a "
                "header. Add a row of names above it or, if those are the names, give them with "
                + format_option("columns")
            )
        notes.append(
            f"There is no header, so the first row is a result, and the arm is named {file_label!r}."
        )
        first_cell = Column(file_label, pa.chunked_array([[arms[0].name]]), arms[0].rows[:1] - 1)
        arms = [concatenate_columns([first_cell, arms[0]])]
    if repeated := [name for name, count in Counter(column.name for column in arms).items() if count > 1]:
        raise DataError(f"more than one column is named {format_names(repeated)}")
    return replace(table, results=arms, context=table.context + identifiers)


def _has_distinct_labels(column: Column) -> bool:
    """Return whether the cells are integers or text, and mostly distinct."""
    labels = column.select_rows(column.is_filled)
    has_decimals = labels.match_regex(r"^[+-]?\d*[.,]\d*[1-9]").any()
    return not has_decimals and 3 * len(labels.factorize_cells()[0]) > len(labels.rows) > 0


def _has_default_headings(columns: list[Column]) -> bool:
    """Return whether the headings count up from 0 or 1, as pandas' default ones do."""
    names = [column.name for column in columns]
    return len(names) > 2 and any(names == [str(start + i) for i in range(len(names))] for start in (0, 1))


def _has_result_as_heading(column: Column, options: TableOptions) -> bool:
    """Return whether the heading occurs among the column's cells, or is a number of their magnitude."""
    if options.success or options.failure or column.name[0].isalpha():
        return bool(match_words(column, [column.name]).any())
    if not is_possible_result(column.name.lstrip("<>≤≥")) or not len(column.rows):
        return False
    first_row = column.take_rows(np.array([0]))
    heading = replace(first_row, cells=pa.chunked_array([[column.name]]), stored_numbers=None)
    if (parsed := try_parse_column(concatenate_columns([heading, column]), options)) is None:
        return False
    number, known = parsed.numbers[0], parsed.numbers[1:][~np.isnan(parsed.numbers[1:])]
    # An integer above cells with decimals is a label, such as a dose, unless it is within their range.
    margin = np.ptp(known) * (3 if number % 1 or not (known % 1).any() else 0.5) if len(known) else 0
    return bool(np.isnan(number) or (len(known) and known.min() - margin <= number <= known.max() + margin))
