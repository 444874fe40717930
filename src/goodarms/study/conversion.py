"""Convert users' scalars and arrays to floats. Every kind of null becomes NaN, and no unit is dropped."""

import math
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
lazy import pandas as pd

from goodarms.exceptions import DataError
from goodarms.utils.arrays import Floats

# A cast to float would drop the unit of a duration or a date, and the imaginary part of a complex number.
_LOSSY_DTYPE_KINDS = "mMc"


def convert_scalar(value: Any) -> float | None:
    """Return a real number or a 0-d array as a float, a null as NaN, and None for any other `value`."""
    if type(value) is float:
        return value
    if isinstance(value, np.timedelta64):  # numpy registers it as an integer
        return None
    if isinstance(value, (int, Real, Decimal, np.bool_)):
        try:
            return float(value)
        except OverflowError:
            return math.inf if value > 0 else -math.inf  # type: ignore[operator]
    if getattr(value, "ndim", None) == 0 and not isinstance(value, np.generic):
        return math.nan if np.ma.is_masked(value) else convert_scalar(np.asarray(value)[()])
    return math.nan if value is None or value is pd.NA else None


def convert_array(values: Any, copy: bool = True) -> Floats:
    """Convert a flat sequence to floats, with NaN for each null or masked entry. Raise DataError otherwise.

    Unless `copy`, the result may share memory with `values`.
    """
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind == "f":  # the fast path
        return values.astype(np.float64, copy=copy)
    try:
        array = np.asarray(values)
    except ValueError as error:  # a ragged sequence
        raise DataError(str(error)) from None
    if array.dtype.kind in _LOSSY_DTYPE_KINDS:
        raise DataError(f"got dtype {array.dtype}; convert it to real numbers in the unit of the threshold")
    if array.ndim == 0 or array.size != len(array):
        raise DataError(f"got {type(values).__name__} of shape {array.shape}")
    if array.dtype == object:
        array = np.where(pd.isna(array), math.nan, array)
    if np.ma.is_masked(values):
        array = np.where(np.ma.getmaskarray(values), math.nan, array)
    try:
        return array.astype(np.float64, copy=copy).reshape(len(array))
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(str(error)) from None
