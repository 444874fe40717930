"""The memory that a small workbook can allocate."""

import json
import shutil
import struct
import subprocess
import sys

import pytest
from data.readers.workbooks.helpers import (
    FIXTURE_DIRECTORY,
    ODS_HEADER,
    ROWS,
    create_ods_cell,
    create_ods_row,
    replace_bytes,
    write_ods,
    write_xlsx,
)

MEMORY_LIMIT_SCRIPT = """
import json, resource, sys
from pathlib import Path
from goodarms.data.readers.workbooks import read_workbook
from goodarms.exceptions import DataError

def read_row_count(path):
    try:
        return len(read_workbook(Path(path), ["arm", "value"], None)[0][0].rows)
    except DataError as error:
        return str(error)

read_row_count(sys.argv[1])  # lets pyarrow reserve its address space before the limit is set
limit = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + 400_000_000
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
print(json.dumps([read_row_count(path) for path in sys.argv[2:]]))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and sets RLIMIT_AS")
def test_read_workbook_reads_or_rejects_expanding_file_within_400_megabytes(tmp_path):
    def write_stray_cell(reference):
        return write_xlsx(tmp_path / f"{reference}.xlsx", ROWS, cells={reference: "x"})

    def write_repeated_cell(name, value, row_count, column_count):
        cell = create_ods_cell(value, f'table:number-columns-repeated="{column_count}"')
        row = create_ods_row(cell, attributes=f'table:number-rows-repeated="{row_count}"')
        return write_ods(tmp_path / f"{name}.ods", ODS_HEADER + row)

    xlsb_path = shutil.copy(FIXTURE_DIRECTORY / "features.xlsb", tmp_path / "stray.xlsb")
    # Move the BrtRowHdr record of row 20, which holds F20, to the last row.
    replace_bytes(xlsb_path, (struct.pack("<BBI", 0, 25, 19), struct.pack("<BBI", 0, 25, 1_048_575)))
    padded_path = write_xlsx(tmp_path / "padded.xlsx", ROWS)
    replace_bytes(padded_path, (b"<sheetData>", b"<sheetData>" + b" " * 60_000_000))
    # Make the first entry of the short sector table point to itself. The header has the table's sector at byte 60.
    content = bytearray((FIXTURE_DIRECTORY / "formatting.xls").read_bytes())
    struct.pack_into("<i", content, 512 * (1 + struct.unpack_from("<i", content, 60)[0]), 0)
    (cyclic_path := tmp_path / "cyclic.xls").write_bytes(content)
    # A row count if the file is read, and otherwise part of the message.
    expected = {
        write_stray_cell("Z1048576"): "spans A1:Z1048576 but stores only 7 values",
        write_stray_cell("XFD1048576"): "(the outermost: XFD1048576)",
        write_stray_cell("D1048576"): 2,
        write_stray_cell("XFD1"): 2,
        write_xlsx(tmp_path / "styled.xlsx", ROWS, number_formats={"XFD1048576": "0%"}): 2,
        replace_bytes(
            write_xlsx(tmp_path / "merged.xlsx", ROWS, merges=["C4:D5"]), (b"C4:D5", b"C4:XFD1048576")
        ): 2,
        FIXTURE_DIRECTORY / "stray_cell.xls": "spans A1:IV65536",
        cyclic_path: "sector chain of the Workbook stream is cyclic",
        xlsb_path: "spans A1:F1048576",
        write_repeated_cell("values", 1, 1_048_575, 16_384): "spans A1:XFD1048576",
        write_repeated_cell("rows", 1, 10**12, 1): "empty or repeated cells",
        write_repeated_cell("text", "x" * 30_000, 1_000_000, 1): "expand to 29,999,970,000 characters",
        write_repeated_cell("empty", None, 1_048_575, 16_384): 0,
        write_repeated_cell("moderate", 1, 1000, 2): 1000,
        padded_path: "the workbook expands to 60,0",
    }
    command = [
        sys.executable,
        "-c",
        MEMORY_LIMIT_SCRIPT,
        write_xlsx(tmp_path / "plain.xlsx", ROWS),
        *expected,
    ]
    results = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    for (path, expected_result), result in zip(expected.items(), results, strict=True):
        assert result == expected_result or (
            isinstance(expected_result, str) and expected_result in result
        ), path
