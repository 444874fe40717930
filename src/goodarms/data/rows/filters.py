"""Select rows by the `where` conditions, and drop empty ones."""

from collections import defaultdict

import numpy as np

from goodarms.data.cells.values import match_words
from goodarms.data.options import TableOptions
from goodarms.data.rows.column_set import ColumnSet, mask_rows_to_last_entry
from goodarms.data.text import format_names
from goodarms.exceptions import DataError
from goodarms.utils.arrays import Flags
from goodarms.utils.option_syntax import format_option


def apply_conditions(
    table: ColumnSet, options: TableOptions, notes: list[str], must_match: bool
) -> ColumnSet:
    """Keep the rows that meet every condition. Several `COL=VALUE` on one column are alternatives.

    If `must_match`, a `COL=VALUE` that no row meets raises DataError, since it is probably misspelled.
    """
    if not options.where:
        return table
    is_kept = np.ones(len(table.rows), bool)
    alternatives: dict[str, list[Flags]] = defaultdict(list)
    for condition, column in zip(options.conditions, table.filters, strict=True):
        matches = match_words(column, [condition.value])
        if condition.is_negated:
            is_kept &= ~matches
        elif must_match and len(matches) and not matches.any():
            present = format_names(column.factorize_cells()[0][:100].to_pylist())
            raise DataError(
                f"no row has {condition.value!r} in column {column.name!r}, which holds {present}"
            )
        else:
            alternatives[column.name].append(matches)
    for matches_by_value in alternatives.values():
        is_kept &= np.logical_or.reduce(matches_by_value)
    notes.append(f"{format_option('where')} keeps {is_kept.sum():,} of {len(is_kept):,} rows.")
    return table.select_rows(is_kept)


def drop_empty_rows(table: ColumnSet) -> ColumnSet:
    """Drop the empty rows that cannot be missing results.

    Where rows name their arm, block or item, an empty row belongs to none. Otherwise only trailing ones are dropped.
    """
    if labels := [*table.arm, *table.block, *table.item]:
        is_filled = np.logical_or.reduce([column.is_filled for column in (*labels, *table.results)])
        return table.select_rows(is_filled)
    return table.select_rows(mask_rows_to_last_entry(table.columns))
