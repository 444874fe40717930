import csv
import io
import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodarms.data import read_table
from goodarms.data.cells import columns, names
from goodarms.data.readers import text_files
from goodarms.exceptions import GoodarmsError

LONG = {"arm": "arm", "value": "value"}
COUNTS = {"arm": "arm", "successes": "wins", "total": "n"}
CLEAN = "arm,value\nMüller,1.5\nb,-2\nMüller,1234.25\nb,\n"
EXPECTED = {"Müller": (2, 1235.75, 0), "b": (1, -2.0, 1)}


def get_totals(table):
    return dict(zip(table.arms, zip(table.counts, table.sums, table.missing, strict=True), strict=True))


TEXT_VARIANTS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "grouped points": CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "grouped commas": CLEAN.replace("1234.25", '"1,234.25"'),
    "typographic minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "separate accents": CLEAN.replace("ü", "u\u0308", 1),
    "title": 'Each arm, and its value\n"two\nlines"\n\n' + CLEAN,
    "empty rows": CLEAN.replace("b,-2\n", "\n  \n,\nb,-2\n") + ",,,\n\n",
    "other case": CLEAN.replace("arm,value", "ARM , Value"),
    "percentages": CLEAN.replace("1.5", "150%").replace("-2", "-200 %").replace("1234.25", '"123,425.0%"'),
    "quotes after spaces": CLEAN.replace("b,", ' "b", ').replace("-2", '"-2"'),
    "spaces": CLEAN.replace(",", " , "),
    "trailing commas": "arm,value\n" + CLEAN.partition("\n")[2].replace("\n", ",\n"),
    "no last line end": CLEAN.rstrip(),
    "spreadsheet error": CLEAN.replace("b,\n", "b,#DIV/0!\n"),
}


@pytest.mark.parametrize("variant", TEXT_VARIANTS)
def test_read_table_gives_same_totals_for_every_text_variant(read_content, variant):
    assert get_totals(read_content(TEXT_VARIANTS[variant], **LONG)) == EXPECTED


@pytest.mark.parametrize("suffix", ["xlsx", "XLSX", "parquet"])
def test_typed_file_matches_csv(tmp_path, suffix):
    frame, path = pd.read_csv(io.StringIO(CLEAN)), tmp_path / f"table.{suffix}"
    with path.open("wb") as file:
        frame.to_parquet(file) if suffix == "parquet" else frame.to_excel(file, startrow=2, startcol=1)
    assert get_totals(read_table(path, **LONG)) == EXPECTED


def test_sheet_is_selected_unless_ambiguous(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="Notes")
        pd.DataFrame({"arm": [7, "007"], "value": [True, False], "x": 1}).to_excel(book, sheet_name="May")
        pd.DataFrame({"arm": ["a"], "value": [3]}).to_excel(book, sheet_name="June")
    assert read_table(path, arm="arm", value="x").arms == ("007", "7")
    assert get_totals(read_table(path, sheet="may", **LONG)) == {"007": (1, 0, 0), "7": (1, 1, 0)}
    with pytest.raises(GoodarmsError, match=r"'May', 'June'.*sheet"):
        read_table(path, **LONG)
    with pytest.raises(GoodarmsError, match="no sheet 'July'"):
        read_table(path, sheet="July", **LONG)


@pytest.mark.parametrize("name", ["007", "NA", "None", "1e3", "true", "é", "a\0b", "\x1b[31mred", "🔧 ✅"])
def test_arm_names_keep_their_spelling(read_content, name):
    assert set(read_content("arm,value\n" + f"{name},1\n7,0\n" * 50, **LONG).arms) == {name, "7"}


def test_declared_arms_merge_in_natural_order(read_content):
    table = read_content("arm,value\nline 10,1\nTotal,0\n", arms=["line 2", "line 10", "Total"], **LONG)
    assert table.arms == ("Total", "line 2", "line 10")
    assert table.counts.tolist() == [1, 0, 1]


@pytest.mark.parametrize(("header", "layout"), [("arm,value", LONG), ("arm,wins,n", COUNTS), ("a,b", {})])
def test_read_table_accepts_header_without_rows(read_content, header, layout):
    assert get_totals(read_content(header, arms=["a", "b"], **layout)) == {"a": (0, 0, 0), "b": (0, 0, 0)}


@pytest.mark.parametrize("other", ["acme", "Acme.", "Ａｃｍｅ", "Ac me"])
def test_similar_names_get_note(read_content, other):
    table = read_content(f"arm,value\nAcme,1\n{other},0\n", **LONG)
    assert set(table.arms) == {"Acme", other}
    assert "row 3" in table.notes[0]


