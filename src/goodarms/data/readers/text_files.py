"""Read a text file, which may be compressed, or standard input, and transcode it to UTF-8."""

import sys
from collections.abc import Callable, Iterator
from compression import bz2, gzip, lzma, zstd
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import ZipFile

import chardet

from goodarms.data.readers.errors import wrap_parser_errors
from goodarms.exceptions import DataError
from goodarms.utils.option_syntax import format_option

STANDARD_INPUT = Path("-")
MAX_BYTES = 2_000_000_000
_CHUNK_BYTES = 1 << 24
# A table has too little text to distinguish rarer encodings than these.
_UNICODE_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_WINDOWS_CODE_PAGES = ["cp1252", "cp1251", "cp932", "gb18030", "cp949"]


def _open_only_member(path: Path) -> IO[bytes]:
    with ZipFile(path) as archive:
        # macOS adds a metadata entry for each file.
        names = [
            name for name in archive.namelist() if not (name.endswith("/") or name.startswith("__MACOSX/"))
        ]
        if len(names) != 1:
            raise DataError(f"the archive contains {len(names)} files, expected 1; extract the table first")
        return archive.open(names[0])


_DECOMPRESSORS: dict[str, Callable] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
    ".zip": _open_only_member,
}


def get_format_suffix(path: Path) -> str:
    """Return the suffix that identifies the content's format: ".csv" for `a.csv.gz`."""
    if path.suffix.lower() == ".zip":
        with _open_compressed(path) as member:
            return Path(member.name).suffix.lower()
    return Path(path.stem if is_compressed(path) else path).suffix.lower()


def is_compressed(path: Path) -> bool:
    """Return whether the suffix of `path` identifies a supported compression format."""
    return path.suffix.lower() in _DECOMPRESSORS


def check_byte_count(byte_count: int) -> None:
    """Raise DataError if `byte_count` exceeds MAX_BYTES."""
    if byte_count > MAX_BYTES:
        raise DataError(f"the file has more than {MAX_BYTES:,} bytes, the limit; use counts per arm instead")


def read_as_utf8(path: Path, encoding: str | None) -> tuple[bytes, list[str]]:
    """Return the text as UTF-8, and notes. If `encoding` is None, detect it, and note it unless it is Unicode."""
    content, notes = _read_bytes(path), []
    if encoding is None:
        candidates = _UNICODE_ENCODINGS + _WINDOWS_CODE_PAGES
        detection = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=candidates)
        encoding = detection["encoding"] or "utf-8"  # chardet classifies control characters as binary
        if not (content.isascii() or encoding.lower().startswith("utf")):
            option = format_option("encoding")
            notes.append(f"The text was read as {encoding}. If names look wrong, use {option}.")
    try:
        return content.decode(encoding).removeprefix("\ufeff").encode(), notes
    except (LookupError, ValueError) as error:
        remedy = f"set {format_option('encoding')}"
        raise DataError(f"the file cannot be read as {encoding} text ({error}); {remedy}") from None


def _read_bytes(path: Path) -> bytes:
    if path == STANDARD_INPUT:
        return _read_stream(sys.stdin.buffer)
    check_byte_count(path.stat().st_size)
    with _open_compressed(path) if is_compressed(path) else path.open("rb") as stream:
        return _read_stream(stream)


def _read_stream(stream: IO[bytes]) -> bytes:
    """Read `stream` in chunks, because `read(MAX_BYTES)` preallocates MAX_BYTES."""
    content = bytearray()
    while chunk := stream.read(_CHUNK_BYTES):
        check_byte_count(len(content) + len(chunk))
        content += chunk
    return content.take_bytes()


@contextmanager
def _open_compressed(path: Path) -> Iterator[IO[bytes]]:
    suffix = path.suffix.lower()
    with wrap_parser_errors(f"a {suffix} archive"), _DECOMPRESSORS[suffix](path) as file:
        yield file
