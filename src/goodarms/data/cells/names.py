"""Arm names: keep their spelling, validate them, and sort them independently of the row order."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal
from difflib import get_close_matches

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from goodarms.data.cells.columns import (
    Column,
    describe_row,
    find_first_occurrences,
    find_first_rows,
    group_rows,
)
from goodarms.data.cells.values import SPREADSHEET_ERRORS
from goodarms.data.text import normalize_name
from goodarms.exceptions import DataError
from goodarms.problem import MAX_ARMS
from goodarms.utils.arrays import Flags, Integers
from goodarms.utils.option_syntax import format_option

NAME_SEPARATOR = " / "
_SUMMARY_WORDS = (
    # The longer alternative comes first, or "total général" would be the total of an arm "général".
    r"total général|(?:grand |sub[- ]?|sous-)?totals?|sum|average|avg|mean|overall"
    r"|gesamt(?:ergebnis|summe)?|(?:zwischen)?summe|mittelwert|somme|moyenne|totale|totaal|итого|合計|合计|总计"
)
# The word alone, or beside another name as in "Osk Total" and "Total for Osk".
_SUMMARY_LABEL = re.compile(
    rf"\W*(?:{_SUMMARY_WORDS})(?:\W+(?:of |for )?(.*?))?\W*|(.+?)\W+(?:{_SUMMARY_WORDS})\W*", re.IGNORECASE
)
# A prefilter for summary labels and spreadsheet errors. Unlike Python, Arrow does not fold the Turkish İ and ı to i.
_SUMMARY_OR_ERROR = "#|" + _SUMMARY_WORDS.replace("i", "[iİı]")
_MAX_SUMMARY_LABEL_LENGTH = 100
_MIN_FREQUENT_ROW_COUNT = 5
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]{1,3})?")


def index_arms(
    names: Sequence[str] | pa.Array, declared: Sequence[str]
) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    """Return the distinct `names` and `declared` arms in natural order, and the index of each of `names` in it.

    Natural order pads each run of digits to 20, so that "line 2" precedes "line 10".
    """
    texts = pa.array(names, pa.large_string())
    distinct = pa.concat_arrays([texts, pa.array(declared, pa.large_string())]).unique()
    _check_arm_count(len(distinct))
    padded = pc.replace_substring_regex(distinct, "[0-9]+", "0" * 19 + r"\0")
    keys = pa.table({"key": pc.replace_substring_regex(padded, "0*([0-9]{20,})", r"\1"), "name": distinct})
    arms = keys.sort_by([("key", "ascending"), ("name", "ascending")])["name"]
    return tuple(arms.to_numpy()), pc.index_in(texts, arms.combine_chunks()).to_numpy()


def assign_arms(
    columns: Sequence[Column], declared: Sequence[str]
) -> tuple[tuple[str, ...], NDArray[np.int32], list[str]]:
    """Name each row's arm from its cells in `columns`. Return the arms, each row's arm index, and notes."""
    codes = group_rows(columns) if len(columns) > 1 else columns[0].factorize_cells()[1]
    first_rows = find_first_rows(codes)
    _check_arm_count(len(first_rows))
    # Each part has one cell per distinct combination.
    parts = [_normalize_cells(column.take_rows(first_rows)) for column in columns]
    separator = pa.scalar(NAME_SEPARATOR, pa.large_string())
    names = pc.binary_join_element_wise(*(part.cells for part in parts), separator).combine_chunks()

    def describe_name(code: int) -> str:
        if len(columns) == 1:
            return columns[0].describe_cell(first_rows[code])
        return f"{describe_row(parts[0].rows[code])} names {names[code].as_py()!r}"

    _check_name_parts(parts, names, describe_name)
    notes = check_names(names, declared, describe_name, f"declare it with {format_option('arms')}")
    notes = notes or _find_misspelling(names, np.bincount(codes), declared, describe_name)
    arms, arm_indexes = index_arms(names, declared)
    return arms, arm_indexes[codes], notes


def _normalize_cells(column: Column) -> Column:
    """Apply `normalize_name`, in Python only to the cells that it can change."""
    cells = column.cells.cast(pa.large_string()).combine_chunks()
    may_change = pc.match_substring_regex(cells, "[^ -~]|^ | $")
    normalized = pa.array(map(normalize_name, cells.filter(may_change).to_pylist()), pa.large_string())
    cells = pc.replace_with_mask(cells, may_change, normalized)
    return Column(column.name, pa.chunked_array([cells]), column.rows)


def check_labels_present(column: Column, role: str, remedy: str) -> None:
    """Raise DataError if a cell is empty in `column`, which names each row's `role`: its arm, block or item."""
    if not column.is_filled.all():
        raise DataError(
            f"{describe_row(column.rows[column.is_filled.argmin()])} has a result, but no {role} in column "
            f"{column.name!r}. {remedy} with {format_option('where', f'{column.name}!=')}"
        )


def _check_name_parts(parts: Sequence[Column], names: pa.Array, describe_name: Callable[[int], str]) -> None:
    """Raise DataError if a part is empty, or if different parts join to the same one of `names`."""
    for part in parts:
        check_labels_present(part, "arm", "Name its arm or, if such rows belong to none, drop them")
    if len(parts) == 1:
        return
    groups, name_codes = group_rows(parts), names.dictionary_encode().indices.to_numpy()
    first_with_name = find_first_occurrences(name_codes)
    if (is_collision := groups != groups[first_with_name]).any():
        later, earlier = (
            f"{describe_name(int(code))} from {tuple(part.cells[code].as_py() for part in parts)}"
            for code in (is_collision.argmax(), first_with_name[is_collision.argmax()])
        )
        raise DataError(f"{later}, and {earlier}. Remove the {NAME_SEPARATOR!r} from one of those cells")


