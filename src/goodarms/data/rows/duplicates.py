"""Rows that repeat a result, as overlapping exports and joins produce them."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from goodarms.data.cells.columns import Column, describe_row, find_first_occurrences, group_rows
from goodarms.data.cells.headers import is_identifier
from goodarms.data.cells.names import check_labels_present
from goodarms.data.rows.annotations import describe_skipped_rows
from goodarms.data.rows.column_set import ColumnSet
from goodarms.data.text import truncate_text
from goodarms.exceptions import DataError
from goodarms.utils.arrays import Integers
from goodarms.utils.option_syntax import format_option

# With fewer distinct rows, equal numbers of copies can be a coincidence.
_MIN_DISTINCT_ROWS = 12


def drop_repeated_items(table: ColumnSet, notes: list[str]) -> ColumnSet:
    """Keep one row for each arm and item. Raise DataError if an item's rows hold different results."""
    for column in table.item:
        check_labels_present(column, "item", "Drop such rows")
    keys = [*table.arm, *table.block, *map(_strip_trailing_zeros, table.item)]
    first_of_item = find_first_occurrences(group_rows(keys))
    first_of_result = find_first_occurrences(group_rows([*keys, *map(_strip_trailing_zeros, table.results)]))
    if (is_conflict := first_of_item != first_of_result).any():
        index, item = int(is_conflict.argmax()), table.item[0]
        raise DataError(
            f"{item.describe_cell(index)}, as does {describe_row(table.rows[first_of_item[index]])} with another "
            f"result. To average an item's results, give {format_option('block', item.name)} instead of "
            f"{format_option('item')}. To keep only some, use {format_option('where')}"
        )
    if not (is_first := first_of_item == np.arange(len(table.rows))).all():
        notes.append(describe_skipped_rows("a repeated item", table.rows[~is_first].tolist()))
    return table.select_rows(is_first)


def has_shared_items(table: ColumnSet) -> bool:
    """Return whether several arms have the same item, given that no arm has one twice."""
    items = group_rows(list(map(_strip_trailing_zeros, table.item)))
    return not table.arm or bool(items.max(initial=-1) + 1 < len(table.rows))


def _strip_trailing_zeros(column: Column) -> Column:
    """Convert `7.0` to `7`, since pandas casts a column of integers to floats if one is missing."""
    return replace(column, cells=pc.replace_substring_regex(column.cells, r"^([+-]?\d+)\.0+$", r"\1"))


def check_repeated_rows(table: ColumnSet) -> None:
    """Reject rows that are exact copies of others, in a column that otherwise identifies a row."""
    for index, column in enumerate(table.context):
        if len(column.factorize_cells()[0]) in (0, 1, len(column.rows)):
            continue
        labeled = table.select_rows(column.is_filled)
        label = labeled.context[index]
        keys = group_rows([*labeled.arm, label])
        key_count = int(keys.max()) + 1
        if key_count == len(keys) or not _is_duplication_plausible(labeled, label, np.bincount(keys)):
            continue
        first_indexes = find_first_occurrences(keys)
        first_of_result = find_first_occurrences(group_rows([*labeled.arm, label, *labeled.results]))
        if (first_indexes == first_of_result).all():
            copy_index = int((first_indexes != np.arange(len(keys))).argmax())
            raise DataError(
                f"{describe_row(label.rows[copy_index])} repeats {describe_row(label.rows[first_indexes[copy_index]])}"
                f", with {truncate_text(label.cells[copy_index].as_py())!r} in column {label.name!r}; "
                f"{len(keys) - key_count:,} of {len(keys):,} rows are such copies. Add "
                f"{format_option('item', label.name)} to count each once or, if they are separate results, "
                + format_option("trust_rows", True)
            )


def _is_duplication_plausible(table: ColumnSet, label: Column, copy_counts: Integers) -> bool:
    """Distinguish copies from batches, whose label repeats too and whose results may happen to be equal.

    Under a heading such as `id`, most rows must be distinct, or the results must vary. Under any other, every row
    must have the same number of copies, although the results change often.
    """
    if is_identifier(label.name) and 2 * len(copy_counts) >= len(table.rows):
        return True
    if len(copy_counts) < _MIN_DISTINCT_ROWS or (np.ptp(copy_counts) and not is_identifier(label.name)):
        return False
    arms = table.index_arms()
    order = np.argsort(arms, kind="stable")
    is_change = (np.diff(group_rows(table.results)[order]) != 0) & (np.diff(arms[order]) == 0)
    return int(is_change.sum()) >= (1 if is_identifier(label.name) else _MIN_DISTINCT_ROWS)
