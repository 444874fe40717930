"""Which rows count: filters, items, headers, footnotes, totals, blanks and several files."""

import io
import re
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from goodarms.data import read_table
from goodarms.exceptions import GoodarmsError

LONG = {"arm": "arm", "value": "value"}
COUNTS = {"arm": "arm", "successes": "wins", "total": "n"}
MEANS = {"arm": "arm", "mean": "mean", "sd": "sd", "total": "n"}
SITES = "site,arm,value\n1,a,1\n1.0,a,2\n2,a,4\n,a,8\nNorth,b,16\n"


def get_totals(table):
    """Return each arm's (count, sum, missing)."""
    return dict(zip(table.arms, zip(table.counts, table.sums, table.missing, strict=True), strict=True))


@pytest.mark.parametrize(
    ("where", "expected_sum"),
    [
        ("site=1", 3),
        (["site=1", "site=2"], 7),
        ("site!=1", 28),
        ("site=", 8),
        ("site!=", 23),
        ("SITE=north", 16),
        (["arm=a", "site!=2", "value!=1"], 10),
    ],
)
def test_where_selects_rows(read_content, where, expected_sum):
    assert read_content(SITES, where=where, **LONG).sums.sum() == expected_sum


def test_where_column_is_not_an_arm_in_column_per_arm_layout(read_content):
    assert get_totals(read_content("phase,a,b\npilot,1,2\nmain,3,5\n", where="phase=main")) == {
        "a": (1, 3, 0),
        "b": (1, 5, 0),
    }


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("arm,value\na,1\n\ufeffarm,value\na,2\nARM,Value\n", LONG, {"a": (2, 3, 0)}),
        ("a,b\n1,2\na,b\n3,5\n", {}, {"a": (2, 4, 0), "b": (2, 7, 0)}),
        ("pass\npass\nfail\n", {"columns": "pass"}, {"pass": (2, 1, 0)}),
        ("passed\n1\n0\n", {}, {"passed": (2, 1, 0)}),
        ("arm,value\na,1\n\n* measured twice\nSource: audit\n", LONG, {"a": (1, 1, 0)}),
        ("arm,value\na,1\nAll figures are provisional until March.,\n", LONG, {"a": (1, 1, 0)}),
        ("arm,value\na,1\nnew line,\n", LONG, {"a": (1, 1, 0), "new line": (0, 0, 1)}),
        ("a,b\n1,2\nNote: in mm,\n", {}, {"a": (1, 1, 0), "b": (1, 2, 0)}),
        ("arm,wins,n\na,3,10\nb,4,10\nBoth,7,20\n", COUNTS, {"a": (10, 3, 0), "b": (10, 4, 0)}),
        ("arm,wins,n\na,3,10\nb,4,10\n,7,20\n", COUNTS, {"a": (10, 3, 0), "b": (10, 4, 0)}),
        ("arm,wins,n\na,3,10\nAll,4,11\n", COUNTS, {"a": (10, 3, 0), "All": (11, 4, 0)}),
        (
            "arm,wins,n\na,1,10\na,2,10\na Total,3,20\nb,4,10\nb Total,4,10\nGrand Total,7,30\n",
            COUNTS,
            {"a": (20, 3, 0), "b": (10, 4, 0)},
        ),
        (
            "arm,day,wins,n\na,1,1,10\nb,1,4,10\na,2,2,10\na,Total,3,20\n",
            COUNTS,
            {"a": (20, 3, 0), "b": (10, 4, 0)},
        ),
        ("arm,mean,sd,n\na,5,1,9\nb,7,1,3\nOverall,5.5,2,12\n", MEANS, {"a": (9, 45, 0), "b": (3, 21, 0)}),
        ("arm,value\na,1\na,2\na,5\nMean,2.67\n", LONG, {"a": (3, 8, 0)}),
        ("id,a\n1,yes\n2,no\n3,yes\nTotal,2\n", {}, {"a": (3, 2, 0)}),
        ("run,a\n1,2\n2,7\nMean,4.5\nSD,3.54\n", {"columns": "a"}, {"a": (2, 9, 0)}),
        ("a,b,Total\n1,2,3\n4,7,11\n", {}, {"a": (2, 5, 0), "b": (2, 9, 0)}),
        (",a\n0,5\n1,7\n", {}, {"a": (2, 12, 0)}),
        ("userId,a\nu1,5\nu2,7\n", {}, {"a": (2, 12, 0)}),
        ("7.5\n7.0\n8.0\n", {}, {"table": (3, 22.5, 0)}),
        ("10,20\n0.5,0.25\n0.75,0.5\n", {}, {"10": (2, 1.25, 0), "20": (2, 0.75, 0)}),
        ("a\n1\n\n0\n\n\n", {}, {"a": (2, 1, 1)}),
        ('a\n1\n0\n""\n', {}, {"a": (2, 1, 1)}),
        ("a,b\n1,0\n,\n\n0,1\n,\n", {}, {"a": (2, 1, 1), "b": (2, 1, 1)}),
        ("doc,hit\n1,1\n2,\n3,0\n4,\n", {"value": "hit"}, {"table": (2, 1, 2)}),
        ("arm,value\na,-999.0\na,3\na,Skip\n", LONG | {"missing": ["-999", "skip"]}, {"a": (1, 3, 2)}),
        ("arm,value\na,-999\na,3\n", LONG | {"missing": "-999", "under": 5}, {"a": (1, 1, 1)}),
        ("id,arm,value\n1,a,1\n1,b,0\n1,a,1\n", LONG | {"item": "id"}, {"a": (1, 1, 0), "b": (1, 0, 0)}),
        ("pooling,arm,value\ncls,a,1\ncls,a,0\nmean,a,1\nmean,a,1\n", LONG, {"a": (4, 3, 0)}),
        ("rating,arm,value\ngood,a,1\ngood,a,0\naverage,a,1\npoor,a,0\n", LONG, {"a": (4, 2, 0)}),
        ("serial,ID-7\n200,50\n204,53\n", {}, {"ID-7": (2, 103, 0), "serial": (2, 404, 0)}),
        (
            "arm,wins,n\na,5,9\nnew coating from supplier X,,\n",
            COUNTS,
            {"a": (9, 5, 0), "new coating from supplier X": (0, 0, 0)},
        ),
        (
            ",v,v\n,sum,count\narm,,\na,3,9\n",
            {"arm": "", "successes": "sum", "total": "count"},
            {"a": (9, 3, 0)},
        ),
        ("id,arm,value\n7,a,1\n7.0,a,1.0\n", LONG | {"item": "id"}, {"a": (1, 1, 0)}),
        ("Week 4\na,b\n1,5\n3,4\n", {}, {"a": (2, 4, 0), "b": (2, 9, 0)}),
        ("day,night\n1.5,5\n3.5,4\n", {}, {"day": (2, 5, 0), "night": (2, 9, 0)}),
        ("arm,x,value\na,1,1\na,2,0\na,3", LONG, {"a": (2, 1, 0)}),
        ("arm,value\na,1\n\nkey,unit,setting\ngain,dB,3\n", LONG, {"a": (1, 1, 0)}),
    ],
)
def test_read_table_counts_only_results(read_content, content, options, expected):
    assert get_totals(read_content(content, **options)) == expected


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (SITES, LONG | {"where": "site=Nord"}, "no row has 'Nord' in column 'site'"),
        (SITES, LONG | {"where": "site"}, "COL=VALUE"),
        ("arm,value\na,1\nvalue,arm\n1,a\n", LONG, "row 3 .* another order"),
        ("arm,wins,n\na,3,10\nb,4,10\nTotal,9,20\n", COUNTS, "row 4 .* summary.* with `where`"),
        ("run,a\n1,2\n2,7\nMean,6\n", {"columns": "a"}, "row 4 .* where='run!=Mean'"),
        ("arm,value\nMean,3\nKNN,3\nMean,4\n", LONG, "row 2 .* with `arms`"),
        (
            "id,arm,value\n1,a,1\n1,a,0\n",
            LONG | {"item": "id"},
            "row 3 .* row 2 with another result.* block='id'",
        ),
        ("id,arm,value\n1,a,1\n2,a,0\n3,a,0\n2,a,0\n", LONG, "row 5 repeats row 3.* item='id'"),
        ("OK,NG\nOK,OK\nNG,NG\n", {"success": "OK"}, "not like a header"),
        ("arm,value\n" + "a,12.5\na,40\na,7\na,9\na,9999\n", LONG, "row 6 holds 9999.* missing=9999"),
        ("arm,value\n" + "a,120\na,400\na,-1\na,70\na,90\na,-1\n", LONG, "row 4 holds -1"),
        ("arm,value\na,1\n\nBatch two\nb,0\n", LONG, "row 4 has 1"),
        ("arm,value,error\na,pass,\na,fail,expected 2 arguments, got three\n", LONG, "row 3 has 4"),
        ("arm value\na pass\na fail timed out again\n", LONG, "row 3 has 5"),
        ("a b\n 1\n0 0\n", {"columns": ["a", "b"]}, "row 2 has 1"),
        ("arm,value\na,1\n\narm,value,note\na,0,x\n", LONG, "row 4 has 3"),
        ("[Plate 1]\narm,value\na,1\n[Plate 2]\na,0\n", LONG, "'Plate 1', 'Plate 2'"),
        ("[Run]\narm,value\na,1\n[Run]\narm,value\na,0\n", LONG | {"sheet": "Run"}, "2 sections"),
        ('id,arm,value\n1,a,"[1, 0]"\n', LONG | {"item": "id"}, "give it as `block`"),
        ("arm,wins,n\na,12 k,20000\n", COUNTS, "plain whole number"),
        ("arm,value\na,ok\na,500\na,error\n", LONG | {"failure": "error"}, "all count as a success"),
        (",value\na,1\n", LONG, "give '' as the name"),
    ],
)
def test_read_table_rejects_ambiguous_rows(read_content, content, options, message):
    with pytest.raises(GoodarmsError, match=message):
        read_content(content, **options)


