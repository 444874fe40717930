"""Convert a pandas DataFrame to columns, with the same rules for types and nulls as a Parquet file."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from goodarms.data.cells.columns import Column, check_size, create_typed_column
from goodarms.data.cells.headers import find_header
from goodarms.data.options import TableOptions
from goodarms.data.text import convert_cell_to_text, fold_name, normalize_name
from goodarms.exceptions import InvalidArgumentError
from goodarms.utils.option_syntax import format_option

type _NamedValues = tuple[str, pd.Series | pd.Index]


def read_frame(
    frame: pd.DataFrame, requested_columns: Sequence[str], options: TableOptions
) -> tuple[list[Column], list[Column], list[str]]:
    """Return the columns as a file reader would, the other index levels as context columns, and notes.

    An index level is a column only if `options` names it.
    """
    for name in ("sheet", "delimiter", "encoding"):
        if getattr(options, name) is not None:
            raise InvalidArgumentError(f"{format_option(name)} applies only to files")
    named_keys = {fold_name(name) for names in (requested_columns, *options.label_columns) for name in names}
    levels = _list_index_levels(frame)
    candidates = _list_columns(frame) + [level for level in levels if fold_name(level[0]) in named_keys]
    header = find_header([[name for name, _ in candidates]], requested_columns)
    check_size(len(frame), len(header.selected))
    notes = [
        f"The durations in column {header.names[index]!r} are read as seconds."
        for index in header.requested
        if candidates[index][1].dtype.kind == "m"
    ]
    # An unnamed index of distinct integers only numbers the rows.
    context = [
        _convert_column(name, values)
        for name, values in levels
        if fold_name(name) not in named_keys and (name or values.dtype.kind != "i" or not values.is_unique)
    ]
    return [_convert_column(*candidates[index]) for index in header.selected], context, notes


def map_arm_labels(frame: pd.DataFrame, options: TableOptions) -> dict[str, Hashable]:
    """Map arm names to the labels in `frame` that they were converted from, if those may not be strings."""
    if options.has_column_per_arm:
        return {_format_label(label): label for label in frame.columns}
    if len(options.arm) != 1:
        return {}
    candidates = _list_columns(frame) + _list_index_levels(frame)
    _, values = candidates[find_header([[name for name, _ in candidates]], options.arm).requested[0]]
    if isinstance(values.dtype, pd.StringDtype):
        return {}
    labels = values.dropna().drop_duplicates()
    names = _convert_column("", labels).cells.to_pylist()
    return dict(zip(map(normalize_name, names), labels.tolist(), strict=True))


def _format_label(label: Hashable) -> str:
    """Convert a column label to text. The levels of a MultiIndex are joined like nested JSON keys: `score.mean`."""
    levels = label if isinstance(label, tuple) else (label,)
    return normalize_name(".".join(filter(None, map(convert_cell_to_text, levels))))


def _list_columns(frame: pd.DataFrame) -> list[_NamedValues]:
    return [(_format_label(label), values) for label, values in frame.items()]


def _list_index_levels(frame: pd.DataFrame) -> list[_NamedValues]:
    """Return the index levels, except those with the name of a column."""
    column_names = set(map(_format_label, frame.columns))
    levels = enumerate(map(_format_label, frame.index.names))
    return [(name, frame.index.get_level_values(level)) for level, name in levels if name not in column_names]


def _convert_column(name: str, values: pd.Series | pd.Index) -> Column:
    series, rows = pd.Series(values.array), np.arange(len(values)) + 1
    is_null = series.isna().to_numpy()
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(np.asarray(series))
    if series.dtype.kind == "m":
        series = series.dt.total_seconds()
    is_numeric = series.dtype.kind in "iuf"
    if is_numeric or isinstance(series.dtype, pd.StringDtype):
        text = pa.chunked_array(pa.table({"cells": series})["cells"]).cast(pa.large_string())
        # The text is the shortest decimal that rounds to the value: float32(0.1) becomes 0.1, not 0.1000000015.
        numbers = text.cast(pa.float64()).to_numpy() if is_numeric else None
        return Column(name, pc.utf8_trim_whitespace(text).fill_null(""), rows, False, numbers, is_null)
    if isinstance(series.dtype, pd.CategoricalDtype) or series.dtype.kind == "b":
        codes, distinct = series.factorize(use_na_sentinel=False)
        column = _convert_column(name, pd.Series(distinct.tolist(), dtype=object)).take_rows(codes)
    else:
        cells = np.where(is_null, None, series.to_numpy(object))  # type: ignore[call-overload]
        column = create_typed_column(name, list(map(_convert_to_builtin, cells)), rows)
    return Column(name, column.cells, rows, False, column.stored_numbers, is_null)


def _convert_to_builtin(cell: object) -> object:
    if isinstance(cell, list):
        return list(map(_convert_to_builtin, cell))
    return cell.tolist() if isinstance(cell, np.ndarray | np.number | np.bool_ | np.str_) else cell
