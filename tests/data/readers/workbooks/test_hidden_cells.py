"""Hidden rows, columns and sheets."""

import pytest
from data.readers.workbooks.helpers import (
    FIXTURE_DIRECTORY,
    HEADER,
    create_ods_cell,
    create_ods_row,
    read_texts,
    read_workbook,
    replace_bytes,
    write_ods,
    write_xlsx,
)

from goodarms.data import read_table
from goodarms.exceptions import DataError


def test_read_table_reads_requested_hidden_column(formatting_path):
    table = read_table(formatting_path, columns=["helper", "scratch"])
    assert (table.sums.tolist(), table.scale.in_percent) == ([28, 325], False)


def test_read_table_skips_hidden_sheet_and_rejects_hidden_row(formatting_path):
    with pytest.raises(ValueError, match=r"hidden sheet \('old'\) is read only if `sheet` names it"):
        read_table(formatting_path, arm="lot", value="ok")
    with pytest.raises(ValueError, match=r"row 3 .* hidden or filtered out"):
        read_table(formatting_path, arm="lot", value="ok", sheet="old")


def test_read_workbook_accepts_empty_hidden_row(xlsx_path):
    write_xlsx(xlsx_path, [HEADER, ["a", 2], [None, None, "remark"], ["a", 5]])
    replace_bytes(xlsx_path, (b'<row r="3"', b'<row r="3" hidden="1"'))
    assert read_texts(xlsx_path) == [["a", "", "a"], ["2", "", "5"]]


@pytest.mark.parametrize("suffix", ["xlsx", "xlsb", "xls", "ods"])
def test_read_workbook_treats_zero_height_and_width_as_hidden(tmp_path, suffix):
    rows, path = [["a", "b", "c"], [1, 2, 3], [None, 4, None]], tmp_path / f"table.{suffix}"
    if suffix == "xlsx":
        replace_bytes(
            write_xlsx(path, rows),
            (b'<row r="3"', b'<row r="3" ht="0" customHeight="1"'),
            (b"<sheetData>", b'<cols><col min="2" max="2" width="0" customWidth="1"/></cols><sheetData>'),
        )
    elif suffix == "ods":
        write_ods(
            path,
            '<table:table-column/><table:table-column table:style-name="co0"/><table:table-column/>'
            + "".join(create_ods_row(*map(create_ods_cell, row)) for row in rows[:2])
            + create_ods_row(*map(create_ods_cell, rows[2]), attributes='table:style-name="ro0"'),
            '<style:style style:name="co0"><style:table-column-properties style:column-width="0cm"/></style:style>'
            '<style:style style:name="ro0"><style:table-row-properties style:row-height="0.0in"/></style:style>',
        )
    else:
        path = FIXTURE_DIRECTORY / f"zero_sizes.{suffix}"
    columns, notes = read_workbook(path, [], None)
    assert [column.name for column in columns] == ["a", "c"]
    assert notes == ["Hidden columns were skipped: 'b'. Select them with `columns`."]
    with pytest.raises(DataError, match=r"row 3 of column 'b' holds '4', but that row is hidden"):
        read_workbook(path, ["b"], None)
