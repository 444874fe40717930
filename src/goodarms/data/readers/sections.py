"""Split a text file at section titles such as `[Results]`, which laboratory instruments export."""

import re
from itertools import pairwise
from typing import NamedTuple

_TITLE = re.compile(rb'^"?\[([^\[\]\r\n]+)\]"?[,;\t| ]*\r?$', re.MULTILINE)


class Section(NamedTuple):
    """A part of a text file. `title` is empty for the part before the first title."""

    title: str
    content: bytes
    row_offset: int  # the number of lines before the section


def split_sections(content: bytes) -> list[Section]:
    """Return the untitled first part of `content`, followed by each titled section."""
    titles = list(_TITLE.finditer(content)) if b"]" in content else []
    bounds = [0, *(title.start() for title in titles), len(content)]
    sections, row_offset = [], 0
    for title, (start, end) in zip([None, *titles], pairwise(bounds), strict=True):
        # The title's line is kept as an empty line, which preserves the row numbers.
        text = content[title.end() if title else start : end]
        sections.append(Section(title[1].decode().strip() if title else "", text, row_offset))
        row_offset += text.count(b"\n") if titles else 0
    return sections
