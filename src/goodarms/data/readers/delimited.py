"""Read columns from CSV, TSV and other delimited text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import batched, islice
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from goodarms.data.cells.columns import Column, check_size
from goodarms.data.cells.headers import Header, HeaderNotFoundError
from goodarms.data.cells.values import is_possible_result
from goodarms.data.options import TableOptions
from goodarms.data.readers.delimiters import create_reader, locate_header
from goodarms.data.readers.errors import create_ambiguity_error
from goodarms.data.readers.sections import Section, split_sections
from goodarms.data.rows.annotations import describe_skipped_rows, has_footnote_marker, is_footnote
from goodarms.data.text import format_names, truncate_text
from goodarms.exceptions import DataError

# A batch this small is freed before the garbage collector traverses it.
_BATCH_ROW_COUNT = 500
_LINE_BREAK = re.compile(r"\r\n?|\n")


def read_delimited(
    content: bytes, requested_columns: Sequence[str], options: TableOptions
) -> tuple[list[Column], list[str]]:
    """Return the columns of the table in UTF-8 `content`, and notes on what was skipped."""
    section, header, delimiter = _select_section(content, requested_columns, options)
    parser = _TableParser(section, header, delimiter, options)
    columns = parser.parse_columns()
    return columns, [f"The section {section.title!r} was read."] * bool(section.title) + parser.notes


def _select_section(
    content: bytes, requested_columns: Sequence[str], options: TableOptions
) -> tuple[Section, Header, str]:
    """Return the section, its header and its delimiter: `options.sheet`, or the one with `requested_columns`."""
    untitled, *sections = split_sections(content)
    if options.sheet is not None:
        titles = [section.title for section in sections]
        sections = [section for section in sections if section.title.casefold() == options.sheet.casefold()]
        if not sections:
            available = format_names(titles) or "none"
            raise DataError(f"there is no section [{options.sheet}]. The sections are {available}")
        if len(sections) > 1:
            raise DataError(
                f"{len(sections)} sections have the title [{options.sheet}]; save them as separate files"
            )
        return sections[0], *locate_header(sections[0].content, requested_columns, options.delimiter)
    matches = []
    for section in [untitled, *sections] if sections else []:
        with suppress(HeaderNotFoundError):
            matches.append((section, *locate_header(section.content, requested_columns, options.delimiter)))
            if section is untitled and requested_columns:
                break
    # Under an untitled header, a line such as `[control]` may be a row.
    if not matches or not matches[0][0].title:
        return Section("", content, 0), *locate_header(content, requested_columns, options.delimiter)
    # `[Plate 2]` may continue `[Plate 1]` without a header of its own.
    title_stems = {_strip_digits(section.title) for section, *_ in matches}
    titles = [section.title for section in sections if _strip_digits(section.title) in title_stems]
    if len(titles) > 1:
        raise create_ambiguity_error("sections", titles)
    return matches[0]


def _strip_digits(title: str) -> str:
    return re.sub(r"\d", "", title)


class _TableParser:
    """A parser for the rows after a header. It rejects rows that cannot be aligned with the header."""

    def __init__(self, section: Section, header: Header, delimiter: str, options: TableOptions) -> None:
        self._content, self._delimiter = section.content, delimiter
        self._header_row = section.row_offset + header.row
        self._data_row_offset = header.row
        self._has_column_per_arm = options.has_column_per_arm
        # With the space delimiter, the index of the empty cell in a short row is ambiguous.
        self._allows_short_rows = not options.arm and delimiter != " "
        self._header = self._add_row_name_column(header)
        self._empty_rows: list[int] = []
        self.notes: list[str] = []

    def parse_columns(self) -> list[Column]:
        """Return the header's selected columns."""
        header, reader = self._header, create_reader(self._content, self._delimiter)
        check_size(self._content.count(b"\n"), len(header.selected))
        *_, header_cells = islice(reader, self._data_row_offset)
        self._check_quotes(header_cells, self._header_row, allows_short_rows=False)
        chunks: list[list[pa.Array]] = [[] for _ in header.selected]
        row_count, line_count = 0, reader.line_num
        for batch in batched(reader, _BATCH_ROW_COUNT, strict=False):
            first_row = self._header_row + 1 + row_count
            if reader.line_num - line_count != len(batch):  # some row spans several lines
                for row, cells in enumerate(batch, first_row):
                    self._check_quotes(cells, row, self._allows_short_rows)
            line_count = reader.line_num
            if set(map(len, batch)) != {len(header.names)}:
                batch = tuple(self._align_rows(batch, first_row, reader))
            for index, column_chunks in zip(header.selected, chunks, strict=True):
                column_chunks.append(pa.array(list(map(itemgetter(index), batch)), pa.large_string()))
            row_count += len(batch)
        rows = np.arange(row_count) + self._header_row + 1
        return [self._build_column(header.names[index], chunks.pop(0), rows) for index in header.selected]

    def _build_column(self, name: str, chunks: list[pa.Array], rows: np.ndarray) -> Column:
        cells = pc.utf8_trim_whitespace(pa.chunked_array(chunks, pa.large_string()).combine_chunks())
        column = Column(name, pa.chunked_array([cells]), rows, self._delimiter == ";")
        is_data_row = np.ones(len(rows), bool)
        is_data_row[np.array(self._empty_rows, np.int64) - self._header_row - 1] = False
        if len(self._header.names) > 1:
            return column.select_rows(is_data_row)
        # With one column, an empty line is an empty cell, and `""` is how pandas writes a missing value.
        return replace(column, is_null=is_data_row & ~column.is_filled)

    def _add_row_name_column(self, header: Header) -> Header:
        """Return `header` with an unnamed first column if the rows start with R's row numbers.

        With the comma delimiter this is rejected, because decimal commas also add a cell to each row.
        """
        reader = create_reader(self._content, self._delimiter)
        rows = [row for row in islice(reader, header.row, header.row + 100) if row]
        if not rows or any(len(row) != len(header.names) + 1 or not row[-1].strip() for row in rows):
            return header
        labels = [row[0] for row in rows]
        if self._delimiter == "," or not all(map(str.isdecimal, labels)) or len(set(labels)) < len(labels):
            raise DataError(
                f"the header has {len(header.names)} cells, which is one cell short: row {self._header_row + 1} "
                f"has {truncate_text(self._delimiter.join(rows[0]))!r}. If the first column has row names, as R writes "
                "them, give it a name. Otherwise quote each cell that contains the delimiter"
            )
        requested, context = ([index + 1 for index in group] for group in (header.requested, header.context))
        return Header(header.row, ["", *header.names], requested, context)

    def _check_quotes(self, cells: list[str], row: int, allows_short_rows: bool) -> None:
        """Raise DataError if a quoted cell may contain other rows, as it does between two ditto marks.

        The criterion is that two or more lines of the row could each be a row of results.
        """
        if not _LINE_BREAK.search("".join(cells)):
            return
        header, delimiter = self._header, self._delimiter
        text = delimiter.join(
            cell if _LINE_BREAK.search(cell) else cell.replace(delimiter, "") for cell in cells
        )
        lines = (line.split(delimiter) for line in _LINE_BREAK.split(text) if line.strip())
        # The last requested column always contains results.
        result_indices = header.requested if self._has_column_per_arm else header.requested[-1:]
        row_like_lines = (
            line
            for line in lines
            if (allows_short_rows or len(line) >= len(header.names))
            and any(is_possible_result(line[index]) for index in result_indices if index < len(line))
        )
        if len(list(islice(row_like_lines, 2))) == 2:
            raise DataError(
                f"row {row} opens a quotation mark that encloses the following lines, which look like rows. "
                "Delete the mark or, if those lines are one cell, remove the line breaks"
            )

    def _align_rows(
        self, batch: Sequence[list[str]], first_row: int, reader: Iterator[list[str]]
    ) -> Iterator[list[str]]:
        """Yield each row with at least the header's width, up to the end of the table."""
        width = len(self._header.names)
        for index, cells in enumerate(batch):
            is_short = len(cells) < width
            if not "".join(cells).strip():
                self._empty_rows += [first_row + index] * is_short
            elif (is_short and not self._allows_short_rows) or "".join(cells[width:]).strip():
                self._skip_trailing_rows([cells, *batch[index + 1 :], *reader], first_row + index)
                return
            yield cells + [""] * (width - len(cells))

    def _skip_trailing_rows(self, rows: list[list[str]], first_row: int) -> None:
        """Skip `rows`, of which the first is misaligned, if they are footnotes, truncated or another table."""
        width, cells = len(self._header.names), rows[0]
        text = self._delimiter.join(cells)
        nonempty_rows = {row: line for row, line in enumerate(rows, first_row) if "".join(line).strip()}
        if all(map(self._is_footnote, nonempty_rows.values())):
            note = describe_skipped_rows("a footnote", list(nonempty_rows), text)
        elif len(rows) == 1 and len(cells) < width and not self._content.endswith((b"\n", b"\r")):
            note = f"Row {first_row}, the last, is truncated and was skipped: {truncate_text(text)!r}."
        elif first_row - 1 in self._empty_rows[-1:] and self._is_other_table(list(nonempty_rows.values())):
            note = f"Another table starts in row {first_row}, with {truncate_text(text)!r}. It was not read."
        else:
            hint = "; quote each cell that contains the delimiter" * (len(cells) > width)
            raise DataError(
                f"the header has {width} cells, but row {first_row} has {len(cells)}: {truncate_text(text)!r}{hint}"
            )
        self.notes.append(note)

    def _is_footnote(self, cells: list[str]) -> bool:
        """Return whether the first cell is a footnote. A later cell may be a comment on a result."""
        if self._delimiter == " ":
            return has_footnote_marker(" ".join(cells))
        is_sentence = is_footnote(cells[0]) and not any(map(is_possible_result, filter(None, cells[1:])))
        return has_footnote_marker(cells[0]) or is_sentence

    def _is_other_table(self, rows: list[list[str]]) -> bool:
        """Return whether `rows` have a separate header that lacks the requested columns."""
        names = {self._header.names[index].casefold() for index in self._header.requested}
        return (
            len(rows) > 1
            and not any(map(is_possible_result, rows[0]))
            and all(len(cells) != len(self._header.names) for cells in rows)
            and not any(names <= {cell.strip().casefold() for cell in cells} for cells in rows)
        )
