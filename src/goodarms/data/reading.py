"""`read_table`: convert files or a DataFrame to a `Table`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from io import IOBase
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa
lazy import pandas as pd

from goodarms.data.cells.columns import FILE_ROW_STRIDE, Column
from goodarms.data.cells.values import convert_to_decimal_points
from goodarms.data.entries import Batches
from goodarms.data.layouts.blocks import average_blocks
from goodarms.data.layouts.counts import read_counts
from goodarms.data.layouts.observations import read_column_per_arm, read_row_per_observation
from goodarms.data.layouts.summaries import read_summaries
from goodarms.data.options import OptionValue, TableOptions
from goodarms.data.readers.formats import read_columns
from goodarms.data.readers.text_files import STANDARD_INPUT, is_compressed
from goodarms.data.rows import annotations
from goodarms.data.rows.arm_columns import select_arm_columns
from goodarms.data.rows.column_set import ColumnSet, assign_roles, concatenate_tables, list_requested_columns
from goodarms.data.rows.duplicates import check_repeated_rows, drop_repeated_items, has_shared_items
from goodarms.data.rows.filters import apply_conditions, drop_empty_rows
from goodarms.data.rows.totals import drop_total_rows
from goodarms.data.table import Table
from goodarms.data.text import format_names, normalize_name
from goodarms.exceptions import DataError, InvalidArgumentError
from goodarms.utils.option_syntax import format_option
lazy from goodarms.data.frames import read_frame

type TableSource = str | PathLike[str] | Sequence[str | PathLike[str]] | pd.DataFrame

_LAYOUTS = ({"value"}, {"successes", "total"}, {"rate", "total"}, {"mean", "sd", "total"})
_COLUMN_PER_ARM_LAYOUTS = ({"columns"}, set[str]())
_FRAME_LABEL = "DataFrame"


def read_table(path: TableSource, **options: OptionValue) -> Table:
    """Read a table into per-arm arrays.

    The options select one of four layouts:

    - A row per observation: name the columns `arm` and `value`.
    - A row of counts per arm: name `arm`, `successes` or `rate`, and `total`.
    - A row of summaries per arm: name `arm`, `mean`, `sd` and `total`.
    - A column per arm: name those `columns`, or nothing if every column is an arm.

    Without `arm`, each file is one arm in the first three. `decide_table` adds the checks that a verdict needs.

    Parameters
    ----------
    path : str, path-like, sequence of those, or pandas.DataFrame
        CSV, TSV, JSON, Excel, ODS or Parquet files, or a DataFrame. Text may be compressed, and "-" is stdin.
    **options
        The fields of `TableOptions`.

    Returns
    -------
    Table

    Raises
    ------
    InvalidArgumentError
        If `path` has another type, or the options do not describe exactly one layout.
    DataError
        If a file is unreadable, or a cell is invalid or ambiguous. The message names the row.

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"lot": ["a", "a", "b"], "passed": [True, False, True]})
    >>> table = read_table(frame, arm="lot", value="passed")
    >>> table.arms, table.counts.tolist(), table.sums.tolist()
    (('a', 'b'), [2, 1], [1.0, 1.0])
    """
    table_options = _validate_options(TableOptions(**options))  # type: ignore[arg-type]
    sources = _list_sources(path)
    paths = [source for source in sources if isinstance(source, Path)]
    labels, locations = (_label_files(paths), list(map(str, paths))) if paths else ([_FRAME_LABEL],) * 2
    is_only_source = len(sources) == 1
    is_single_column = not is_only_source and len(table_options.columns) < 2
    has_file_per_arm = not table_options.arm and (is_single_column or not table_options.has_column_per_arm)
    notes: list[str] = []
    tables = []
    for number, (source, label, location) in enumerate(zip(sources, labels, locations, strict=True), 1):
        with _prefix_errors(location):
            table, source_notes = _read_rows(source, label, table_options, is_only_source)
            table = _add_arm_column(table, label, table_options) if has_file_per_arm else table
        tables.append(table if is_only_source else _prepare_for_concatenation(table, number, table_options))
        notes += source_notes if is_only_source else [f"{location}: {note}" for note in source_notes]
    if has_file_per_arm:
        table_options = replace(table_options, arms=(*table_options.arms, *labels))
    with _prefix_errors(locations[0] if is_only_source else format_names(locations)):
        result = _summarize_arms(concatenate_tables(tables), table_options, notes)
    return replace(result, notes=(*notes, *result.notes))


def _validate_options(options: TableOptions) -> TableOptions:
    """Return `options` with normalized arm names. Raise InvalidArgumentError unless they describe one layout."""
    layout_options = set[str]().union(*_LAYOUTS, *_COLUMN_PER_ARM_LAYOUTS)
    given = {name for name in layout_options if getattr(options, name) not in (None, ())}
    if given not in _LAYOUTS and (options.arm or given not in _COLUMN_PER_ARM_LAYOUTS):
        raise InvalidArgumentError(
            "name the columns of one layout: {arm} and {value} for a row per observation; {arm}, {total} and "
            "{successes} or {rate} for a row of counts per arm; {arm}, {total}, {mean} and {sd} for a row of "
            "summaries; or {columns} for a column per arm".format_map(
                {name: format_option(name) for name in ("arm", *layout_options)}
            )
        )
    if options.binarizes_results and options.total:
        names = ", ".join(map(format_option, ("success", "failure", "over")))
        raise InvalidArgumentError(
            f"{names} and {format_option('under')} need single results, not counts or means"
        )
    arms = tuple(map(normalize_name, options.arms))
    if "" in arms:
        raise InvalidArgumentError(
            f"a declared arm needs a name, but {format_option('arms')} has an empty one"
        )
    if undecodable := [name for name in arms if name.encode(errors="ignore").decode() != name]:
        raise InvalidArgumentError(f"the declared arm {undecodable[0]!r} is not in your terminal's encoding")
    return replace(options, arms=arms)


def _list_sources(source: TableSource) -> Sequence[Path | pd.DataFrame]:
    if isinstance(source, str | PathLike):
        return [Path(source)]
    if not isinstance(source, Sequence) and isinstance(source, pd.DataFrame):
        return [source]
    # A mapping or an open file is iterable too, but holds data and not paths.
    is_collection = isinstance(source, Iterable) and not isinstance(source, Mapping | IOBase)
    paths: list[Any] = list(source) if is_collection else [source]
    if not all(isinstance(path, str | PathLike) for path in paths):
        types = dict.fromkeys(type(path).__name__ for path in paths)
        given = type(source).__name__ + (f" of {', '.join(types)}" if is_collection else "")
        raise InvalidArgumentError(f"the table must be a path, several paths or one DataFrame, got {given}")
    if not paths:
        raise InvalidArgumentError("give at least one file")
    return list(map(Path, paths))


def _label_files(paths: list[Path]) -> list[str]:
    """Label each file by its stem, or all by their paths if two stems are equal."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InvalidArgumentError("a file is given twice, and its results would count twice")
    stems = [Path(path.stem).stem if is_compressed(path) else path.stem for path in paths]
    names = stems if len(set(stems)) == len(stems) else list(map(str, paths))
    return [
        "stdin" if path == STANDARD_INPUT else normalize_name(name.encode(errors="replace").decode())
        for path, name in zip(paths, names, strict=True)
    ]


