"""Convert results to 1 and 0: by the words of `success` and `failure`, or by the limit of `over` or `under`."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from goodarms.data.cells.columns import Column
from goodarms.data.cells.names import compute_similarity_key
from goodarms.data.cells.percentages import check_number_scale
from goodarms.data.cells.values import (
    FALSE_WORDS,
    MISSING_WORDS,
    TRUE_WORDS,
    ParsedColumn,
    match_words,
    parse_column,
)
from goodarms.data.options import TableOptions
from goodarms.data.text import format_names
from goodarms.exceptions import DataError, InvalidArgumentError
from goodarms.utils.arrays import Flags, Floats
from goodarms.utils.option_syntax import format_option

_COMPARISON_PREFIX = "^([<>]=?|[≤≥]) ?"
_MAX_DISTINCT_WORDS = 1000
_OPPOSITES_BY_WORD = dict.fromkeys(TRUE_WORDS, FALSE_WORDS) | dict.fromkeys(FALSE_WORDS, TRUE_WORDS)


def describe_successes(options: TableOptions) -> str | None:
    """Describe the results that count as 1, or return None if `options` does not binarize them."""
    if options.success:
        return f"that are {' or '.join(map(repr, options.success))}"
    if options.failure:
        return f"other than {' and '.join(map(repr, options.failure))}"
    if options.over is not None:
        return f"over {options.over:.15g}"
    return None if options.under is None else f"under {options.under:.15g}"


def parse_results(columns: list[Column], options: TableOptions, notes: list[str]) -> list[ParsedColumn]:
    """Parse each column, binarized if `options` requests it. Append to `notes` what the user should check."""
    if options.success or options.failure:
        return _binarize_by_words(columns, options, notes)
    parse = _binarize_by_limit if options.binarizes_results else parse_column
    return [parse(column, options) for column in columns]


def _binarize_by_words(columns: list[Column], options: TableOptions, notes: list[str]) -> list[ParsedColumn]:
    value_by_key = {compute_similarity_key(word): 1.0 for word in options.success}
    for word in options.failure:
        if value_by_key.setdefault(compute_similarity_key(word), 0.0):
            raise InvalidArgumentError(f"{word!r} cannot be both a success and a failure")
    all_cells = pa.chunked_array([column.cells.cast(pa.string()).combine_chunks() for column in columns])
    distinct = pc.unique(all_cells)
    if len(distinct) > _MAX_DISTINCT_WORDS:
        raise DataError(
            f"the results take {len(distinct):,} different values; for numbers, use {format_option('over')} or "
            + format_option("under")
        )
    keys = {word: compute_similarity_key(word) for word in distinct.to_pylist()}
    words = Column("", pa.chunked_array([distinct]), np.arange(len(keys)))
    is_missing = match_words(words, [*MISSING_WORDS, *options.missing])
    default = float(not options.success)
    defaults = dict(zip(keys, np.where(is_missing, np.nan, default), strict=True))
    unlisted = sorted(word for word in keys if keys[word] not in value_by_key and defaults[word] == default)
    if unlisted:
        _check_unlisted_words(columns, options, keys, unlisted)
        notes.append(f"These results count as {default:g}: {format_names(unlisted)}.")
    numbers = np.array([value_by_key.get(key, defaults[word]) for word, key in keys.items()])
    failures = () if default else tuple(unlisted)
    codes = (pc.index_in(column.cells, distinct.cast(column.cells.type)).to_numpy() for column in columns)
    return [ParsedColumn(numbers[indexes], True, implicit_failures=failures) for indexes in codes]


def _check_unlisted_words(
    columns: list[Column], options: TableOptions, keys: Mapping[str, Hashable], unlisted: list[str]
) -> None:
    """Raise DataError unless the `unlisted` words can safely take the default value. `keys` has every cell's key."""
    success, failure, missing = map(format_option, ("success", "failure", "missing"))
    for column in columns if options.success and options.failure else ():
        if (index := pc.index(column.cells, unlisted[0]).as_py()) >= 0:
            raise DataError(
                f"{column.describe_cell(index)}, which is named neither by {success} nor by {failure}. "
                f"Add it to one of them or, if it is no result, to {missing}"
            )
    # A listed word that no cell holds may be a typo, and the results that it was meant for would be miscounted.
    for word in (*options.success, *options.failure):
        opposites = _OPPOSITES_BY_WORD.get(word.lower(), ())
        is_absent = compute_similarity_key(word) not in keys.values()
        if is_absent and not all(other.lower() in opposites for other in unlisted):
            raise DataError(
                f"no result is {word!r}; the others are {format_names(unlisted)}. If it has not occurred yet, "
                f"name every word, with both {success} and {failure}"
            )
    # All numbers together are one category.
    categories = {keys[word] if isinstance(keys[word], str) else 0 for word in unlisted}
    if options.failure and len(categories) > 1:
        raise DataError(
            f"{format_names(unlisted)} would all count as a success. Name those that are with {success}, and those "
            f"that are no result with {missing}"
        )


def _match_limit(numbers: Floats, limit: float) -> Flags:
    """Return the mask of `numbers` that equal `limit` up to float error, as 0.1 + 0.2 and float32(0.3) equal 0.3."""
    with np.errstate(over="ignore"):
        widened = float(np.float32(limit))
    is_widened = (numbers == widened) & (float(f"{widened:.12g}") != widened)
    return is_widened | ((np.abs(numbers - limit) <= 4e-16 * abs(limit)) & (numbers % 1 != 0))


def _binarize_by_limit(column: Column, options: TableOptions) -> ParsedColumn:
    """Compare each cell with the limit. A censored cell such as "<2" is valid if its side is unambiguous."""
    limit, sign = (options.over, 1) if options.over is not None else (options.under, -1)
    assert limit is not None
    if options.missing:
        column = replace(column, cells=pc.if_else(match_words(column, options.missing), "", column.cells))
    stripped = replace(column, cells=pc.replace_substring_regex(column.cells, _COMPARISON_PREFIX, ""))
    try:
        parsed = parse_column(stripped, options)
    except DataError as error:
        cause = str(error).partition(". If the results are words")[0]
        raise DataError(
            f"{cause}. Write a result under a detection limit with that limit, as in <2"
        ) from None
    if parsed.has_words:
        option = format_option("over" if sign > 0 else "under")
        raise DataError(f"column {column.name!r} is yes/no already; leave out {option}")
    check_number_scale(limit, "limit", parsed.scale)
    numbers = np.where(_match_limit(parsed.numbers, limit), limit, parsed.numbers)
    is_greater, is_less, is_strict = map(column.match_regex, ("^[>≥]", "^[<≤]", "^[<>][^=]"))
    # A censored cell's true value lies towards success or towards failure from its number.
    towards_success, towards_failure = (is_greater, is_less) if sign > 0 else (is_less, is_greater)
    is_success = (sign * numbers > sign * limit) | (towards_success & is_strict & (numbers == limit))
    is_ambiguous = (towards_success & ~is_success) | (towards_failure & (is_success | np.isnan(numbers)))
    remedy = f"Name it with {format_option('missing')} to count it as a missing result"
    column.reject_cells(is_ambiguous, f"which may or may not be {describe_successes(options)}. {remedy}")
    results = np.where(np.isnan(numbers), np.nan, is_success)
    raw_numbers = np.where(is_greater | is_less, np.nan, numbers)
    return parsed._replace(numbers=results, has_words=True, raw_numbers=raw_numbers)
