"""Merged labels, results and headings."""

import pandas as pd
import pytest
from data.readers.workbooks.helpers import (
    EXPECTED_TEXTS,
    HEADER,
    ODS_HEADER,
    create_ods_cell,
    create_ods_row,
    read_texts,
    read_workbook,
    write_ods,
    write_xlsx,
)

from goodarms.exceptions import DataError


def test_read_workbook_repeats_merged_label_and_reads_merged_result_once(features_path):
    (arm, value), [note] = read_workbook(features_path, HEADER, "merged", label_columns=["ARM"])
    assert list(
        zip(arm.rows.tolist(), arm.cells.to_pylist(), value.stored_numbers.tolist(), strict=True)
    ) == [
        (2, "10", 1),
        (4, "10", 2),
        (5, "b", 3),
        (6, "b", 4),
        (7, "c", 5),
    ]
    assert "B2:B3" in note


def test_read_workbook_repeats_merged_value_only_in_label_columns(features_path):
    (arm, _), _ = read_workbook(features_path, HEADER, "merged")
    assert arm.cells.to_pylist() == ["10", "", "b", "", "c"]


def test_read_workbook_reads_pandas_multi_index_as_labels(xlsx_path):
    frame = pd.DataFrame({"arm": list("aaabb"), "trial": [1, 2, 3, 1, 2], "value": [5, 6, 7, 8, 9]})
    frame.set_index(["arm", "trial"]).to_excel(xlsx_path, merge_cells=True)
    assert read_texts(xlsx_path) == [list("aaabb"), list("56789")]


@pytest.mark.parametrize(
    ("rows", "merges", "expected"),
    [
        pytest.param([["a", "pass"], ["b"]], ["B2:B3"], [["a", "b"], ["pass", ""]], id="result of two arms"),
        pytest.param([["a", 1]], ["A2:A4"], [["a"] * 3, ["1", "", ""]], id="label below the last result"),
        pytest.param(
            [["a", "NA", 1], [None, None, 2]], ["A2:A3", "B2:B3"], [["a", "a"], ["NA", ""]], id="trials"
        ),
        pytest.param(
            [[None, None, "unit"], ["a", 1]], ["A1:A2", "B1:B2"], [["a"], ["1"]], id="two-row header"
        ),
        pytest.param([["a", 1], ["b", 2]], ["B1:C1", "B2:C2", "B3:C3"], EXPECTED_TEXTS, id="wide cells"),
    ],
)
def test_read_workbook_reads_merged_layout_as_displayed(xlsx_path, rows, merges, expected):
    assert read_texts(write_xlsx(xlsx_path, [[*HEADER, "trial"], *rows], merges=merges)) == expected


def test_read_workbook_finds_vertically_merged_heading_in_its_last_row(xlsx_path):
    rows = [["arm", "measurements"], [None, "value", "other"], ["a", 1, 0], ["b", 2, 0]]
    assert read_texts(write_xlsx(xlsx_path, rows, merges=["A1:A2", "B1:C1"])) == EXPECTED_TEXTS


def test_read_workbook_rejects_heading_merged_over_two_value_columns(xlsx_path):
    with pytest.raises(DataError, match="heading 'value' is merged over B1:C1"):
        read_texts(write_xlsx(xlsx_path, [HEADER, ["a", 1, 2]], merges=["B1:C1"]))


def test_read_workbook_repeats_merged_range_of_repeated_ods_row(tmp_path):
    covered = '<table:covered-table-cell office:value-type="float" office:value="99"/>'
    anchor = create_ods_cell(1, 'table:number-columns-spanned="2"')
    row = create_ods_row(anchor, covered, attributes='table:number-rows-repeated="3"')
    assert read_texts(write_ods(tmp_path / "table.ods", ODS_HEADER + row)) == [["1"] * 3, [""] * 3]