@pytest.mark.parametrize(
    ("other", "is_similar"), [("1.0", True), ("01", True), ("1,00", True), ("10", False)]
)
def test_numerically_equal_names_get_note(read_content, other, is_similar):
    rows = f'x,y,value\na,1,1\na,"{other}",0\n'
    for table in (
        read_content(rows, arm="y", value="value"),
        read_content(rows, arm=["x", "y"], value="value"),
        read_content(f'1,"{other}"\n1,0\n'),
    ):
        assert any("look alike" in note for note in table.notes) == is_similar


def test_several_columns_name_one_arm(read_content):
    content = "x,y,z,value\na,1,u,1\nb,1,u,2\na,2,u,4\na,1,u,8\na,1,v,16\n"
    table = read_content(content, arm=["x", "y", "z"], value="value")
    assert dict(zip(table.arms, table.sums, strict=True)) == {
        "a / 1 / u": 9,
        "a / 1 / v": 16,
        "a / 2 / u": 4,
        "b / 1 / u": 2,
    }


def test_options_accept_none_as_default(read_content):
    assert get_totals(read_content(CLEAN, total=None, sheet=None, successes=[], **LONG)) == EXPECTED


@pytest.mark.slow
def test_options_import_no_heavy_module():
    code = "import sys, goodarms.data.options; print(*{'pandas', 'pyarrow', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], timeout=60).strip() == b""


def test_column_per_arm_distinguishes_gap_from_short_column(read_content):
    table = read_content("Trial 4\na,b,c,\n1,,NA\n2,5\n3\n")
    assert get_totals(table) == {"a": (3, 6, 0), "b": (1, 5, 1), "c": (0, 0, 1)}
    assert read_content("day,a,b\nMon,1,2\n", columns=["B", "a"]).arms == ("a", "b")


def test_counts_are_summed_and_not_expanded(read_content):
    content = "arm,x,y,n\na,1e12,2,3e12\nb,,1,9\na,1,1,4\nc,,,\n"
    table = read_content(content, arm="arm", successes=["x", "y"], total="n")
    assert get_totals(table) == {"a": (3e12 + 4, 1e12 + 4, 0), "b": (0, 0, 9), "c": (0, 0, 0)}
    assert table.observations is None
    assert "added up" in table.notes[0]


@pytest.mark.parametrize("mark", ".,")
def test_mark_in_count_groups_thousands(read_content, mark):
    assert read_content(f"arm;wins;n\na;9;1{mark}100\nb;9;2{mark}000\n", **COUNTS).counts.tolist() == [
        1100,
        2000,
    ]


@pytest.mark.parametrize(("decimal", "value"), [(".", 1.234), (",", 1234)])
def test_decimal_option_sets_decimal_mark(read_content, decimal, value):
    assert read_content("arm;value\na;1.234\n", decimal=decimal, **LONG).sums[0] == value


def test_encoding_and_delimiter_options_override_detection(read_content):
    content = "arm:value\nŁódź:1\n".encode("cp1250")
    assert read_content(content, encoding="cp1250", delimiter=":", **LONG).arms == ("Łódź",)


