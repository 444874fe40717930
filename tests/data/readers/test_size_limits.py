"""The limits on the column count and on memory."""

import gzip
import tracemalloc

import pytest
from data.readers.helpers import LONG_LAYOUT

from goodarms.data import read_table


def test_read_table_rejects_too_many_columns(read_content):
    names = ",".join(f"c{index}" for index in range(100_001))
    with pytest.raises(ValueError, match="100,001 columns, and the limit is 100,000"):
        read_content(f"{names}\n{'1,' * 100_000}1\n")


def test_read_table_does_not_preallocate_for_compressed_file(tmp_path):
    (path := tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"arm,value\na,1\n"))
    read_table(path, **LONG_LAYOUT)
    tracemalloc.start()
    read_table(path, **LONG_LAYOUT)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 100e6
