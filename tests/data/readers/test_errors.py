"""The exception classes of the readers, and the option syntax in their messages."""

import gzip
import io
from compression import zstd
from zipfile import ZIP_ZSTANDARD, ZipFile

import pandas as pd
import pytest
from data.readers.helpers import LONG_LAYOUT

from goodarms.data import TableOptions, read_table
from goodarms.data.readers.errors import wrap_parser_errors
from goodarms.data.readers.formats import read_columns
from goodarms.exceptions import DataError, InvalidArgumentError
from goodarms.utils.option_syntax import use_option_syntax

CSV = b"arm,value\na,1\n"
PARQUET = pd.DataFrame({"arm": ["first"], "value": [1]}).to_parquet(compression=None)
ZSTD_SIGNATURE = zstd.compress(b"")[:4]


def create_zstd_zip():
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_ZSTANDARD) as archive:
        archive.writestr("table.csv", CSV)
    return buffer.getvalue()


def read_content(path, content, **options):
    path.write_bytes(content)
    return read_columns(path, list(LONG_LAYOUT.values()), TableOptions(**LONG_LAYOUT, **options))


# By file name: the content and the expected message.
MALFORMED_FILES = {
    "truncated.csv.gz": (gzip.compress(CSV)[:-9], r"\.gz archive"),
    "truncated.csv.zst": (zstd.compress(CSV)[:-3], r"\.zst archive"),
    "text.zip": (CSV, r"\.zip archive"),
    "corrupt_member.zip": (create_zstd_zip().replace(ZSTD_SIGNATURE, bytes(4)), r"\.zip archive"),
    "compressed.xlsx.gz": (gzip.compress(CSV), "decompress it first"),
    "text.parquet": (CSV, "Parquet"),
    "corrupt_page.parquet": (PARQUET[:4] + b"\xff" * 8 + PARQUET[12:], "Parquet"),
    "invalid_utf8.parquet": (PARQUET.replace(b"first", b"fi\xffst"), "Parquet"),
    "long_integer.json": (b'[{"arm": "a", "value": %b}]' % (b"1" * 5000), "cannot be read as JSON"),
    "long_integer.jsonl": (b'{}\n{"value": %b}\n' % (b"1" * 5000), "cannot be read as JSON"),
    "scalar_index.json": (b'{"columns": ["arm"], "data": [["a"]], "index": 0}', "one label in 'index'"),
    "surrogate.json": (rb'[{"arm": "\ud800", "value": 1}]', "unpaired surrogate"),
    "long_row.csv": (CSV + b"a,1,2\n", "row 3 has 3"),
}


@pytest.mark.parametrize("name", MALFORMED_FILES)
def test_read_columns_raises_data_error_for_malformed_file(tmp_path, name):
    content, expected_message = MALFORMED_FILES[name]
    with pytest.raises(DataError, match=expected_message):
        read_content(tmp_path / name, content)


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "zip", "xlsx", "parquet"])
def test_read_table_raises_data_error_for_missing_file(tmp_path, suffix):
    with pytest.raises(DataError, match="No such file"):
        read_table(tmp_path / f"missing.{suffix}")


@pytest.mark.parametrize("delimiter", ["ab", "é", "\udcff", '"'])
def test_read_columns_rejects_invalid_delimiter(tmp_path, delimiter):
    with pytest.raises(InvalidArgumentError, match="`delimiter` must be one ASCII character"):
        read_content(tmp_path / "table.csv", CSV, delimiter=delimiter)


@pytest.mark.parametrize(
    ("name", "content", "options", "expected_message"),
    [
        ("table.parquet", PARQUET, {"sheet": "May"}, "omit <sheet>"),
        ("table.jsonl", b"{}\n{}\n", {"sheet": "May"}, "omit <sheet>"),
        ("table.json", b"1", {}, "<value> or <columns>"),
        ("table.csv", CSV, {"encoding": "unknown"}, "set <encoding>"),
    ],
    ids=["parquet", "jsonl", "json", "csv"],
)
def test_read_columns_formats_options_in_current_syntax(tmp_path, name, content, options, expected_message):
    with use_option_syntax(lambda option, _: f"<{option}>"), pytest.raises(DataError, match=expected_message):
        read_content(tmp_path / name, content, **options)


def test_wrap_parser_errors_converts_rust_panic():
    class PanicException(BaseException):
        pass

    with pytest.raises(DataError, match="index out of bounds"), wrap_parser_errors("a workbook"):
        raise PanicException("index out of bounds")


@pytest.mark.parametrize("error", [KeyboardInterrupt(), MemoryError(), DataError("limit exceeded")], ids=repr)
def test_wrap_parser_errors_propagates_unrelated_exception(error):
    with pytest.raises(type(error)) as raised, wrap_parser_errors("a workbook"):
        raise error
    assert raised.value is error