@pytest.mark.parametrize(
    ("content", "layout", "message"),
    [
        ('Title\n\narm,value\n"a\nb",1\n\nb,about 3\n', LONG, "row 6 of column 'value' holds 'about 3'"),
        ("arm,value\na,1\n \na,1,5\n", LONG, "header has 2 cells, but row 4 has 3"),
        ("arm,value\na,1\nb\n", LONG, "row 3 has 1"),
        ('arm,value,note\na,1,"open\nb,0,x\nb,0,x\n', LONG, "row 2 opens a quotation mark"),
        ('arm,value\na,1\n"b,0\nb,0\n', LONG, "row 3 opens a quotation mark"),
        ('arm,value\na,2\na,"1,234"\n', LONG, "row 3 .*decimal=','"),
        ("arm;value\na;1.234\n", LONG, "row 2 .*decimal=','"),
        ("arm;value\na;1,5\na;2,5\na;1.5\n", LONG, "row 4 .* like 1234,5"),
        ("arm,value\na,inf\n", LONG, "row 2 .*'inf'"),
        ("arm,value\na,-\n", LONG, "row 2 .*'-'"),
        ("arm,value\na,yes\na,3\n", LONG, "row 2 .* row 3 .* not both"),
        ("arm,value\na,1\n,0\n", LONG, "row 3 has a result, but no arm"),
        ("arm,value,Value,value\na,1,1,1\n", LONG, "2 columns 'value'"),
        ("arm,yield\na,1\n", LONG, "no column 'value'. Row 1 has 'arm', 'yield'"),
        ("arm,value\n", LONG, "no rows"),
        ("", LONG, "no table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\xff\xfe", LONG, "cannot be read"),
        ("arm,wins,n\na,1,2\nTotal,1,3\n", COUNTS, "row 3 .* summary"),
        ("arm,wins,n\na,3,2\n", COUNTS, "row 2 .* less than that row's 3 successes"),
        ("arm,wins,n\na,0.5,2\n", COUNTS, "row 2 .* whole number"),
        ("arm,wins,n\na,-1,2\n", COUNTS, "row 2 .* whole number"),
        ("arm,wins,n\na,1,\n", COUNTS, "row 2 .* has no total"),
        ("arm;wins;n\na;1;2,000\n", COUNTS, "row 2 .*decimal=','"),
        ("arm,wins,n\na,1,1e18\n", COUNTS, "limit"),
        ("arm,n\na,1\n", {"arm": "arm", "successes": "n", "total": "N"}, "requested twice"),
        ("a,,b\n0,1,1\n", {}, "row 2 has a value in a column with no name"),
        ("arm,value\na,97%\na,98\n", LONG, "row 2 .* row 3 .* as a percentage, or none"),
        ("a,b\n97%,98\n", {}, "'a' holds percentages, but 'b' does not"),
        ("arm,wins,n\na,100%,2\n", COUNTS, "row 2 .* whole number"),
        ("arm,wins,n\na,NA,NA\n", COUNTS, "row 2 .* has no total"),
        ("arm,wins,n\na,1,2\n", COUNTS | {"total": ["n", "n"]}, "requested twice"),
        ("arm,value\na,1\n", LONG | {"arm": "value"}, "requested twice"),
        ("x,y,value\na / b,c,1\na,b / c,0\n", LONG | {"arm": ["x", "y"]}, "row 3 .* row 2 names 'a / b / c'"),
        ("x,y,value\na,b,1\na,,0\n", LONG | {"arm": ["x", "y"]}, "row 3 .* no arm in column 'y'"),
        ("x,y,value\na,b,1\na,Total,7\n", LONG | {"arm": ["x", "y"]}, "row 3 .* summary"),
        ("a,a\n1,1\n", {}, "more than one column is named 'a'"),
        (CLEAN, {}, "row 2 .*`arm` and `value`"),
        (CLEAN, {"arm": "arm"}, "one layout"),
        (CLEAN, {"name": "broken.xlsx"}, "workbook"),
        (CLEAN, {"name": "broken.parquet"}, "Parquet"),
    ],
)
def test_read_table_rejects_invalid_table_with_cause(read_content, content, layout, message):
    with pytest.raises(GoodarmsError, match=message):
        read_content(content, **layout)


@pytest.mark.parametrize(
    ("module", "limit"), [(text_files, "MAX_BYTES"), (columns, "MAX_CELLS"), (names, "MAX_ARMS")]
)
def test_read_table_enforces_limits(read_content, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(GoodarmsError, match="limit"):
        read_content(CLEAN, **LONG)


# A name with both a line break and a delimiter can look like two rows, and is then rejected.
NAMES = (st.text('ab07 ,;"=$é', max_size=6) | st.text('ab07 "\n', max_size=6)).map(str.strip).filter(bool)
ROWS = st.lists(st.tuples(NAMES, st.none() | st.floats(-1e9, 1e9)), min_size=1, max_size=40)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=150)
@given(rows=ROWS, delimiter=st.sampled_from(",;\t"), decimal=st.sampled_from(".,"), data=st.data())
def test_read_table_round_trips_in_any_row_order(tmp_path_factory, rows, delimiter, decimal, data):
    path = tmp_path_factory.getbasetemp() / "generated.csv"

    def round_trip_rows(rows):
        cells = [(name, "" if value is None else repr(value).replace(".", decimal)) for name, value in rows]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows([("arm", "value"), *cells])
        return read_table(path, decimal=decimal, trust_rows=True, **LONG)

    table, shuffled = round_trip_rows(rows), round_trip_rows(data.draw(st.permutations(rows)))
    assert set(table.arms) == {name for name, _ in rows}
    for index, arm in enumerate(table.arms):
        values = sorted(value for name, value in rows if name == arm and value is not None)
        assert table.observations[index].tolist() == values
        assert table.missing[index] == rows.count((arm, None))
        assert table.sums[index] == pytest.approx(math.fsum(values), abs=1e-4)
    assert table.arms == shuffled.arms
    assert np.array_equal(table.sums, shuffled.sums)


def test_json_key_with_no_break_space_matches_column(tmp_path):
    (tmp_path / "t.jsonl").write_text(
        '{"arm": "a", "my\\u00a0value": 1.5}\n{"arm": "b", "my\\u00a0value": 2.5}\n'
    )
    assert read_table(tmp_path / "t.jsonl", arm="arm", value="my value").sums.tolist() == [1.5, 2.5]


def test_sd_rounding_error_includes_exponent(tmp_path):
    (tmp_path / "t.csv").write_text("arm,mean,sd,n\na,1.512e-12,2.5e-13,10\nb,2.512e-12,3.25e-13,10\n")
    table = read_table(tmp_path / "t.csv", arm="arm", mean="mean", sd="sd", total="n")
    assert (table.rounding.max_sds - table.sds) * 1e15 == pytest.approx([5, 0.5])
