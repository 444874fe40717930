"""Find the header among a table's first rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from goodarms.data.cells.columns import check_size
from goodarms.data.text import fold_name, format_names, normalize_name, split_camel_case
from goodarms.exceptions import DataError

MAX_ROWS_ABOVE_HEADER = 100
_MAX_IDENTIFIER_COLUMNS = 3
_IDENTIFIER_HEADING = re.compile(
    r"(^|[\W_])(id|uuid|guid|identifier|barcode|serial[\W_]*n[a-z]*\.?)$|^id[\W_][a-z]{3}", re.IGNORECASE
)


@dataclass(frozen=True)
class Header:
    """The row that names the columns."""

    row: int  # counted from 1
    names: list[str]
    requested: list[int]  # the indexes of the requested columns
    # The indexes of the first other column and of identifier columns. They expose total rows and repeated rows.
    context: list[int]

    @property
    def selected(self) -> list[int]:
        """The indexes of all the columns to read."""
        return self.requested + self.context


class HeaderNotFoundError(DataError):
    """No row names the requested columns."""


def is_identifier(heading: str) -> bool:
    """Return whether `heading` names an identifier, as `id`, `Sample ID` and `userId` do."""
    return bool(_IDENTIFIER_HEADING.search(split_camel_case(heading)))


def find_header(
    rows: Iterable[Sequence[str]],
    requested_columns: Sequence[str],
    row_count: int = MAX_ROWS_ABOVE_HEADER + 1,
) -> Header:
    """Return the first of `row_count` rows that names all `requested_columns`.

    If no column is requested, return the first row that is not a title.
    """
    if not requested_columns:
        return _find_first_table_row(list(islice(rows, row_count)))
    requested_names = list(map(normalize_name, requested_columns))
    keys = set(map(str.casefold, requested_names))
    best_match: tuple[tuple[int, int], int, list[str]] = (0, 0), 0, []
    for row, cells in enumerate(islice(rows, row_count), 1):
        names = list(map(normalize_name, cells))
        found = keys.intersection(name.casefold() for name in names)
        if found == keys and any(names):
            indexes = _find_indexes(names, requested_names, row)
            return Header(row, names, indexes, _select_context(names, indexes))
        if (score := (len(found - {""}), 0 if found - {""} else sum(map(bool, names)))) > best_match[0]:
            best_match = score, row, names
    _, row, names = best_match
    if not names:
        raise HeaderNotFoundError("there is no table in it")
    present = set(map(str.casefold, names))
    absent = [name for name in requested_columns if fold_name(name) not in present]
    hint = ". Its first column has no name; to select that, give '' as the name" * (not names[0])
    raise HeaderNotFoundError(
        f"there is no column {format_names(absent)}. Row {row} has {format_names(list(filter(None, names)))}{hint}"
    )


def _find_first_table_row(rows: list[Sequence[str]]) -> Header:
    cell_counts = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(cell_counts):
        raise HeaderNotFoundError("there is no table in it")
    index = next(index for index, count in enumerate(cell_counts) if count >= min(2, max(cell_counts)))
    # pandas gives its index column no heading, so the header of a single column has only one filled cell.
    if index and len(rows[index - 1]) == 2 and not rows[index - 1][0] and rows[index - 1][1]:
        index -= 1
    check_size(0, len(rows[index]))
    return Header(index + 1, list(map(normalize_name, rows[index])), list(range(len(rows[index]))), [])


def _find_indexes(names: list[str], requested_names: list[str], row: int) -> list[int]:
    exact, casefolded = defaultdict(list), defaultdict(list)
    for index, name in enumerate(names):
        exact[name].append(index)
        casefolded[name.casefold()].append(index)
    indexes = []
    for name in requested_names:
        matches = exact[name] or casefolded[name.casefold()]
        if len(matches) > 1 and name:
            raise DataError(f"row {row} names {len(matches)} columns {name!r}; rename all but one")
        indexes.append(matches[0])
    return indexes


def _select_context(names: list[str], requested_indexes: list[int]) -> list[int]:
    others = sorted(set(range(len(names))) - set(requested_indexes))
    identifiers = [index for index in others if is_identifier(names[index])]
    return sorted({*others[:1], *identifiers[:_MAX_IDENTIFIER_COLUMNS]})
