"""Sections and quoting in delimited text."""

import pytest
from data.readers.helpers import LONG_LAYOUT, get_observations
from hypothesis import given, settings
from hypothesis import strategies as st

from goodarms.data import read_table


def test_read_table_selects_section_by_columns_or_title(read_content):
    content = "[Setup]\nwell,dye\n1,FAM\n\n[Raw]\narm,value\na,1\n[Final],\narm,value\na,2\na,x\n"
    with pytest.raises(ValueError, match=r"'Raw', 'Final'.*set `sheet`"):
        read_content(content, **LONG_LAYOUT)
    assert get_observations(read_content(content, sheet="raw", **LONG_LAYOUT)) == {"a": [1]}
    with pytest.raises(ValueError, match="row 11 of column 'value'"):
        read_content(content, sheet="Final", **LONG_LAYOUT)


def test_read_table_does_not_parse_bracketed_arm_as_section_title(read_content):
    assert read_content("arm,value\n[control],\na,1\n", **LONG_LAYOUT).arms == ("[control]", "a")


@pytest.mark.parametrize(
    "note",
    ['"two\nlines"', '"well,\nyes, but, then"', '5" pipe', '"a ""b"" c"', '"x" ', f'"{"x" * 200_000}"'],
    ids=range(6),
)
def test_read_table_accepts_valid_quotes_and_line_breaks(read_content, note):
    assert read_content(f"arm,value,note\na,1,{note}\na,0,{note}\n", **LONG_LAYOUT).counts.tolist() == [2]


@pytest.mark.parametrize("preceding_row_count", [0, 99, 100, 700])
def test_read_table_rejects_ditto_marks_at_first_mark(read_content, preceding_row_count):
    with pytest.raises(ValueError, match=f"row {preceding_row_count + 2} opens a quotation mark"):
        read_content(
            "arm,value,note\n" + "a,1,fine\n" * preceding_row_count + '"a, b",0,"\na,0,"\na,1,fine\n',
            **LONG_LAYOUT,
        )


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    column_order=st.permutations(range(3)),
    quote_offsets=st.lists(st.tuples(st.integers(0, 5), st.integers(0, 7)), max_size=4),
)
def test_read_table_never_drops_row_with_unbalanced_quotes(tmp_path_factory, column_order, quote_offsets):
    def format_line(*cells):
        return ",".join(cells[index] for index in column_order)

    lines = [format_line("a", str(row % 2), "x") for row in range(6)]
    for row, offset in quote_offsets:
        lines[row] = f'{lines[row][:offset]}"{lines[row][offset:]}'
    path = tmp_path_factory.getbasetemp() / "unbalanced.csv"
    path.write_text("\n".join([format_line("arm", "value", "note"), *lines, ""]))
    try:
        table = read_table(path, delimiter=",", **LONG_LAYOUT)
    except ValueError as error:
        assert quote_offsets and "row " in str(error)
    else:
        assert (table.counts.sum(), table.sums.sum()) == (6, 3)
