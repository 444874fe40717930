"""The columns of one table, grouped by the role that the options give them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields

import numpy as np

from goodarms.data.cells.columns import Column, concatenate_columns, group_rows
from goodarms.data.cells.headers import find_header
from goodarms.data.options import TableOptions
from goodarms.exceptions import DataError, InvalidArgumentError
from goodarms.utils.arrays import Flags, Integers
from goodarms.utils.option_syntax import format_option


@dataclass(frozen=True)
class ColumnSet:
    """Columns that have the same rows."""

    block: list[Column]
    item: list[Column]
    filters: list[Column]  # one for each `where` condition
    arm: list[Column]
    results: list[Column]  # in the order of `list_result_columns`, or one per arm
    context: list[Column]  # see `Header.context`

    @property
    def columns(self) -> list[Column]:
        return [column for role in fields(self) for column in getattr(self, role.name)]

    @property
    def rows(self) -> Integers:
        return self.results[0].rows

    def select_rows(self, mask: Flags) -> ColumnSet:
        return self if mask.all() else self.map_columns(lambda column: column.select_rows(mask))

    def map_columns(self, transform: Callable[[Column], Column]) -> ColumnSet:
        return ColumnSet(*(list(map(transform, getattr(self, role.name))) for role in fields(self)))

    def index_arms(self) -> Integers:
        """Return each row's arm index, in order of appearance. Without arm columns, it is 0."""
        return group_rows(self.arm) if self.arm else np.zeros(len(self.rows), np.int64)


def list_result_columns(options: TableOptions) -> list[str]:
    """Return the names of the columns that hold results, counts or summaries. The totals come last."""
    single = [name for name in (options.value, options.rate, options.mean, options.sd) if name is not None]
    return [*single, *options.successes, *options.total, *options.columns]


def list_requested_columns(options: TableOptions) -> list[str]:
    """Return the names of the columns to read, in the order of `ColumnSet`, or no names if all are needed."""
    results = list_result_columns(options)
    return results and [name for names in options.label_columns for name in names] + results


def assign_roles(columns: list[Column], options: TableOptions) -> ColumnSet:
    """Group the columns that a reader returned for `list_requested_columns(options)`."""
    labels = options.label_columns
    if results := list_result_columns(options):
        remaining = iter(columns)
        block, item, filters, arm, values = ([next(remaining) for _ in names] for names in (*labels, results))
        table = ColumnSet(block, item, filters, arm, values, context=list(remaining))
    else:
        headings = [[column.name for column in columns]]
        indexes = [find_header(headings, names).requested if names else [] for names in labels]
        block, item, filters, _ = ([columns[index] for index in group] for group in indexes)
        label_indexes = {index for group in indexes for index in group}
        values = [column for index, column in enumerate(columns) if index not in label_indexes]
        if not values:
            raise DataError(
                f"no column is left for the results; name them with {format_option('columns')} or "
                + format_option("value")
            )
        return ColumnSet(block, item, filters, [], values, [])
    # A count of successes may be one of several columns that add up to the total.
    successes, totals = table.results[: len(options.successes)], table.results[len(options.successes) :]
    is_partial = not {column.name for column in totals} <= {column.name for column in successes}
    for group in (successes, totals) if is_partial else (table.results,):
        _check_distinct([*table.block, *table.arm, *group])
    _check_distinct([*table.item, *table.arm])
    return table


def concatenate_tables(tables: Sequence[ColumnSet]) -> ColumnSet:
    """Concatenate the tables of several files. A context column is kept if every file has it."""
    if len(tables) == 1:
        return tables[0]
    role_names = [role.name for role in fields(ColumnSet) if role.name != "context"]
    roles = (zip(*(getattr(table, name) for table in tables), strict=True) for name in role_names)
    block, item, filters, arm, results = (list(map(concatenate_columns, role)) for role in roles)
    by_name = [{column.name: column for column in table.context} for table in tables]
    shared = [name for name in by_name[0] if all(name in columns for columns in by_name)]
    context = [concatenate_columns([columns[name] for columns in by_name]) for name in shared]
    return ColumnSet(block, item, filters, arm, results, context)


def mask_rows_to_last_entry(columns: Sequence[Column]) -> Flags:
    """Return the mask of rows up to the last one in which some column is filled or null."""
    has_entry = np.logical_or.reduce([column.has_entry for column in columns])
    return np.logical_or.accumulate(has_entry[::-1])[::-1]


def _check_distinct(columns: Sequence[Column]) -> None:
    for name, count in Counter(column.name for column in columns).items():
        if count > 1:
            raise InvalidArgumentError(f"column {name!r} is requested twice")
