"""With a column per arm: detect a column that numbers the rows, or summarizes the other columns."""

import re
from collections.abc import Sequence

import numpy as np

from goodarms.utils.arrays import Flags, Floats

_MAX_COMPARED_ROWS = 200
# A column without a summary's name must match in this many rows where a match is not a likely coincidence.
_MIN_INFORMATIVE_ROWS = 8
_COUNTER_NAME = re.compile(
    r"(.*\W)?(#|index|n[or]?\.?|number|row|run|trial|sample|rep(licate)?|seed|step|item|plot|lot|batch|"
    r"subject|time(stamp)?|date|day|week|month|year)",
    re.IGNORECASE,
)


def is_row_counter(name: str, values: Floats) -> bool:
    """Return whether `values` count the rows. The less usual the pattern, the more rows it takes."""
    increments = np.diff(values)
    are_integers = not (values % 1).any()
    if len(values) >= (2 if are_integers else 6) and _COUNTER_NAME.fullmatch(name) and (increments > 0).all():
        return True
    if len(values) < 2 or not are_integers:
        return False
    if increments[0] and (increments == increments[0]).all():
        return len(values) >= (6 if increments[0] == 1 and values[0] in (0, 1) else 8)
    # Row numbers stay distinct and dense when the sheet is sorted by another column, or loses a few rows.
    is_dense = len(values) >= 15 and np.ptp(values) < 1.25 * len(values)
    return bool(is_dense and len(np.unique(values)) == len(values))


def is_sorted_identifier(values: Floats, other_columns: Sequence[Floats]) -> bool:
    """Return whether `values` are increasing integers outside the range of all the unsorted other columns."""
    if len(values) < 10 or (values % 1).any() or not (np.diff(values) > 0).all():
        return False
    others = [other[~np.isnan(other)] for other in other_columns]
    return any((np.diff(other) < 0).any() for other in others) and not any(
        ((values[0] <= other) & (other <= values[-1])).any() and not (other % 1).any() for other in others
    )


def find_summary_columns(columns: Sequence[Floats], errors: Floats, is_labeled: Flags) -> list[str]:
    """Return, for each column, "total" or "mean" if it is that of the other unlabeled columns in each row, else "".

    `errors` holds each column's rounding error, and `is_labeled` marks those that are named like a summary.
    """
    matrix = np.full((len(columns), min(max(map(len, columns)), _MAX_COMPARED_ROWS)), np.nan)
    for matrix_row, values in zip(matrix, columns, strict=True):
        matrix_row[: len(values)] = values[:_MAX_COMPARED_ROWS]
    is_filled, matrix = ~np.isnan(matrix), np.nan_to_num(matrix)
    is_part = is_filled & ~is_labeled[:, None]
    terms = np.stack([matrix * is_part, matrix**2 * is_part, is_part, is_part & (matrix != 0)])
    totals, squares, part_counts, nonzero_counts = terms.sum(axis=1, keepdims=True) - terms
    means, error = totals / part_counts.clip(1), errors[:, None] + 1e-12 * np.abs(matrix)
    variances = squares / part_counts.clip(1) - means**2
    statistics = np.full(len(columns), "", dtype=object)
    for statistic, expected, is_informative in (
        ("mean", means, variances > (2 * error) ** 2),
        ("total", totals, (nonzero_counts > 1) & (matrix != np.roll(matrix, 1, axis=1))),
    ):
        is_close = np.abs(matrix - expected) <= 1.001 * error
        is_equal = (is_close | ~is_filled).all(axis=1) & is_filled.any(axis=1)
        is_conclusive = (is_informative & is_filled).sum(axis=1) >= _MIN_INFORMATIVE_ROWS
        statistics[is_equal & (is_labeled | is_conclusive)] = statistic
    return statistics.tolist()
