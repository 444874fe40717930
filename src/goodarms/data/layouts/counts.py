"""The layout with a row of counts, or a rate and a count, per arm or per batch of an arm."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from goodarms.data.cells.columns import Column, describe_row
from goodarms.data.cells.names import assign_arms
from goodarms.data.cells.precision import compute_rounding_errors
from goodarms.data.cells.values import ParsedColumn, format_missing_remedy, has_percent_heading, parse_column
from goodarms.data.checks.batches import describe_rate_overdispersion
from goodarms.data.checks.running_totals import check_running_counts
from goodarms.data.checks.unlabeled_totals import check_total_counts
from goodarms.data.entries import Batches
from goodarms.data.options import TableOptions
from goodarms.data.table import RoundingBounds, Table
from goodarms.data.text import format_names
from goodarms.exceptions import DataError
from goodarms.utils.arrays import Floats
from goodarms.utils.option_syntax import format_option

# Sums of counts stay exact in a float.
_MAX_RESULT_COUNT = 10**15
# A rate may have passed through float32.
_MIN_RELATIVE_ERROR = 1e-7
# The rounding error of a rate written as 0 or 1, if no other rate has decimals.
_INTEGER_RATE_ERROR = 0.005


def read_counts(
    arm_columns: Sequence[Column],
    successes: Sequence[Column],
    totals: Sequence[Column],
    options: TableOptions,
) -> tuple[Table, Batches]:
    """Sum each arm's successes and trials. Trials whose successes are not given count as missing.

    With the option `rate`, the one column of `successes` holds rates.
    """
    arms, arm_indexes, notes = assign_arms(arm_columns, options.arms)
    sizes = parse_sizes(successes, totals, options)
    batches = Batches(arms, arm_indexes, arm_columns[0].rows, sizes, sizes)
    if options.rate is None:
        batches = replace(batches, sums=_parse_successes(successes, totals, sizes, options))
    else:
        batches = _convert_rates(batches, successes[0], options, notes)
    is_missing = np.isnan(batches.sums)
    known = batches.select_entries(~is_missing & (sizes > 0))
    if not options.trust_rows:
        check_running_counts(known, " ".join(column.name for column in (*successes, *totals)))
        notes += check_total_counts(known, options.arms)
    overdispersion = None if options.block else describe_rate_overdispersion(known)
    table = Table(
        arms,
        counts=known.sum_by_arm(known.sizes).astype(np.int64),
        sums=known.sum_by_arm(known.sums),
        missing=batches.sum_by_arm(sizes * is_missing).astype(np.int64),
        observations=None,
        is_binary=True,
        notes=(*notes, *describe_batches(batches, overdispersion, options)),
        uneven_batches=overdispersion,
        rounding=sum_rounding_bounds(known),
    )
    return table, batches


def describe_batches(batches: Batches, overdispersion: str | None, options: TableOptions) -> list[str]:
    """Return notes on arms whose rows were summed, and on arms whose rows hold only a name."""
    notes = []
    if batches.counts.max(initial=0) > 1 and not options.block:
        notes.append(
            "Rows of the same arm were added up, as separate batches. They must not be running totals."
        )
    if overdispersion:
        notes.append(
            f"A replay pools each arm's rows, so it may show too few measurements: {overdispersion}."
        )
    is_empty = batches.sum_by_arm(batches.sizes)[batches.arm_indexes] == 0
    empty_indexes = np.flatnonzero(is_empty).tolist()
    if indexes := [index for index in empty_indexes if batches.get_arm(index) not in options.arms]:
        names = format_names(list(dict.fromkeys(map(batches.get_arm, indexes))))
        first_row = describe_row(batches.rows[indexes[0]])
        notes.append(f"These count as arms with no results yet, from {first_row}: {names}.")
    return notes


def sum_rounding_bounds(batches: Batches) -> RoundingBounds | None:
    """Return the bounds on each arm's sum, or None if `batches` is exact."""
    if batches.min_sums is None or batches.max_sums is None:
        return None
    return RoundingBounds(batches.sum_by_arm(batches.min_sums), batches.sum_by_arm(batches.max_sums))


def parse_sizes(results: Sequence[Column], totals: Sequence[Column], options: TableOptions) -> Floats:
    """Return each row's number of results. A row with a filled cell in `results` or `totals` needs every total."""
    counts_by_column = [_parse_counts(column, options) for column in totals]
    # A row with only a name declares an arm that has no data yet.
    has_data = np.logical_or.reduce([column.is_filled for column in (*results, *totals)])
    remedy = (
        f"Fill in the number of trials or, if there were none, drop the row with {format_option('where')}"
    )
    for column, counts in zip(totals, counts_by_column, strict=True):
        column.reject_cells(np.isnan(counts) & has_data, f"so that row has no total. {remedy}")
    sizes = np.nan_to_num(np.sum(counts_by_column, axis=0))
    if sizes.sum() > _MAX_RESULT_COUNT:
        raise DataError(f"it counts {sizes.sum():.3g} results, and the limit is {_MAX_RESULT_COUNT:.0e}")
    return sizes