def test_doubled_file_is_rejected_under_any_heading(read_content):
    rows = "".join(f"p{index},a,{index * 7 % 3 % 2}\n" for index in range(30))
    with pytest.raises(GoodarmsError, match="30 of 60 rows are such copies"):
        read_content("who,arm,value\n" + rows * 2, **LONG)


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ("Cedar,1\nCedar,0\n" * 3 + "Cedra,1\n", "row 8 .* misspelling of 'Cedar'"),
        ("a,51\na,48\na,530\na,49\na,50\na,47\n", "Check row 4: 530"),
    ],
)
def test_likely_typo_gets_note(read_content, rows, note):
    assert re.search(note, " ".join(read_content("arm,value\n" + rows, **LONG).notes))


def test_numbered_arm_with_one_row_gets_no_note(read_content):
    assert not read_content("arm,value\n" + "line 1,1\nline 1,0\n" * 3 + "line 7,1\n", **LONG).notes


@settings(derandomize=True, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck))
@given(
    rows=st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["0", "1", ""])), min_size=2),
    data=st.data(),
)
def test_several_files_match_their_concatenation(read_content, tmp_path, rows, data):
    split = data.draw(st.integers(0, len(rows)))
    (tmp_path / "1.csv").write_text("arm,value\n" + "".join(f"{arm},{x}\n" for arm, x in rows[:split]))
    (tmp_path / "2.tsv").write_text("value\tarm\n" + "".join(f"{x}\t{arm}\n" for arm, x in rows[split:]))
    expected = read_content("arm,value\n" + "".join(f"{arm},{x}\n" for arm, x in rows), **LONG)
    assert get_totals(read_table([tmp_path / "1.csv", tmp_path / "2.tsv"], **LONG)) == get_totals(expected)


