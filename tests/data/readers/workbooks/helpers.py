"""Write and read the workbooks of the tests in this directory.

fixtures/formatting.* are one synthetic workbook, saved by LibreOffice and, as .xlsb, by formulon. Its sheet `now`
has two columns of percentages, two error cells and two hidden columns. Its hidden sheet `old` has a hidden row.
fixtures/generate_fixtures.py writes the other fixtures.
"""

import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl

from goodarms.data.readers import workbooks

FIXTURE_DIRECTORY = Path(__file__).parent / "fixtures"
HEADER = ["arm", "value"]
ROWS = [HEADER, ["a", 1], ["b", 2]]
EXPECTED_TEXTS = [["a", "b"], ["1", "2"]]


def read_workbook(path, requested_columns, sheet, label_columns=()):
    """Return the requested columns, without the context columns, and the notes."""
    columns, notes = workbooks.read_workbook(path, requested_columns, sheet, label_columns)
    return columns[: len(requested_columns) or None], notes


def write_xlsx(path, rows, *, merges=(), number_formats=None, cells=None, **workbook_options):
    """Write `rows` with openpyxl. `number_formats` and `cells` are keyed by cell reference."""
    book = openpyxl.Workbook(**workbook_options)
    for row in rows:
        book.active.append(row)
    for reference, value in (cells or {}).items():
        book.active[reference] = value
    for reference, code in (number_formats or {}).items():
        book.active[reference].number_format = code
    for reference in merges:
        book.active.merge_cells(reference)
    book.save(path)
    return path


def rewrite_archive(path, transform):
    """Replace the members of a zip archive with `transform(members)`, a mapping from name to bytes."""
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in transform(members).items():
            archive.writestr(name, content)
    return path


def replace_bytes(path, *replacements):
    """Apply each (old, new) to every member of a zip archive. Each `old` must occur."""

    def transform(members):
        for old, new in replacements:
            assert any(old in content for content in members.values()), old
            members = {name: content.replace(old, new) for name, content in members.items()}
        return members

    return rewrite_archive(path, transform)


def write_ods(path, table_xml, styles_xml=""):
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text")
    )
    content = (
        f"<office:document-content {namespaces}><office:automatic-styles>{styles_xml}</office:automatic-styles>"
        f'<office:body><office:spreadsheet><table:table table:name="data">{table_xml}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    shutil.copy(FIXTURE_DIRECTORY / "features.ods", path)
    return rewrite_archive(path, lambda members: members | {"content.xml": content})


def create_ods_cell(value=None, attributes=""):
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    if value is not None:
        attributes += f' office:value-type="float" office:value="{value}"'
    return f"<table:table-cell {attributes}/>"


def create_ods_row(*cells, attributes=""):
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


ODS_HEADER = create_ods_row(*map(create_ods_cell, HEADER))


def read_texts(path, requested_columns=HEADER, sheet=None):
    columns, _ = read_workbook(path, requested_columns, sheet, label_columns=["arm"])
    return [column.cells.to_pylist() for column in columns]