def _parse_successes(
    successes: Sequence[Column], totals: Sequence[Column], sizes: Floats, options: TableOptions
) -> Floats:
    """Return each row's number of successes, or NaN where it is missing."""
    for column in () if options.scale == "plain" else filter(has_percent_heading, successes):
        raise DataError(
            f"column {column.name!r} is named like a percentage. Give it as {format_option('rate')} or, if it holds "
            f"counts, add {format_option('scale', 'plain')}"
        )
    success_counts = np.sum([_parse_counts(column, options) for column in successes], axis=0)
    if (exceeds_total := success_counts > sizes).any():
        index = int(exceeds_total.argmax())
        cells = " and ".join(column.describe_cell(index) for column in totals)
        raise DataError(f"{cells}, which is less than that row's {success_counts[index]:.0f} successes")
    return success_counts


def _convert_rates(batches: Batches, column: Column, options: TableOptions, notes: list[str]) -> Batches:
    """Set each batch's nearest success count, and the minimum and maximum counts that round to its rate."""
    parsed, sizes = _parse_rates(column, options, notes), batches.sizes
    rates, errors = parsed.numbers, compute_rounding_errors(column, parsed, options.precision)
    # No rate is rounded to an integer, so a 0 or 1 without decimals has lost its trailing zeros.
    is_integer = (errors >= 0.5) & np.isin(rates, (0, 1))
    other_errors = errors[~is_integer & ~np.isnan(rates)]
    errors[is_integer] = other_errors.max() if len(other_errors) else _INTEGER_RATE_ERROR
    # If no count rounds to some rate, the rates were truncated, and may be off by a whole digit.
    for factor in (1, 2):
        margins = np.maximum(factor * errors * (1 + 1e-9), _MIN_RELATIVE_ERROR * rates)
        min_sums = np.ceil((rates - margins) * sizes).clip(0)
        max_sums = np.floor((rates + margins) * sizes).clip(0, sizes)
        if not (is_impossible := min_sums > max_sums).any():
            batches = replace(batches, sums=np.round(rates * sizes).clip(min_sums, max_sums))
            is_exact = not (min_sums < max_sums).any()
            return batches if is_exact else replace(batches, min_sums=min_sums, max_sums=max_sums)
    index = int(is_impossible.argmax())
    raise DataError(
        f"{column.describe_cell(index)}, which is no whole number out of {sizes[index]:,.0f}. "
        f"If it is an average of scores, give it as {format_option('mean')}, with {format_option('sd')}"
    )


def _parse_rates(column: Column, options: TableOptions, notes: list[str]) -> ParsedColumn:
    parsed = parse_column(column, options)
    if parsed.unit:
        raise DataError(
            f"column {column.name!r} is in {parsed.unit!r}, but a rate is a fraction or a percentage"
        )
    if parsed.scale.percent_conflict and not parsed.scale.in_percent and parsed.scale.max_magnitude:
        if parsed.scale.max_magnitude <= 1 or "‰" in column.name:
            raise DataError(
                f"{column.describe_cell(int(np.nanargmax(parsed.numbers)))}, which under that heading could be a "
                f"percentage or a fraction. Add {format_option('scale', 'percent')} or "
                + format_option("scale", "plain")
            )
        notes.append(f"The rates in column {column.name!r} are read as percentages.")
        parsed = parse_column(column, replace(options, scale="percent"))
    remedy = f"Write a percentage with its sign, or add {format_option('scale', 'percent')}"
    is_invalid = (parsed.numbers < 0) | (parsed.numbers > 1)
    column.reject_cells(is_invalid, f"but a rate lies between 0 and 1. {remedy}")
    return parsed


def _parse_counts(column: Column, options: TableOptions) -> Floats:
    parsed = parse_column(column, options, are_counts=True)
    counts = parsed.numbers
    if parsed.unit:
        raise DataError(f"column {column.name!r} is in {parsed.unit!r}, but a count is a plain whole number")
    is_invalid = (counts < 0) | (counts % 1 > 0) | (parsed.scale.in_percent & (counts > 0))
    column.reject_cells(is_invalid, f"but a count is a whole number of at least 0. {format_missing_remedy()}")
    return counts
