"""Read columns from Parquet files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from goodarms.data.cells.columns import Column, check_size
from goodarms.data.cells.headers import find_header
from goodarms.data.readers.errors import wrap_parser_errors

PARQUET_SUFFIXES = (".parquet", ".pq")
_FORMAT_NAME = "a Parquet table of text and numbers"
_TICKS_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def read_parquet(path: Path, requested_columns: Sequence[str]) -> tuple[list[Column], list[str]]:
    """Return the columns, and a note for each duration column, which is converted to seconds."""
    with path.open("rb") as source:
        with wrap_parser_errors(_FORMAT_NAME):
            file = pyarrow.parquet.ParquetFile(source)
            range_indexes = _get_range_indexes(file.schema_arrow) if requested_columns else {}
            # pandas stores an unnamed index as a column.
            names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        names += range_indexes
        header = find_header([names], requested_columns)
        check_size(file.metadata.num_rows, len(header.selected))
        with wrap_parser_errors(_FORMAT_NAME):
            table = file.read(sorted({names[index] for index in header.selected} - range_indexes.keys()))
            for name, labels in range_indexes.items():
                table = table.append_column(name, pa.arange(labels.start, labels.stop, labels.step))
            arrays = {index: table[names[index]] for index in header.selected}
            context = [index for index in header.context if _is_castable_to_text(arrays[index].type)]
            columns = [_convert_column(header.names[i], arrays[i]) for i in header.requested + context]
    return columns, [
        f"The durations in column {header.names[index]!r} are read as seconds."
        for index in header.requested
        if pa.types.is_duration(arrays[index].type)
    ]


def _get_range_indexes(schema: pa.Schema) -> dict[str, range]:
    """Return pandas' named RangeIndex, if any, which is stored in the metadata and not as a column."""
    return {
        index["name"]: range(index["start"], index["stop"], index["step"])
        for index in (schema.pandas_metadata or {}).get("index_columns", ())
        if isinstance(index, dict) and isinstance(index["name"], str) and index["name"] not in schema.names
    }


def _is_castable_to_text(data_type: pa.DataType) -> bool:
    return pa.types.is_primitive(data_type) or data_type in (pa.string(), pa.large_string())


def _convert_column(name: str, cells: pa.ChunkedArray) -> Column:
    if pa.types.is_duration(cells.type):
        ticks = cells.cast(pa.int64()).cast(pa.float64(), safe=False)
        cells = pc.divide(ticks, _TICKS_PER_SECOND[cells.type.unit])
    if pa.types.is_list(cells.type) or pa.types.is_large_list(cells.type):
        cells = _format_lists(cells.combine_chunks())
    text = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    text.validate(full=True)  # the Parquet reader does not validate UTF-8
    stored = None
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type) or pa.types.is_decimal(cells.type):
        # The text is the shortest decimal that rounds to the value: float32(0.1) becomes 0.1, not 0.1000000015.
        stored = text.cast(pa.float64()).to_numpy()
    rows = np.arange(len(cells)) + 1
    return Column(name, text.fill_null(""), rows, stored_numbers=stored, is_null=cells.is_null().to_numpy())


def _format_lists(lists: pa.Array) -> pa.ChunkedArray:
    """Format each list as a JSON array, which is how a cell with several results is written in text files."""
    elements = pc.binary_join_element_wise('"', lists.values.cast(pa.string()), '"', "").fill_null("null")
    joined = pc.binary_join(type(lists).from_arrays(lists.offsets, elements, mask=lists.is_null()), ", ")
    return pa.chunked_array([pc.binary_join_element_wise("[", joined, "]", "")])
