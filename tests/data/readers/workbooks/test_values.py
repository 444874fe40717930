"""Cell values, error cells and the row range of a table."""

import pandas as pd
import pytest
from data.readers.helpers import LONG_LAYOUT
from data.readers.workbooks.helpers import HEADER, read_workbook, write_xlsx
from openpyxl.utils import get_column_letter

from goodarms.data import read_table
from goodarms.data.readers.workbooks.metadata import format_reference


def test_read_table_detects_errors_percentages_and_hidden_columns(formatting_path):
    table = read_table(formatting_path)
    assert (table.arms, table.sums.tolist(), table.missing.tolist()) == (
        ("Osk", "Pell"),
        [1.625, 0.75],
        [0, 2],
    )
    assert table.scale.in_percent
    assert "'helper', 'scratch'" in table.notes[0]


def test_read_table_counts_error_cell_as_missing(xlsx_path):
    write_xlsx(xlsx_path, [["arm", "value", "n"], ["a", 1, 5], ["a", "#REF!", 7]])
    assert read_table(xlsx_path, **LONG_LAYOUT).missing.tolist() == [1]
    assert read_table(xlsx_path, arm="arm", successes="value", total="n").missing.tolist() == [7]


def test_read_table_rejects_error_cell_as_arm_name(xlsx_path):
    with pytest.raises(ValueError, match=r"row 3 .* spreadsheet error"):
        read_table(write_xlsx(xlsx_path, [HEADER, ["a", 1], ["#N/A", 0]]), **LONG_LAYOUT)


def test_read_workbook_keeps_empty_cells_up_to_last_table_row(features_path):
    columns, notes = read_workbook(features_path, ["value", "arm", "value"], "gaps")
    assert [column.name for column in columns] == ["value", "arm", "value"]
    assert [column.rows.tolist() for column in columns] == [[2, 3, 4, 5]] * 3
    assert (columns[2].cells.to_pylist(), notes) == (["1", "", "2", ""], [])


def test_read_workbook_keeps_row_with_only_pandas_index(xlsx_path):
    pd.DataFrame({"value": [1, None, None]}).to_excel(xlsx_path, startrow=3, startcol=2)
    [column], _ = read_workbook(xlsx_path, ["value"], None)
    assert (column.rows.tolist(), column.cells.to_pylist()) == ([5, 6, 7], ["1", "", ""])


def test_format_reference_matches_openpyxl():
    columns = range(16_384)
    assert [format_reference(6, index) for index in columns] == [
        f"{get_column_letter(index + 1)}7" for index in columns
    ]
