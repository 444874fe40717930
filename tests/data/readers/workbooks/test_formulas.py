"""Calculated, uncalculated and stale formulas."""

import shutil
import struct

import pandas as pd
import pytest
from data.readers.workbooks.helpers import (
    FIXTURE_DIRECTORY,
    HEADER,
    ODS_HEADER,
    create_ods_cell,
    create_ods_row,
    read_texts,
    read_workbook,
    replace_bytes,
    write_ods,
    write_xlsx,
)
from openpyxl.worksheet.formula import ArrayFormula

from goodarms.exceptions import DataError

UNCALCULATED_PATTERN = r"cell B2 in column '\w+' holds a formula with no calculated value.*Recalculate Hard"


@pytest.mark.parametrize("engine", ["openpyxl", "xlsxwriter"])
def test_read_workbook_rejects_uncalculated_formula_only_in_requested_column(xlsx_path, engine):
    frame = pd.DataFrame({"arm": ["a", "b"], "doubled": ["=2*C2", "=2*C3"], "value": [1, 2]})
    frame.to_excel(xlsx_path, engine=engine, index=False)
    assert read_workbook(xlsx_path, HEADER, None)[1] == []
    with pytest.raises(DataError, match=UNCALCULATED_PATTERN):
        read_workbook(xlsx_path, ["arm", "doubled"], None)


def test_read_workbook_rejects_uncalculated_formula_in_xls_and_ods(tmp_path):
    row = create_ods_row(create_ods_cell(3), create_ods_cell(None, 'table:formula="of:=2*[.A2]"'))
    for path in (FIXTURE_DIRECTORY / "uncalculated.xls", write_ods(tmp_path / "table.ods", ODS_HEADER + row)):
        with pytest.raises(DataError, match=UNCALCULATED_PATTERN):
            read_workbook(path, [], None)


def test_read_workbook_rejects_placeholder_formula_in_xlsb(tmp_path):
    path = shutil.copy(FIXTURE_DIRECTORY / "features.xlsb", tmp_path / "table.xlsb")
    replace_bytes(path, *((struct.pack("<d", value), bytes(8)) for value in (6, -2)))
    with pytest.raises(DataError, match=UNCALCULATED_PATTERN):
        read_workbook(path, ["result"], "formulas")


def test_read_workbook_rejects_uncalculated_array_formula_in_every_column(xlsx_path):
    write_xlsx(xlsx_path, [HEADER], cells={"A2": ArrayFormula("A2:B3", "={1,2;3,4}")})
    with pytest.raises(DataError, match=UNCALCULATED_PATTERN):
        read_workbook(xlsx_path, ["value"], None)


def test_read_workbook_reads_calculated_formulas(features_path):
    [column], notes = read_workbook(features_path, ["result"], "formulas")
    assert column.stored_numbers.tolist() == [6, 0, -2]
    # LibreOffice, which wrote the .xls and the .ods, does not request recalculation.
    assert ["marked for recalculation" in note for note in notes] == (
        [True] if features_path.suffix in (".xlsx", ".xlsb") else []
    )


def test_read_workbook_notes_all_zero_formulas_without_recalculation_flag(xlsx_path):
    pd.DataFrame({"arm": ["a"], "value": ["=1-1"]}).to_excel(xlsx_path, engine="xlsxwriter", index=False)
    [column], [note] = read_workbook(replace_bytes(xlsx_path, (b'fullCalcOnLoad="1"', b"")), ["value"], None)
    assert column.stored_numbers.tolist() == [0]
    assert "all of them are 0" in note


def test_read_workbook_reads_empty_string_formula_as_empty_cell(xlsx_path, tmp_path):
    write_xlsx(xlsx_path, [HEADER, ["a", '=""']])
    replace_bytes(xlsx_path, (b'<c r="B2"', b'<c r="B2" t="str"'), (b'fullCalcOnLoad="1"', b""))
    cell = '<table:table-cell table:formula="of:=&quot;&quot;"><text:p/></table:table-cell>'
    ods_path = write_ods(tmp_path / "table.ods", ODS_HEADER + create_ods_row(create_ods_cell("a"), cell))
    assert read_texts(xlsx_path) == read_texts(ods_path) == [["a"], [""]]
