"""The two layouts that list single results: a row per observation, and a column per arm."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from goodarms.data.cells.binarization import describe_successes, parse_results
from goodarms.data.cells.columns import Column
from goodarms.data.cells.names import assign_arms, check_names, index_arms, is_summary_label
from goodarms.data.cells.percentages import CellScale
from goodarms.data.cells.precision import compute_rounding_errors
from goodarms.data.cells.values import ParsedColumn, try_parse_column
from goodarms.data.checks.derived_columns import find_summary_columns, is_row_counter, is_sorted_identifier
from goodarms.data.checks.running_totals import check_running_values
from goodarms.data.checks.unlabeled_totals import check_total_values
from goodarms.data.checks.unusual_values import check_missing_codes, describe_outliers
from goodarms.data.entries import Batches, Results
from goodarms.data.options import TableOptions
from goodarms.data.rows.column_set import ColumnSet, mask_rows_to_last_entry
from goodarms.data.rows.lists import expand_lists
from goodarms.data.table import Extreme, Table
from goodarms.data.text import format_names
from goodarms.exceptions import DataError
from goodarms.utils.arrays import Floats
from goodarms.utils.option_syntax import format_option


def read_row_per_observation(
    arm_columns: Sequence[Column], value_column: Column, options: TableOptions
) -> tuple[Table, Batches]:
    """Group by arm the rows that each hold one result, or a list of results."""
    arms, arm_indexes, notes = assign_arms(arm_columns, options.arms)
    column, parent_indexes = expand_lists(value_column, options)
    parsed_columns = parse_results([column], options, notes)
    return _build_table(arms, arm_indexes[parent_indexes], [column], parsed_columns, notes, options)


def read_column_per_arm(table: ColumnSet, options: TableOptions) -> tuple[Table, Batches]:
    """Read each column as an arm. Unless `options` names the columns, drop or reject the derived ones."""
    trimmed = [column.select_rows(mask_rows_to_last_entry([column])) for column in table.results]
    notes = []
    if min(len(column.rows) for column in trimmed) < len(table.rows):
        notes.append("Empty cells at the foot of a column count as not measured. Write NA for a lost result.")
    columns = [expand_lists(column, options)[0] for column in trimmed]
    parsed_columns: list[ParsedColumn] = []
    if not options.columns:
        columns, parsed_columns = _drop_derived_columns(columns, options, notes)
    names = [column.name for column in columns]
    declared = names if options.columns else options.arms
    notes += check_names(
        names,
        declared,
        lambda index: f"a column is named {names[index]!r}",
        "name it too",
        drop_option="columns",
    )
    if options.binarizes_results or len(parsed_columns) < len(columns):
        try:
            parsed_columns = parse_results(columns, options, notes)
        except DataError as error:
            raise DataError(
                f"{error}. If not every column is an arm, use {format_option('columns')}, or "
                f"{format_option('arm')} and {format_option('value')}"
            ) from None
    arms, column_arms = index_arms(names, options.arms)
    arm_indexes = np.repeat(column_arms, [len(column.rows) for column in columns])
    return _build_table(arms, arm_indexes, columns, parsed_columns, notes, options)


def _drop_derived_columns(
    columns: list[Column], options: TableOptions, notes: list[str]
) -> tuple[list[Column], list[ParsedColumn]]:
    """Drop a column that its name and its numbers both show to be a summary. Reject one that only its numbers do.

    Return the remaining columns, and the parsed form, before any binarization, of those that are numeric.
    """
    parsed_columns = [try_parse_column(column, options) for column in columns]
    numbers = list(map(_get_numbers, columns, parsed_columns, strict=True))
    names = {column.name.casefold() for column in columns}
    is_labeled = np.array([is_summary_label(c.name, names) and c.name not in options.arms for c in columns])
    # Counting digits takes several passes, and an unlabeled summary is the first or the last column.
    errors = np.zeros(len(columns))
    for index in {*np.flatnonzero(is_labeled).tolist(), 0, len(columns) - 1}:
        filled, parsed = columns[index].select_rows(~np.isnan(numbers[index])), parsed_columns[index]
        errors[index] = compute_rounding_errors(filled, parsed).min(initial=0.5) if parsed else 0.5
    statistics = find_summary_columns(numbers, errors, is_labeled)
    for index, (column, statistic) in enumerate(zip(columns, statistics, strict=True)):
        known = numbers[index][~np.isnan(numbers[index])]
        is_counter = is_row_counter(column.name, known)
        is_counter = is_counter or (index == 0 and is_sorted_identifier(known, numbers[1:]))
        if (statistic or is_counter) and not is_labeled[index] and column.name not in options.arms:
            finding = f"is the {statistic} of other columns in each row" if statistic else "numbers the rows"
            raise DataError(
                f"column {column.name!r} {finding}. Name the arms' columns with {format_option('columns')}, this one "
                f"too if it is an arm. If it names a site, batch or item, give it as {format_option('block')} or "
                + format_option("item")
            )
    is_summary = is_labeled & np.array(list(map(bool, statistics)))
    if is_summary.any():
        skipped = format_names([column.name for column in compress(columns, is_summary)])
        notes.append(f"Skipped as a summary of other columns: {skipped}.")
    return list(compress(columns, ~is_summary)), list(filter(None, compress(parsed_columns, ~is_summary)))


def _get_numbers(column: Column, parsed: ParsedColumn | None) -> Floats:
    return np.full(len(column.rows), np.nan) if parsed is None else parsed.numbers


def _build_table(
    arms: tuple[str, ...],
    arm_indexes: NDArray[np.integer],
    columns: Sequence[Column],
    parsed_columns: Sequence[ParsedColumn],
    notes: list[str],
    options: TableOptions,
) -> tuple[Table, Batches]:
    numbers = np.concatenate([parsed.numbers for parsed in parsed_columns])
    is_missing = np.isnan(numbers)
    rows = columns[0].rows if len(columns) == 1 else np.concatenate([column.rows for column in columns])
    results = Results(arms, arm_indexes, rows, numbers).select_entries(~is_missing)
    by_arm = results.group_by_arm()
    if not options.binarizes_results:
        notes += _check_raw_results(results, by_arm, options)
    else:
        pairs = zip(columns, parsed_columns, strict=True)
        raw_numbers = np.concatenate([_recover_raw_numbers(*pair, options) for pair in pairs])
        raw_results = Results(arms, arm_indexes, rows, raw_numbers).select_entries(~np.isnan(raw_numbers))
        _check_raw_results(raw_results, raw_results.group_by_arm(), options)
    observations = by_arm.sort_values()
    has_words = any(parsed.has_words for parsed in parsed_columns)
    one_count, zero_count = np.count_nonzero(numbers == 1), np.count_nonzero(numbers == 0)
    has_only_bits = one_count + zero_count == len(results.values)
    scale = combine_scales(columns, parsed_columns, notes)
    table = Table(
        arms,
        by_arm.counts,
        by_arm.compute_sums(),
        np.bincount(arm_indexes[is_missing], minlength=len(arms)),
        observations,
        is_binary=bool(has_only_bits and (has_words or (one_count and zero_count))),
        extremes=() if options.binarizes_results else find_extremes(columns, parsed_columns),
        notes=tuple(notes),
        scale=CellScale() if options.binarizes_results or has_words else scale,
        success_description=describe_successes(options),
        implicit_failures=parsed_columns[0].implicit_failures,
    )
    return table, Batches(arms, arm_indexes, rows, numbers, np.broadcast_to(1.0, len(numbers)))


def _recover_raw_numbers(column: Column, binarized: ParsedColumn, options: TableOptions) -> Floats:
    """Return the numbers before binarization, with NaN for the cells that the options list explicitly."""
    if binarized.raw_numbers is not None:
        return binarized.raw_numbers
    are_all_listed = options.success and options.failure
    numbers = _get_numbers(column, None if are_all_listed else try_parse_column(column, options))
    return np.where(binarized.numbers == bool(options.success), np.nan, numbers)


def _check_raw_results(in_file_order: Results, by_arm: Results, options: TableOptions) -> list[str]:
    """Reject numbers that are not results, and return notes on outliers."""
    if options.trust_rows or not ((by_arm.values != 0) & (by_arm.values != 1)).any():
        return []
    check_missing_codes(in_file_order)
    check_running_values(by_arm)
    check_total_values(by_arm, in_file_order, options.arms)
    return describe_outliers(by_arm)


def find_extremes(columns: Sequence[Column], parsed_columns: Sequence[ParsedColumn]) -> tuple[Extreme, ...]:
    """Return the minimum and the maximum of each column."""
    return tuple(
        Extreme(float(parsed.numbers[index]), column.describe_cell(int(index)))
        for column, parsed in zip(columns, parsed_columns, strict=True)
        if not np.isnan(parsed.numbers).all()
        for index in (np.nanargmin(parsed.numbers), np.nanargmax(parsed.numbers))
    )


def combine_scales(
    columns: Sequence[Column], parsed_columns: Sequence[ParsedColumn], notes: list[str]
) -> CellScale:
    """Return the common scale of `columns`, and append a note on their unit. Raise DataError if the units differ."""
    column_by_unit = {
        "percentages" if parsed.scale.in_percent else parsed.unit: column.name
        for column, parsed in zip(columns, parsed_columns, strict=True)
        if parsed.scale.in_percent or parsed.scale.max_magnitude
    }
    if len(column_by_unit) > 1:
        (unit, name), (_, other_name) = sorted(column_by_unit.items(), reverse=True)[:2]
        raise DataError(
            f"column {name!r} holds {unit if unit == 'percentages' else f'values in {unit!r}'}, but {other_name!r} "
            "does not. Write them alike, or name only the columns that are"
        )
    if unit := next((parsed.unit for parsed in parsed_columns if parsed.unit), ""):
        notes.append(f"The results are in {unit!r}, and the options are taken to be too.")
    return CellScale(*map(max, zip(*(parsed.scale for parsed in parsed_columns), strict=True)))
