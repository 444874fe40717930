"""Select the reader for a file."""

import re
from collections.abc import Sequence
from pathlib import Path

from goodarms.data.cells.columns import Column
from goodarms.data.options import TableOptions
from goodarms.data.readers.delimited import read_delimited
from goodarms.data.readers.json_documents import JSON_SUFFIXES, read_json
from goodarms.data.readers.parquet import PARQUET_SUFFIXES, read_parquet
from goodarms.data.readers.text_files import check_byte_count, get_format_suffix, is_compressed, read_as_utf8
from goodarms.data.readers.workbooks import WORKBOOK_SUFFIXES, read_workbook
from goodarms.exceptions import DataError
from goodarms.utils.option_syntax import format_option

# Standard input and log files have no suffix that identifies JSON.
_JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"')


def read_columns(
    path: Path, requested_columns: Sequence[str], options: TableOptions
) -> tuple[list[Column], list[str]]:
    """Return the columns of the file at `path`, and notes on how it was read."""

    suffix = get_format_suffix(path)
    if suffix in (*WORKBOOK_SUFFIXES, *PARQUET_SUFFIXES):
        check_byte_count(path.stat().st_size)
        if is_compressed(path):
            raise DataError(f"only text files may be compressed, got a {suffix} file; decompress it first")
    if suffix in WORKBOOK_SUFFIXES:
        label_columns = [name for names in options.label_columns for name in names]
        return read_workbook(path, requested_columns, options.sheet, label_columns)
    if suffix in PARQUET_SUFFIXES:
        if options.sheet is not None:
            raise DataError(f"a Parquet file has no sheets; omit {format_option('sheet', options.sheet)}")
        return read_parquet(path, requested_columns)
    content, encoding_notes = read_as_utf8(path, options.encoding)
    if suffix in JSON_SUFFIXES or _JSON_START.match(content):
        columns, notes = read_json(content, requested_columns, options.sheet)
    else:
        columns, notes = read_delimited(content, requested_columns, options)
    return columns, encoding_notes + notes