def test_each_file_is_one_arm_without_arm_column(tmp_path, monkeypatch):
    (tmp_path / "mean.csv").write_text("hit\n1\n0\n")
    (tmp_path / "empty.csv").write_text("hit\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'{"hit": 1}\n{"hit": null}\n')))
    table = read_table([tmp_path / "mean.csv", tmp_path / "empty.csv", "-"], value="hit")
    assert get_totals(table) == {"empty": (0, 0, 0), "mean": (2, 1, 0), "stdin": (1, 1, 1)}


def test_errors_in_several_files_name_the_file(tmp_path):
    first, second = tmp_path / "1.csv", tmp_path / "2.csv"
    first.write_text("id,arm,value\n1,a,1\n2,a,0\n")
    second.write_text("id,arm,value\n2,a,0\n3,a,1\n")
    with pytest.raises(GoodarmsError, match="row 2 of file 2 repeats row 3 of file 1"):
        read_table([first, second], **LONG)
    assert read_table([first, second], item="id", **LONG).counts.tolist() == [3]
    with pytest.raises(GoodarmsError, match="given twice"):
        read_table([first, first], **LONG)


def test_several_files_may_differ_in_decimal_mark(tmp_path):
    (first := tmp_path / "1.csv").write_text("a,b\n11.25,2\n")
    (second := tmp_path / "2.csv").write_text("b;a\n1,125;1.000,5\n0,5;NA\n")
    assert get_totals(read_table([first, second], columns=["a", "b"])) == {
        "a": (2, 1011.75, 1),
        "b": (3, 3.625, 0),
    }
