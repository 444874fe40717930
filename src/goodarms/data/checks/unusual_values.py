"""Detect single values that may not be results: missing-value codes and typing errors."""

import numpy as np

from goodarms.data.cells.columns import describe_row
from goodarms.data.entries import Results
from goodarms.exceptions import DataError
from goodarms.utils.option_syntax import Placeholder, format_option

_LARGE_CODES = (99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999, 9999999)
_SMALL_CODES = (-1, -9)
_MIN_OTHER_VALUES = 4
_OUTLIER_RATIO = 5


def check_missing_codes(results: Results) -> None:
    """Reject a minimum or maximum that is a customary code, such as -999, and is far from all other values."""
    values = results.values
    for code in {values.min(), values.max()} if len(values) else ():
        if abs(code) not in _LARGE_CODES and code not in _SMALL_CODES:
            continue
        others = values[values != code]
        if len(others) < _MIN_OTHER_VALUES:
            continue
        is_only_negative = code < 0 <= others.min()
        if code in _SMALL_CODES:  # among small whole numbers, -1 is an ordinary value
            is_isolated = others.min() - code > np.ptp(others) / 2 and others.min() > 2
            is_repeated = len(values) - len(others) > 1 and (others.min() > 2 or (others % 0.5).any())
            is_code = is_only_negative and (is_isolated or is_repeated)
        else:
            is_code = is_only_negative or np.abs(others).max() < abs(code) / 4
        if is_code:
            index = int((values == code).argmax())
            raise DataError(
                f"{describe_row(results.rows[index])} holds {code:.15g} for {results.get_arm(index)!r}, which looks "
                f"like a code for a missing result. Add {format_option('missing', Placeholder(f'{code:.15g}'))} or, "
                f"if it is a result, {format_option('trust_rows', True)}"
            )


def describe_outliers(by_arm: Results) -> list[str]:
    """Return a note if an arm's largest value is several times all its others, as after a misplaced decimal mark."""
    if not len(by_arm.values):
        return []
    magnitudes, starts = np.abs(by_arm.values), by_arm.starts[by_arm.counts > 0]
    counts = by_arm.counts[by_arm.counts > 0]
    is_large = magnitudes * _OUTLIER_RATIO > np.repeat(np.maximum.reduceat(magnitudes, starts), counts)
    large_counts = np.add.reduceat(is_large, starts, dtype=int)
    nonzero_counts = np.add.reduceat(magnitudes > 0, starts, dtype=int)
    if not (has_outlier := (large_counts == 1) & (nonzero_counts > _MIN_OTHER_VALUES)).any():
        return []
    start = starts[has_outlier.argmax()]
    index = start + int(is_large[start:].argmax())
    return [
        f"Check {describe_row(by_arm.rows[index])}: {by_arm.values[index]:.15g} is at least {_OUTLIER_RATIO} times "
        f"every other result of {by_arm.get_arm(index)!r}. It counts as written."
    ]
