"""Cells that hold a list of results, such as `[18.7, 20.5]`."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from goodarms.data.cells.columns import Column
from goodarms.data.options import TableOptions
from goodarms.utils.arrays import Integers
from goodarms.utils.option_syntax import format_option


def expand_lists(column: Column, options: TableOptions) -> tuple[Column, Integers | slice]:
    """Give each element of a list its own cell. Return the column, and each new cell's index in the old one."""
    if not pc.any(pc.starts_with(column.cells, "[")).as_py():
        return column, slice(None)
    # A result may be named `[x]`.
    if any(word.startswith("[") for word in (*options.success, *options.failure)):
        return column, slice(None)
    is_list = column.match_regex(r"(?s)^\[.*\]$")
    column.reject_cells(is_list & column.match_regex(r"(?s)^.+[\[{]"), "but a list of results must be flat")
    if options.item:
        item, block = map(format_option, ("item", "block"))
        column.reject_cells(is_list, f"but {item} counts one result; give it as {block}")
    # NUL replaces the commas between elements. Those inside quotation marks, or in other cells, stay.
    terminated = pc.replace_substring_regex(column.cells, r"(?s)^\[\s*(.*?)\s*\]$", r"\1,")
    separated = pc.replace_substring_regex(
        terminated, r"""(?:"([^"]*)"|'([^']*)'|([^,]*?))\s*,\s*""", "\\1\\2\\3\0"
    )
    separated = pc.replace_substring_regex(separated, r"\x00$", "")
    elements = pc.split_pattern(pc.if_else(is_list, separated, column.cells), "\0").combine_chunks()
    parent_indexes = pc.list_parent_indices(elements).to_numpy()
    expanded = replace(column.take_rows(parent_indexes), cells=pa.chunked_array([elements.flatten()]))
    is_element = ~column.match_regex(r"^\[\s*\]$")[parent_indexes]
    return expanded.select_rows(is_element), parent_indexes[is_element]
