"""The rounding error of a written number: half of its last digit."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from goodarms.data.cells.columns import Column
from goodarms.data.cells.values import ParsedColumn
from goodarms.utils.arrays import Floats, Integers


def compute_rounding_errors(column: Column, parsed: ParsedColumn, precision: float | None = None) -> Floats:
    """Return the maximum rounding error of each cell: 0.0005 for "0.850", 0.005 for "5%" and 50 for "1.2e3".

    `precision`, the step to which all the cells were rounded, overrides their digits.
    """
    if precision is not None:
        return np.full(len(column.rows), precision / 2)
    decimal_counts = _count_decimals(column, parsed.decimal_mark)
    if column.stored_numbers is not None:  # the text of a stored number has a decimal point
        is_text = np.isnan(column.stored_numbers)
        decimal_counts = np.where(is_text, decimal_counts, _count_decimals(column, "."))
    exponents = _extract_group(column, r"\d[.,]?[eE]\+?(?P<group>-?\d{1,3})", "0").cast(pa.int64()).to_numpy()
    return 10.0 ** (exponents - decimal_counts - 2 * parsed.scale.in_percent).clip(-300, 100) / 2


def _count_decimals(column: Column, decimal_mark: str) -> Integers:
    return pc.utf8_length(_extract_group(column, rf"[{decimal_mark}](?P<group>\d*)", "")).to_numpy()


def _extract_group(column: Column, pattern: str, default: str) -> pa.ChunkedArray:
    return pc.struct_field(pc.extract_regex(column.cells, pattern), "group").fill_null(default)
