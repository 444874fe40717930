"""Read columns from JSON Lines, or from a table inside a JSON document."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from typing import Any

import numpy as np

from goodarms.data.cells.columns import Column, check_size, create_typed_column
from goodarms.data.cells.headers import find_header, is_identifier
from goodarms.data.readers.errors import create_ambiguity_error
from goodarms.data.text import fold_name, format_names
from goodarms.exceptions import DataError
from goodarms.utils.option_syntax import format_option

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
MAX_DEPTH = 100
_DEPTH_MESSAGE = f"the JSON values are nested too deeply; the limit is {MAX_DEPTH} levels"
_ABSENT = ""

type Record = dict[str, Any]


def read_json(
    content: bytes, requested_columns: Sequence[str], table_name: str | None
) -> tuple[list[Column], list[str]]:
    """Return the columns, and notes. Keys are column names, and a nested key is named like `scores.ok`.

    `table_name` selects a table by its key, in a document that has several.
    """
    notes: list[str] = []
    keys = {fold_name(name) for name in requested_columns}
    try:
        records: Iterable[tuple[int, Any]]
        try:
            document = _parse_json(content)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data" and content.strip():
                raise DataError(f"line {error.lineno} is not valid JSON ({error.msg})") from None
            if table_name is not None:
                raise DataError(f"JSON Lines has only one table; omit {format_option('sheet')}") from None
            records = _parse_lines(content, notes)
        else:
            records = enumerate(_select_table(document, keys, table_name, notes), 1)
        return _build_columns(records, requested_columns), notes
    except UnicodeEncodeError as error:
        raise DataError(f"the text {error.object!r} contains an unpaired surrogate") from None
    except RecursionError:
        raise DataError(_DEPTH_MESSAGE) from None


def _parse_json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        raise
    except ValueError as error:  # NUL bytes that are not UTF-16, or an integer with over 4,300 digits
        raise DataError(f"the file cannot be read as JSON ({error})") from None


def _parse_lines(content: bytes, notes: list[str]) -> Iterator[tuple[int, Any]]:
    lines = content.splitlines()
    for row, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield row, _parse_json(line.decode())
        except json.JSONDecodeError as error:
            if row < len(lines) or content.endswith(b"\n"):
                remedy = "Each line must be one complete object"
                raise DataError(f"line {row} is not valid JSON ({error.msg}). {remedy}") from None
            notes.append(f"Line {row}, the last, is truncated and was skipped.")


def _select_table(document: Any, keys: set[str], table_name: str | None, notes: list[str]) -> list[Record]:
    """Return the records of the only table that has the requested keys."""
    tables = dict(_find_tables(document, "", 0))
    if table_name is not None:
        if table_name not in tables:
            raise DataError(f"there is no table {table_name!r}. The tables are {format_names(list(tables))}")
        return tables[table_name]
    matches = [name for name, records in tables.items() if _has_keys(records, keys)]
    if "" in matches and not keys:
        return tables[""]
    if len(matches) > 1:
        raise create_ambiguity_error("keys", matches)
    if not matches and _has_labeled_columns(document, keys):
        return _transpose_series(document)
    if not matches and isinstance(document, dict) and keys and (not tables or _has_keys([document], keys)):
        return [document]
    if not tables:
        raise DataError(
            "the file has no table. Use an array of objects, an object per line, or an array per key; "
            f"to read one object, name its keys with {format_option('value')} or {format_option('columns')}"
        )
    name = matches[0] if matches else next(iter(tables))  # find_header then lists its keys
    if name:
        notes.append(f"The table under the key {name!r} was read.")
    return tables[name]


def _find_tables(node: Any, path: str, depth: int) -> Iterator[tuple[str, list[Record]]]:
    """Yield the path and the records of each table under `node`, in any of pandas' orientations."""
    if depth > MAX_DEPTH:
        raise DataError(_DEPTH_MESSAGE)
    match node:
        case [*records] if not path or (records and all(isinstance(record, dict) for record in records)):
            yield path, records
        case {"columns": [*names], "data": [[*_], *_] as rows}:
            labels = node.get("index", range(len(rows)))
            is_aligned = all(isinstance(row, list) and len(row) == len(names) for row in rows)
            if not (is_aligned and isinstance(labels, Collection) and len(labels) == len(rows)):
                raise DataError(f"each row of 'data' must have one label in 'index' and {len(names)} values")
            pairs = zip(labels, rows, strict=True)
            yield path, [{"": label} | dict(zip(map(str, names), row, strict=True)) for label, row in pairs]
        case {} if node and all(_is_series(values) for values in node.values()):
            yield path, _transpose_series(node)
        case {}:
            if len(node) > 1 and _have_same_scalar_keys(list(node.values())):
                yield path, [{"": key} | record for key, record in node.items()]
            for key, child in node.items():
                yield from _find_tables(child, f"{path}.{key}" if path else key, depth + 1)


