"""Detect a row that is the total of others, but has no label that says so."""

from collections.abc import Sequence

import numpy as np

from goodarms.data.cells.columns import describe_row
from goodarms.data.entries import Batches, Entries, Results
from goodarms.exceptions import DataError
from goodarms.utils.arrays import Floats
from goodarms.utils.option_syntax import format_option

_MAX_COINCIDENCE_PROBABILITY = 0.008
# A total of values needs this many terms if they are distinct, and otherwise _MIN_REPEATED_TERMS.
_MIN_DISTINCT_TERMS, _MIN_REPEATED_TERMS = 4, 15


def check_total_counts(batches: Batches, declared: Sequence[str]) -> list[str]:
    """Reject a row whose successes and trials are both the sums of all other rows, or of the rows just above it.

    Where a coincidence could explain that, as when a control has half of the trials, return a note instead.
    """
    successes, sizes, indexes = batches.sums, batches.sizes, np.arange(len(batches.rows))
    successes_above, sizes_above = np.cumsum(successes) - successes, np.cumsum(sizes) - sizes
    starts = np.searchsorted(sizes_above, sizes_above - sizes)
    is_subtotal = sizes_above[starts] == sizes_above - sizes
    is_subtotal &= successes_above[starts] == successes_above - successes
    is_total = (2 * sizes == sizes.sum()) & (2 * successes == successes.sum()) & (len(sizes) > 2)
    notes = []
    for index in np.flatnonzero(is_total | (is_subtotal & (indexes - starts > 1)))[:100].tolist():
        if _is_only_row(batches, index) and batches.get_arm(index) in declared:
            continue
        terms = np.delete(sizes, index) if is_total[index] else sizes[starts[index] : index]
        # The probability that two samples of one size and rate have equal successes, and that these sizes add up.
        variance = successes[index] * (1 - successes[index] / sizes[index])
        probability = 1 / np.sqrt(max(4 * np.pi * variance, 1))
        probability *= np.gcd.reduce(terms.astype(np.int64)) / sizes[index] if _are_irregular(terms) else 1
        probability *= 1 if is_total[index] else len(sizes)
        finding = (
            f"{describe_row(batches.rows[index])} ({batches.get_arm(index)!r}, {successes[index]:,.0f} of "
            f"{sizes[index]:,.0f}) is the sum of {len(terms):,} other rows"
        )
        if probability < _MAX_COINCIDENCE_PROBABILITY:
            raise DataError(f"{finding}. {_suggest_remedy(batches, index)}")
        if is_total[index] or probability < 0.5:
            notes.append(f"Drop it with {format_option('where')} if it is a total: {finding}.")
    return notes[:1]


def _are_irregular(sizes: Floats) -> bool:
    """Return whether `sizes` are neither equal nor doubling. Those add up by design."""
    return not np.isin(sizes[1:] / sizes[:-1], (1, 2)).all()


def _is_only_row(entries: Entries, index: int) -> bool:
    return entries.counts[entries.arm_indexes[index]] == 1


def _suggest_remedy(entries: Entries, index: int) -> str:
    arms, trust_rows = format_option("arms"), format_option("trust_rows", True)
    override = f"declare its arm with {arms}" if _is_only_row(entries, index) else f"add {trust_rows}"
    return f"Drop it with {format_option('where')} or, if that is a coincidence, {override}"


def check_total_values(by_arm: Results, in_file_order: Results, declared: Sequence[str]) -> None:
    """Reject a first or last value that is the total of the others: in half of the arms, or in the whole table."""
    large_arms = np.flatnonzero(by_arm.counts > _MIN_DISTINCT_TERMS)[:100]
    starts, stops = by_arm.starts, by_arm.starts + by_arm.counts
    series = [by_arm.take_entries(slice(starts[arm], stops[arm])) for arm in large_arms]
    for group in (series, [in_file_order]):
        for end in (0, -1):
            totals = [results for results in group if _is_total(results.values, end)]
            if not totals or 2 * len(totals) < len(group):
                continue
            results = totals[0]
            if not (_is_only_row(results, end) and results.get_arm(end) in declared):
                raise DataError(
                    f"{describe_row(results.rows[end])} holds {results.values[end]:.15g} for "
                    f"{results.get_arm(end)!r}, which is the total of {len(results.values) - 1:,} other results. "
                    + _suggest_remedy(results, end)
                )


def _is_total(values: Floats, end: int) -> bool:
    terms = values[1:] if end == 0 else values[:-1]
    if len(terms) < _MIN_DISTINCT_TERMS or not np.isclose(values[end], terms.sum(), rtol=1e-9, atol=0):
        return False
    # A total that is not far above every term is a common coincidence among small integers.
    ratio = abs(values[end]) / max(np.abs(terms).max(), 1e-300)
    if ratio > 4 and len(terms) >= _MIN_REPEATED_TERMS:
        return True
    return ratio > 2 and len(np.unique(terms)) >= _MIN_DISTINCT_TERMS