@contextmanager
def _prefix_errors(location: str) -> Iterator[None]:
    """Prefix errors with `location`. The ValueErrors of Arrow and of the codecs become DataErrors."""
    try:
        yield
    except OSError as error:
        raise DataError(f"{location}: {error.strerror or error}") from None
    except InvalidArgumentError as error:
        raise InvalidArgumentError(f"{location}: {error}") from None
    except ValueError as error:
        raise DataError(f"{location}: {error}") from None


def _read_rows(
    source: Path | pd.DataFrame, label: str, options: TableOptions, is_only_source: bool
) -> tuple[ColumnSet, list[str]]:
    """Return the rows of `source` that hold results, and notes on the others."""
    requested_columns = list_requested_columns(options)
    index_columns: list[Column] = []
    if isinstance(source, Path):
        columns, notes = read_columns(source, requested_columns, options)
    else:
        columns, index_columns, notes = read_frame(source, requested_columns, options)
    table = assign_roles(columns, options)
    table = replace(table, context=index_columns + table.context)
    table = annotations.drop_repeated_headers(table, options, notes)
    table = annotations.drop_index_name_row(table, notes)
    table = annotations.drop_footnotes(table, options, notes)
    table = apply_conditions(table, options, notes, must_match=is_only_source)
    if not requested_columns:
        table = select_arm_columns(table, options, label if isinstance(source, Path) else None, notes)
    table = drop_total_rows(drop_empty_rows(table), options, notes)
    if not options.trust_rows:
        annotations.check_second_header(table, options)
    return (table if table.arm else drop_empty_rows(table)), notes


def _add_arm_column(table: ColumnSet, arm: str, options: TableOptions) -> ColumnSet:
    if options.has_column_per_arm and len(table.results) > 1:
        raise DataError(
            f"without {format_option('arm')} each file is one arm, but this has the columns "
            f"{format_names([column.name for column in table.results])}; name the column of results with "
            f"{format_option('value')}, or the arms' columns with {format_option('columns')}"
        )
    cells = pa.chunked_array([pa.repeat(arm, len(table.rows))])
    return replace(table, arm=[Column("file", cells, table.rows)])


def _prepare_for_concatenation(table: ColumnSet, file_number: int, options: TableOptions) -> ColumnSet:
    """Encode `file_number` in the row numbers, and give the results a decimal point."""
    if options.decimal is None and not options.successes:
        measured_count = len(table.results) - len(options.total)
        measured = [convert_to_decimal_points(column, options) for column in table.results[:measured_count]]
        table = replace(table, results=measured + table.results[measured_count:])
    rows = table.rows + file_number * FILE_ROW_STRIDE
    return table.map_columns(lambda column: replace(column, rows=rows))


def _summarize_arms(table: ColumnSet, options: TableOptions, notes: list[str]) -> Table:
    if table.item:
        table = drop_repeated_items(table, notes)
    elif not (table.block or options.trust_rows):
        check_repeated_rows(table)
    summary, batches = _read_layout(table, options)
    if table.block:
        summary = average_blocks(summary, batches, table.block, options)
    if not summary.arms:
        raise DataError(
            f"there are no rows under the header. Declare the arms with {format_option('arms')} to get started"
        )
    are_shared = bool(table.item) and len(summary.arms) > 1 and has_shared_items(table)
    return replace(summary, has_shared_items=are_shared)


def _read_layout(table: ColumnSet, options: TableOptions) -> tuple[Table, Batches]:
    """Return the per-arm table, and the entries that it aggregates."""
    if not table.arm:
        return read_column_per_arm(table, options)
    if not options.total:
        return read_row_per_observation(table.arm, table.results[0], options)
    results, totals = table.results[: -len(options.total)], table.results[-len(options.total) :]
    if options.mean is not None:
        return read_summaries(table.arm, results[0], results[1], totals, options)
    return read_counts(table.arm, results, totals, options)