def _has_labeled_columns(document: Any, keys: set[str]) -> bool:
    """Return whether `document` is pandas' default orientation with a text index, and has the columns `keys`."""
    is_nested = isinstance(document, dict) and all(isinstance(values, dict) for values in document.values())
    return is_nested and bool(keys) and keys <= {fold_name(key) for key in document}


def _is_series(values: Any) -> bool:
    """Return whether `values` is an array of scalars, or an object of scalars that is keyed by row number."""
    if isinstance(values, dict) and values and all(map(str.isdecimal, values)):
        values = list(values.values())
    return isinstance(values, list) and not any(isinstance(value, dict) for value in values)


def _have_same_scalar_keys(children: list[Any]) -> bool:
    return all(
        isinstance(child, dict) and child.keys() == children[0].keys() and not _has_table(child)
        for child in children
    )


def _has_table(record: Record) -> bool:
    return any(isinstance(value, list) and not _is_series(value) for value in record.values())


def _transpose_series(series: dict[str, Any]) -> list[Record]:
    mappings = [values if isinstance(values, dict) else dict(enumerate(values)) for values in series.values()]
    labels = dict.fromkeys(label for row in zip_longest(*mappings) for label in row if label is not None)
    check_size(len(labels), len(series))
    columns = list(zip(series, mappings, strict=True))
    return [{key: values.get(label, _ABSENT) for key, values in columns} for label in labels]


def _has_keys(records: list[Record], keys: set[str]) -> bool:
    missing_keys = set(keys)
    for record in records:
        if missing_keys and isinstance(record, dict):
            missing_keys -= {fold_name(key) for key, _ in _flatten_record(record)}
    return not missing_keys


def _build_columns(records: Iterable[tuple[int, Any]], requested_columns: Sequence[str]) -> list[Column]:
    cells: dict[str, dict[int, Any]] = {}  # by key, then by index
    rows, keys = [], {fold_name(name) for name in requested_columns}

    @cache
    def is_stored(key: str) -> bool:
        """Return whether to store `key`. The first keys are stored because they include the context column."""
        return not keys or fold_name(key) in keys or is_identifier(key) or len(cells) <= len(keys) + 1

    for index, (row, record) in enumerate(records):
        if not isinstance(record, dict):
            raise DataError(f'row {row} is not an object such as {{"arm": "a", "value": 1}}')
        rows.append(row)
        for key, value in _flatten_record(record):
            column = cells.setdefault(key, {})
            if is_stored(key):
                column[index] = value
    header, columns = find_header([list(cells)], requested_columns), list(cells.values())
    check_size(len(rows), len(header.selected))
    return [_convert_column(header.names[index], columns[index], rows) for index in header.selected]


def _convert_column(name: str, values_by_index: dict[int, Any], rows: list[int]) -> Column:
    values = [values_by_index.get(index, _ABSENT) for index in range(len(rows))]
    cells = [json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value for value in values]
    column = create_typed_column(name, cells, np.array(rows, np.int64))
    return replace(column, is_null=np.array([value is None for value in values], bool))


def _flatten_record(record: Record, prefix: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    if depth > MAX_DEPTH:
        raise DataError(_DEPTH_MESSAGE)
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten_record(value, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key, value
