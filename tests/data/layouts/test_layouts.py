"""Words and limits, summaries, blocks, JSON Lines and compressed files, against pandas and plain arithmetic."""

import bz2
import gzip
import json
import lzma
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import goodarms as ga
from goodarms.data import fit_reward_model, read_table
from goodarms.data.readers import text_files
from goodarms.exceptions import GoodarmsError

ROWS = {"arm": "arm", "value": "x"}
MEANS = {"arm": "arm", "mean": "mean", "sd": "sd", "total": "n"}


def format_column(*cells):
    return "arm;x\n" + "".join(f"a;{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("cells", "options", "success_count", "count", "missing_count"),
    [
        (["OK", "ok", "NG", "", "skipped"], {"success": "Ok"}, 2, 4, 1),
        (["None", "Slight", "NA"], {"failure": "none"}, 1, 2, 1),
        (["4", "5.0", "3", "1"], {"success": ["4", "5"]}, 2, 4, 0),
        (["pass", "pass"], {"success": "fail"}, 0, 2, 0),
        (["OK", "OK"], {"success": "NG", "failure": "OK"}, 0, 2, 0),
        (["<2", "3,1", ">500", "15", ">15", "≤ 15", "NA"], {"over": 15}, 2, 6, 1),
        (["<2", "3.1", ">500", "15", "<15", ">=15"], {"under": 15}, 3, 6, 0),
        (["4%", "6.5%", "5%"], {"over": 0.05}, 1, 3, 0),
    ],
)
def test_words_and_limits_binarize_results(read_content, cells, options, success_count, count, missing_count):
    table = read_content(format_column(*cells), **ROWS, **options)
    assert (table.sums[0], table.counts[0], table.missing[0]) == (success_count, count, missing_count)
    assert fit_reward_model(table) == ga.Bernoulli()


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (format_column("<20"), {**ROWS, "over": 15}, "'<20', which may or may not be over 15"),
        (format_column(">=15"), {**ROWS, "over": 15}, "may or may not"),
        (format_column(">2"), {**ROWS, "under": 15}, "may or may not be under 15"),
        (format_column("<"), {**ROWS, "over": 15}, "may or may not"),
        (format_column(">"), {**ROWS, "over": 15}, "may or may not"),
        (format_column("yes"), {**ROWS, "over": 15}, "yes/no already"),
        (format_column("4%", "6%"), {**ROWS, "over": 5}, "as in 5%"),
        (format_column("OK", "0K"), {**ROWS, "success": "OK", "failure": "NG"}, "row 3 .* named neither"),
        (format_column("OK"), {**ROWS, "success": "OK", "failure": "ok"}, "both a success and a failure"),
        (format_column(1), {**ROWS, "over": 1, "under": 2}, "in one way"),
        (format_column(211, 340, 127, 415, 1093), {**ROWS, "over": 500}, "the total of 4 other results"),
        ("arm,r,n\na,85,400\n", {"arm": "arm", "rate": "r", "total": "n"}, "percentage with its sign"),
        ("arm,r,n\na,0.512,10\n", {"arm": "arm", "rate": "r", "total": "n"}, "no whole number out of 10"),
        ("arm,mean,SEM,n\na,5,1,9\n", MEANS | {"sd": "SEM"}, "standard error times"),
        ("arm,mean,sd,n\na,5,,9\n", MEANS, "need an sd"),
        ("arm,mean,sd,n\na,5%,1,9\n", MEANS, "alike"),
        ("site,arm,x\n1,a,5\n,b,6\n", {**ROWS, "block": "site"}, "row 3 has a result, but no block"),
        ("site,arm,x\n1,a,5\nMean,a,6\n", {**ROWS, "block": "site"}, "looks like a summary"),
        ("site,arm,x\n1,a,5\n", {**ROWS, "block": "arm"}, "requested twice"),
        ("arm,x\n1,5,1\n2,6,4\n", ROWS, "one cell short"),
    ],
)
def test_read_table_rejects_ambiguous_table(read_content, content, options, cause):
    with pytest.raises(GoodarmsError, match=cause):
        read_content(content, **options)


def test_summary_rows_pool_like_their_results(read_content):
    results = pd.DataFrame(
        {"arm": list("aaaabbbaa"), "batch": [1] * 7 + [2] * 2, "x": [3, 5, 9, 4, 1, 2, 7, 6, 8]}
    )
    rows = results.groupby(["arm", "batch"]).x.agg(mean="mean", sd="std", n="size")
    table, grouped = read_content(rows.to_csv(), **MEANS), results.groupby("arm").x
    assert [*table.sums, *table.sds] == pytest.approx([*grouped.sum(), *grouped.std()])
    assert not table.uneven_batches
    assert "differ far more" in read_content("arm,mean,sd,n\na,5,1,50\na,9,1,60\n", **MEANS).uneven_batches


