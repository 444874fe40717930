"""Total, subtotal and mean rows, which are skipped if their label and their arithmetic both confirm them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from goodarms.data.cells.columns import Column, group_rows
from goodarms.data.cells.names import match_summary_labels
from goodarms.data.cells.precision import compute_rounding_errors
from goodarms.data.cells.values import try_parse_column
from goodarms.data.options import TableOptions
from goodarms.data.rows.annotations import describe_skipped_rows
from goodarms.data.rows.column_set import ColumnSet
from goodarms.exceptions import DataError
from goodarms.utils.arrays import Flags, Floats, Integers
from goodarms.utils.option_syntax import format_option

# These may also name a real arm, so they count only in a table of counts or summaries that adds up.
_AMBIGUOUS_LABEL = r"(?i)^$|^(all|both|combined|pooled)\b"
_STATISTIC_LABEL = (
    r"(?i)^(n|count|median|min(imum)?|max(imum)?|s\.?[de]\.?m?|st(d|andard)?[. ]*(dev|err).*|std|cv)$"
)


def drop_total_rows(table: ColumnSet, options: TableOptions, notes: list[str]) -> ColumnSet:
    """Drop the rows that are labeled as a summary of other rows, if their numbers are that summary.

    An arm or block whose label is not confirmed stays, and `check_names` rejects it.
    """
    context = [] if options.trust_rows else table.context
    context = [column for column in context if _has_footer_labels(column, table, options)]
    labels = [*table.arm, *table.block, *table.item, *context]
    if not labels or not len(table.rows):
        return table
    is_labeled = np.logical_or.reduce([match_summary_labels(column, options.arms) for column in labels])
    is_candidate = is_labeled.copy()
    if options.total and table.arm:
        is_declared = np.isin(table.arm[0].cells, options.arms)
        is_candidate |= table.arm[0].match_regex(_AMBIGUOUS_LABEL) & ~is_declared
    if not is_candidate.any():
        return table
    # Rows for the sd, the count and the like may be in the footer too.
    is_statistic = np.logical_or.reduce([column.match_regex(_STATISTIC_LABEL) for column in labels])
    is_footer = np.logical_and.accumulate((is_labeled | is_statistic)[::-1])[::-1]
    is_dropped = _confirm_summaries(table, options, is_candidate, ~is_candidate & ~is_footer)
    if (is_dropped & is_footer).any():
        is_dropped |= is_footer & is_statistic
    if (is_unconfirmed := is_labeled & ~is_dropped).any():
        _check_context_labels(context, options, is_unconfirmed)
        is_dropped &= ~is_labeled
    if is_dropped.any():
        first_index = int(is_dropped.argmax())
        text = " ".join(filter(None, (column.cells[first_index].as_py() for column in labels)))
        notes.append(describe_skipped_rows("a summary of other rows", table.rows[is_dropped].tolist(), text))
    return table.select_rows(~is_dropped)


def _has_footer_labels(column: Column, table: ColumnSet, options: TableOptions) -> bool:
    """Return whether a context column's summary labels could be more than a category, such as a rating `average`.

    Each such label must then occur at most once in an arm, and no other row of that arm may follow it.
    """
    is_labeled = match_summary_labels(column, options.arms)
    if not is_labeled.any():
        return False
    keys = group_rows([*table.arm, column])[is_labeled]
    arms = table.index_arms()
    is_other = ~is_labeled & ~column.match_regex(_STATISTIC_LABEL)
    last_other = np.full(arms.max() + 1, -1)
    np.maximum.at(last_other, arms[is_other], np.flatnonzero(is_other))
    is_last = np.flatnonzero(is_labeled) > last_other[arms[is_labeled]]
    return len(np.unique(keys)) == len(keys) and bool(is_last.all())


def _check_context_labels(context: list[Column], options: TableOptions, is_unconfirmed: Flags) -> None:
    """Reject a row that a column other than the arms' calls a summary, unless that label is an ordinary value."""
    for column in context:
        is_labeled = match_summary_labels(column, options.arms)
        if (is_labeled & is_unconfirmed).any() and is_labeled.sum() == 1 and is_labeled[-3:].any():
            index = int(is_labeled.argmax())
            condition = f"{column.name}!={column.cells[index].as_py()}"
            raise DataError(
                f"{column.describe_cell(index)}, which looks like a summary, but its numbers are not that of the "
                f"other rows. Drop it with {format_option('where', condition)} or, if it is a result, add "
                + format_option("trust_rows", True)
            )


