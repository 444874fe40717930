"""Variants of the file formats, and encrypted or corrupt files."""

import random
import shutil
from zipfile import ZipFile

import pytest
import xlsxwriter
from data.readers.workbooks.helpers import (
    EXPECTED_TEXTS,
    FIXTURE_DIRECTORY,
    HEADER,
    ROWS,
    read_texts,
    read_workbook,
    replace_bytes,
    rewrite_archive,
    write_xlsx,
)

from goodarms.data import read_table
from goodarms.exceptions import DataError


@pytest.fixture
def percentages_path(xlsx_path):
    return write_xlsx(xlsx_path, [HEADER, ["a", 0.5]], number_formats={"B2": "0.0%"})


def test_read_workbook_reads_strict_open_xml(percentages_path):
    transitional, strict = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    replace_bytes(
        percentages_path,
        (transitional + b"spreadsheetml/2006/main", strict + b"spreadsheetml/main"),
        (transitional + b"officeDocument/2006/relationships", strict + b"officeDocument/relationships"),
    )
    assert read_texts(percentages_path) == [["a"], ["50%"]]


def test_read_workbook_ignores_pivot_cache(percentages_path):
    relationship_type = b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    cache = b'<pivotCache xmlns:r="%b" cacheId="1" r:id="p"/>' % relationship_type
    link = b'<Relationship Id="p" Type="%b/pivotCacheDefinition" Target="cache.xml"/>' % relationship_type
    replace_bytes(
        percentages_path,
        (b"</workbook>", b"<pivotCaches>%b</pivotCaches></workbook>" % cache),
        (b'Target="styles.xml" Id="rId2" />', b'Target="styles.xml" Id="rId2" />' + link),
    )
    definition = '<pivotCacheDefinition attributeFromALaterVersion="1"/>'
    rewrite_archive(percentages_path, lambda members: members | {"xl/cache.xml": definition})
    assert read_texts(percentages_path) == [["a"], ["50%"]]


def test_read_workbook_reads_rows_and_cells_without_references(percentages_path):
    replace_bytes(percentages_path, *((b' r="%b"' % name, b"") for name in (b"1", b"2", b"A2", b"B2")))
    assert read_texts(percentages_path) == [["a"], ["50%"]]


def test_read_workbook_ignores_case_of_part_names(percentages_path):
    replace_bytes(percentages_path, (b"worksheets/sheet1.xml", b"worksheets/Sheet1.xml"))
    assert read_texts(percentages_path) == [["a"], ["50%"]]


def test_read_workbook_applies_number_format_of_xlsb_short_cell(tmp_path):
    path = shutil.copy(FIXTURE_DIRECTORY / "features.xlsb", tmp_path / "table.xlsb")
    with ZipFile(path) as archive:
        content = archive.read("xl/worksheets/sheet2.bin")
    # BrtCellReal is type 5, with 16 bytes. BrtShortReal is type 16, and omits the column index.
    start = content.index(bytes([5, 16, 1, 0, 0, 0]))
    record = content[start : start + 18]
    replace_bytes(path, (record, bytes([16, 12]) + record[6:]))
    assert read_texts(path, ["lap"], "durations") == [["129600", "84.5", "90000", "84", "-43200"]]


def test_read_table_detects_workbook_format_from_content(formatting_path, tmp_path):
    assert read_table(shutil.copy(formatting_path, tmp_path / "renamed.xls")).sums.tolist() == [1.625, 0.75]


def test_read_workbook_skips_xlsx_chart_sheet(xlsx_path):
    with xlsxwriter.Workbook(xlsx_path) as book:
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=data!$B$2:$B$3"})
        book.add_chartsheet("chart").set_chart(chart)
        sheet = book.add_worksheet("data")
        for index, row in enumerate(ROWS):
            sheet.write_row(index, 0, row)
    assert read_texts(xlsx_path) == EXPECTED_TEXTS
    with pytest.raises(DataError, match="sheet 'chart' is a chart"):
        read_texts(xlsx_path, sheet="chart")


def test_read_workbook_skips_xlsb_chart_sheet(tmp_path):
    path = shutil.copy(FIXTURE_DIRECTORY / "features.xlsb", tmp_path / "table.xlsb")
    replace_bytes(
        path, (b'worksheet" Target="worksheets/sheet1.bin', b'chartsheet" Target="chartsheets/sheet1.bin')
    )
    # BrtBeginSheet and BrtEndSheet, with no cell table between them.
    rewrite_archive(
        path, lambda members: members | {"xl/chartsheets/sheet1.bin": b"\x81\x01\x00\x82\x01\x00"}
    )
    assert read_texts(path, ["result"]) == [["6", "0", "-2"]]


def test_read_workbook_rejects_encrypted_file(tmp_path):
    ods_path = shutil.copy(FIXTURE_DIRECTORY / "features.ods", tmp_path / "table.ods")
    entry = b'<manifest:file-entry manifest:full-path="content.xml"><manifest:encryption-data/></manifest:file-entry>'
    replace_bytes(ods_path, (b"</manifest:manifest>", entry + b"</manifest:manifest>"))
    # Turn the InterfaceHdr record, which follows BOF, into FilePass.
    xls_path = tmp_path / "table.xls"
    content = (FIXTURE_DIRECTORY / "features.xls").read_bytes()
    xls_path.write_bytes(content.replace(b"\xe1\x00\x02\x00", b"\x2f\x00\x02\x00", 1))
    for path in (FIXTURE_DIRECTORY / "encrypted.xlsx", ods_path, xls_path):
        with pytest.raises(DataError, match="password-protected"):
            read_workbook(path, [], None)


def test_read_workbook_rejects_truncated_file(features_path, tmp_path):
    content, path = features_path.read_bytes(), tmp_path / features_path.name
    for length in [0, *random.Random(0).sample(range(len(content) // 2), 10)]:
        path.write_bytes(content[:length])
        with pytest.raises(DataError, match="cannot be read as a workbook"):
            read_workbook(path, HEADER, "merged")