def test_rate_converts_to_nearest_count(read_content):
    table = read_content("arm,r,n\na,66.7%,3\nb,12.5%,400\nc,,7\n", arm="arm", rate="r", total="n")
    assert (table.sums.tolist(), table.missing.tolist()) == ([2, 50, 0], [0, 0, 7])


@pytest.mark.slow
@settings(
    derandomize=True,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.integers(0, 10**6), st.booleans(), st.booleans())
def test_block_means_match_pandas_in_any_row_order(read_content, seed, has_control, missing_at_random):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame({"year": rng.integers(2, size=70), "site": rng.integers(4, size=70)})
    rows = rows.assign(
        arm=rng.choice(list("abc"), 70), x=np.where(rng.random(70) < 0.1, np.nan, rng.normal(size=70))
    )
    means = rows.groupby(["year", "site", "arm"]).x.agg(lambda x: x.mean(skipna=missing_at_random))
    if has_control:
        paired = (
            means.drop("b", level="arm")
            .reset_index()
            .merge(means.xs("b", level="arm").reset_index(), on=["year", "site"])
        )
        means = (paired.x_x - paired.x_y).set_axis(pd.Index(paired.arm))
    options = {
        "block": ["year", "site"],
        "control": "b" if has_control else None,
        "missing_at_random": missing_at_random,
    }
    table, reversed_table = (
        read_content(frame.to_csv(index=False), **ROWS, **options, trust_rows=True)
        for frame in (rows, rows[::-1])
    )
    for index, (name, expected) in enumerate(means.groupby("arm")):
        assert (table.arms[index], table.missing[index]) == (name, expected.isna().sum())
        assert table.observations[index] == pytest.approx(np.sort(expected.dropna()), abs=1e-11)
        assert table.observations[index].tolist() == reversed_table.observations[index].tolist()


@pytest.mark.parametrize("columns", [None, ["old", "new"]])
def test_column_per_arm_is_paired_by_row(read_content, columns):
    table = read_content(
        "item,old,new\nx,no,yes\ny,yes,yes\nz,yes,no\n", block="Item", control="old", columns=columns
    )
    assert (table.arms, table.observations[0].tolist()) == (("new",), [-1, 0, 1])
    assert fit_reward_model(table) == ga.Bounded(-1, 1)


def test_similar_block_labels_merge_and_equal_differences_stay_equal(read_content):
    rows = "site,arm,x\nS 1,a,0.3\ns1,c,0.2\n2,a,70.8\n2.0,c,70.7\n3,a,9\n"
    table = read_content(rows, **ROWS, block="site", control="c")
    assert table.observations[0].tolist() == [0.1, 0.1] and "left out: 1 of 3" in table.notes[0]


def test_json_preserves_names_and_reads_nested_and_absent_keys(read_content):
    records = [{"arm": "007", "s": {"ok": True}}, {"arm": "2024-01-01", "s": {"ok": 0}}, {"arm": "007"}]
    lines = "\ufeff" + "\r\n\r\n".join(map(json.dumps, records))
    for name, content in (("t.jsonl", lines), ("t.json", json.dumps(records, indent=1))):
        table = read_content(content, name, arm="arm", value="s.ok")
        assert (table.arms, table.sums.tolist(), table.missing.tolist()) == (
            ("007", "2024-01-01"),
            [1, 0],
            [1, 0],
        )
    with pytest.raises(GoodarmsError, match="line 2 is not valid JSON"):
        read_content('{"arm": "a", "x": 1}\n{"arm": "a", "x\n', "t.jsonl", **ROWS)


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [
        ("gz", gzip.compress),
        ("bz2", bz2.compress),
        ("xz", lzma.compress),
        ("zst", lambda raw: pa.compress(raw, "zstd", True)),
    ],
)
def test_compressed_text_is_read_completely_or_rejected(read_content, monkeypatch, suffix, compress):
    compressed = compress(b'{"arm": "a", "x": 1}\n' * 500)
    assert read_content(compressed, f"t.jsonl.{suffix.upper()}", **ROWS).counts.tolist() == [500]
    with pytest.raises(GoodarmsError, match="cannot be read as a"):
        read_content(compressed[:-9], f"t.jsonl.{suffix}", **ROWS)
    monkeypatch.setattr(text_files, "MAX_BYTES", 1000)
    with pytest.raises(GoodarmsError, match="more than 1,000 bytes"):
        read_content(compressed, f"t.jsonl.{suffix}", **ROWS)


def test_zip_archive_must_hold_one_table(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.csv", format_column(1, 0))
        archive.writestr("__MACOSX/._t.csv", "x")
    assert read_table(path, **ROWS).counts.tolist() == [2]
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("other.csv", "x")
    with pytest.raises(GoodarmsError, match="contains 2 files"):
        read_table(path, **ROWS)
