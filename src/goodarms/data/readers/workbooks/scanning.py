"""Select the scanner by a workbook's signature, and reject a file that exceeds the memory limits."""

import io
from functools import partial
from zipfile import ZipFile

from goodarms.data.readers.errors import wrap_parser_errors
from goodarms.data.readers.workbooks.metadata import SheetMetadata, UnsupportedWorkbookError, check_extents
from goodarms.data.readers.workbooks.ods import scan_ods
from goodarms.data.readers.workbooks.opc import WorkbookPackage
from goodarms.data.readers.workbooks.xlsb import scan_xlsb
from goodarms.data.readers.workbooks.xlsx import scan_xlsx
from goodarms.exceptions import DataError
lazy from goodarms.data.readers.workbooks.xls import scan_xls

MAX_UNCOMPRESSED_BYTES = 2_000_000_000
# Deflate reaches about 1,000 on one repeated byte. The ratio is not limited below RATIO_CHECK_MIN_BYTES.
MAX_COMPRESSION_RATIO = 400
RATIO_CHECK_MIN_BYTES = 50_000_000
_ZIP_SIGNATURE, _COMPOUND_FILE_SIGNATURE = b"PK", b"\xd0\xcf\x11\xe0"

wrap_workbook_errors = partial(wrap_parser_errors, "a workbook", "Save it again as .xlsx or CSV")


def scan_workbook(content: bytes, requested_sheet: str | None) -> dict[str, SheetMetadata]:
    """Return, by name, the metadata of every worksheet that calamine loads to read `requested_sheet`.

    A `requested_sheet` of None stands for every visible worksheet.
    """
    if not content.startswith((_ZIP_SIGNATURE, _COMPOUND_FILE_SIGNATURE)):
        raise DataError(
            "the file cannot be read as a workbook: it is neither a zip archive nor an OLE compound file. "
            "If it is delimited text, rename it to .csv; otherwise save it again as .xlsx"
        )
    is_archive = content.startswith(_ZIP_SIGNATURE)
    with wrap_workbook_errors():
        sheets = _scan_archive(content, requested_sheet) if is_archive else scan_xls(content)
    check_extents(sheets)
    return sheets


def _scan_archive(content: bytes, requested_sheet: str | None) -> dict[str, SheetMetadata]:
    with ZipFile(io.BytesIO(content)) as archive:
        _check_uncompressed_size(archive)
        if {"content.xml", "encrypted-package"}.intersection(archive.namelist()):
            return scan_ods(archive)
        package = WorkbookPackage(archive)
        return (scan_xlsb if package.workbook_part.endswith(".bin") else scan_xlsx)(package, requested_sheet)


def _check_uncompressed_size(archive: ZipFile) -> None:
    members = archive.infolist()
    total_size = sum(member.file_size for member in members)
    compressed_size = sum(member.compress_size for member in members)
    limit = min(max(RATIO_CHECK_MIN_BYTES, MAX_COMPRESSION_RATIO * compressed_size), MAX_UNCOMPRESSED_BYTES)
    if total_size > limit:
        raise UnsupportedWorkbookError(
            f"the workbook expands to {total_size:,} bytes, which exceeds the limit of {limit:,} for a file "
            "of its size. Save the table as CSV"
        )
