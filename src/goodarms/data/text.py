"""Normalize a user's text, and format it for messages."""

import re
import unicodedata
from collections.abc import Sequence

# Limits on what a message quotes.
_MAX_TEXT_LENGTH, _MAX_LISTED_NAMES = 60, 12


def convert_cell_to_text(cell: object) -> str:
    """Convert a typed cell to text. A whole float loses its `.0`, since a workbook stores the arm 7 as 7.0."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).strip()


def normalize_name(name: str) -> str:
    """Return `name` stripped and in NFC, with plain spaces and LF line ends."""
    plain = name.replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", plain).strip()


def fold_name(name: str) -> str:
    """Return the key under which a column name is matched: normalized, and ignoring letter case."""
    return normalize_name(name).casefold()


def split_camel_case(heading: str) -> str:
    """Convert `errorPercent` to `error Percent`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)


def truncate_text(text: str) -> str:
    """Truncate `text` to a length that fits a message."""
    return text if len(text) <= _MAX_TEXT_LENGTH else text[: _MAX_TEXT_LENGTH - 1] + "…"


def format_count(count: int, noun: str) -> str:
    """Format `count` with the singular or plural of `noun`, as in "1 arm" or "1,200 arms"."""
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def format_names(names: Sequence[str]) -> str:
    """Format the first few `names` as a quoted list."""
    listed = ", ".join(repr(truncate_text(name)) for name in names[:_MAX_LISTED_NAMES])
    return listed + ", …" * (len(names) > _MAX_LISTED_NAMES)