def check_names(
    names: Sequence[str] | pa.Array,
    declared: Iterable[str],
    describe_name: Callable[[int], str],
    remedy: str,
    kind: str = "an arm",
    drop_option: str = "where",
) -> list[str]:
    """Reject an undeclared name that is a summary label or a spreadsheet error. Return a note on similar names.

    `describe_name` locates the name at an index. `remedy` says how to keep a name that is `kind`, and
    `drop_option` is the option that drops it.
    """
    declared, texts = set(declared), pa.array(names, pa.large_string())
    candidates = np.flatnonzero(pc.match_substring_regex(texts, _SUMMARY_OR_ERROR, ignore_case=True)).tolist()
    if not candidates and _has_distinct_similarity_keys(texts):  # the usual case needs no loop over the names
        return []
    names = texts.to_pylist()
    all_parts = {part for name in names if candidates for part in name.casefold().split(NAME_SEPARATOR)}
    for index in candidates:
        for part in () if names[index] in declared else names[index].split(NAME_SEPARATOR):
            if part.lower() in SPREADSHEET_ERRORS:
                raise DataError(
                    f"{describe_name(index)}, which is a spreadsheet error. Replace it by the name"
                )
            if is_summary_label(part, all_parts):
                raise DataError(
                    f"{describe_name(index)}, which looks like a summary of other results. Its numbers do not "
                    f"confirm that. Drop it with {format_option(drop_option)} or, if it is {kind}, {remedy}"
                )
    first_name_by_key: dict[Hashable, str] = {}
    for index, name in enumerate(names):
        key = tuple(map(compute_similarity_key, name.split(NAME_SEPARATOR)))
        if name not in declared and (other := first_name_by_key.setdefault(key, name)) != name:
            finding = f"{describe_name(index)}, and there is also {other!r}"
            return [f"Names that look alike count as different arms: {finding}."]
    return []


def compute_similarity_key(name: str) -> str | Decimal:
    """Return a key that is equal for names that look alike, such as "Acme" and "acme.", or "1" and "1.0"."""
    key = "".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".,;\0")
    return Decimal(key.replace(",", ".")) if _NUMBER.fullmatch(key) else key


def _has_distinct_similarity_keys(names: pa.Array) -> bool:
    """Return True only if no two `names` look alike. This vectorized test covers ASCII text and plain integers."""
    keys = pc.ascii_rtrim(pc.replace_substring(pc.ascii_lower(names), " ", ""), ".,;")
    is_number = pc.match_substring_regex(keys, f"^({_NUMBER.pattern})$")
    is_integer = pc.match_substring_regex(keys, "^(0|[1-9][0-9]*)$")
    has_other_text = pc.match_substring_regex(names, f"[^ -~]|{NAME_SEPARATOR}")
    is_unsupported = pc.or_(has_other_text, pc.and_not(is_number, is_integer))
    return not is_unsupported.true_count and len(keys.unique()) == len(keys)


def is_summary_label(name: str, all_names: set[str]) -> bool:
    """Return whether `name` is a word such as "Total", alone or beside one of the casefolded `all_names`."""
    if len(name) > _MAX_SUMMARY_LABEL_LENGTH or not (match := _SUMMARY_LABEL.fullmatch(name)):
        return False
    summarized = match[1] or match[2]
    return not summarized or summarized.casefold() in all_names


def match_summary_labels(column: Column, declared: Sequence[str]) -> Flags:
    """Return the mask of cells that label their row as a total or a mean, other than the `declared` arms."""
    if not column.match_regex(f"(?i){_SUMMARY_WORDS}").any():
        return np.zeros(len(column.rows), bool)
    distinct, codes = column.factorize_cells()
    labels = list(map(normalize_name, distinct.to_pylist()))
    all_labels = set(map(str.casefold, labels))
    is_summary = [label not in declared and is_summary_label(label, all_labels) for label in labels]
    return np.array(is_summary)[codes]


def _find_misspelling(
    names: pa.Array, row_counts: Integers, declared: Sequence[str], describe_name: Callable[[int], str]
) -> list[str]:
    """Return a note if an arm with one or two rows has nearly the name of an arm with many."""
    frequent_names = names.take(np.flatnonzero(row_counts >= _MIN_FREQUENT_ROW_COUNT)[:1000]).to_pylist()
    for code in np.flatnonzero(row_counts <= 2)[:50].tolist() if frequent_names else ():
        name = names[code].as_py()
        for other in get_close_matches(name, frequent_names, n=1) if name not in declared else ():
            # `line 7` is not a misspelling of `line 1`.
            if re.sub(r"\d", "", other) != re.sub(r"\d", "", name):
                finding = f"A rare name counts as its own arm: {describe_name(code)}"
                return [f"{finding}. Is it a misspelling of {other!r}?"]
    return []


def _check_arm_count(arm_count: int) -> None:
    if arm_count > MAX_ARMS:
        raise DataError(f"it names {arm_count:,} arms, and the limit is {MAX_ARMS:,}")