def _confirm_summaries(table: ColumnSet, options: TableOptions, is_candidate: Flags, is_data: Flags) -> Flags:
    """Return the mask of candidates in which every number summarizes one group of data rows."""
    candidates = np.flatnonzero(is_candidate)
    parsed = []
    for column in table.results:
        if (numbers_and_errors := _parse_separately(column, options, is_candidate, is_data)) is None:
            return np.zeros_like(is_candidate)
        parsed.append(numbers_and_errors)
    is_average = [False] * len(parsed)
    if options.rate is not None or options.mean is not None:
        del parsed[1 : len(parsed) - len(options.total)]  # the sd
        is_average = [True] + [False] * len(options.total)
    weights = np.nansum([numbers for numbers, _ in parsed[1:]], axis=0) if any(is_average) else 1.0
    is_confirmed = np.zeros_like(is_candidate)
    for sum_group in _generate_group_sums(table, is_data, candidates):
        # One value equals its own total and mean, which confirms nothing.
        matches = sum_group(np.ones(len(is_data))) >= (1 if options.total else 2)
        for (numbers, errors), is_mean_column in zip(parsed, is_average, strict=True):
            row_weights = ~np.isnan(numbers) * (weights if is_mean_column else 1.0)
            total, weight = sum_group(np.nan_to_num(numbers) * row_weights), sum_group(row_weights).clip(1)
            written, error = numbers[candidates], errors[candidates] + 1e-9 * np.abs(numbers[candidates])
            if is_mean_column:  # the rows' own rates or means are rounded too
                error += sum_group(errors * row_weights) / weight
                is_equal = np.abs(written - total / weight) <= error
            else:
                is_equal = np.abs(written - total) <= error
                # A mean is coarse if any result would round to it, as 1 is for yes/no results.
                is_precise = error < np.ptp(np.nan_to_num(numbers[is_data])) / 4 if is_data.any() else False
                is_equal |= (np.abs(written - total / weight) <= error) & is_precise & (not options.total)
            matches &= is_equal | np.isnan(written)
        is_confirmed[candidates] |= matches
    return is_confirmed & np.logical_or.reduce([~np.isnan(numbers) for numbers, _ in parsed])


def _parse_separately(
    column: Column, options: TableOptions, is_candidate: Flags, is_data: Flags
) -> tuple[Floats, Floats] | None:
    """Return each row's number and rounding error, or None if a cell is invalid.

    Candidates are parsed apart from the data, since a total may be a number under a column of yes/no words.
    """
    numbers, errors = np.full(len(is_data), np.nan), np.zeros(len(is_data))
    are_counts = column.name.casefold() in map(str.casefold, (*options.successes, *options.total))
    for mask in (is_candidate, is_data):
        part = column.select_rows(mask)
        if (parsed := try_parse_column(part, options, are_counts)) is None:
            return None
        numbers[mask], errors[mask] = parsed.numbers, compute_rounding_errors(part, parsed)
    return numbers, errors


def _generate_group_sums(
    table: ColumnSet, is_data: Flags, candidates: Integers
) -> Iterator[Callable[[Floats], NDArray]]:
    """Yield functions that sum per-row values, for each candidate, over a group of data rows that it may summarize."""
    yield lambda values: np.full(len(candidates), values[is_data].sum())
    runs = np.cumsum(~is_data)
    keys = [(runs, runs[candidates] - 1), (runs, runs[candidates])]  # the rows just above, and just below
    # The rows with the same label in another column.
    for column in (*table.arm, *table.block, *table.context):
        codes = column.factorize_cells()[1].astype(np.int64)
        keys.append((codes, codes[candidates]))
    for row_keys, candidate_keys in keys:
        yield partial(_sum_groups, row_keys, candidate_keys, is_data)


def _sum_groups(row_keys: Integers, candidate_keys: Integers, is_data: Flags, values: Floats) -> NDArray:
    return np.bincount(row_keys, values * is_data)[candidate_keys]
