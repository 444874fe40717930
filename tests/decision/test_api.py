"""`decide_table` on DataFrames. The tests in tests/cli compare it with `goodarms decide` on files."""

import io
import re
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import goodarms as ga
from goodarms.decision import decide_table
from goodarms.exceptions import DataError, InvalidArgumentError, ModelViolationError

BINARY = ga.Problem(ga.Classify(), 0.5, rewards=ga.Bernoulli())
NORMAL = replace(BINARY, rewards=ga.Gaussian())
LONG = {"arm": "arm", "value": "value"}
COUNTS = {"arm": "arm", "successes": "wins", "total": "n"}
FRAME = pd.DataFrame(
    {
        "arm": ["a"] * 41 + ["b"] * 40 + ["c"] * 4,
        "value": [1] * 39 + [0, np.nan] + [0] * 39 + [1] + [0, 1] * 2,
    }
)
FRAME_VARIANTS = {
    "float with NaN": FRAME,
    **{
        dtype: FRAME.astype({"value": dtype})
        for dtype in ("float16", "float32", "Int64", "Float64", "boolean", "category", "object", "str")
    },
    "arrow": FRAME.convert_dtypes(dtype_backend="pyarrow"),
    "sparse": FRAME.astype({"value": pd.SparseDtype(float)}),
    "bool with None": FRAME.assign(value=[None if x != x else np.bool_(x) for x in FRAME["value"]]),
    "words": FRAME.assign(value=FRAME["value"].map({1: " Yes", 0: "no"})),
    "unused category": FRAME.assign(arm=pd.Categorical(FRAME["arm"], ["z", "c", "b", "a"])),
    "object arms": FRAME.astype({"arm": object}),
    "named index": FRAME.set_index("arm"),
    "index and column": FRAME.set_index("arm", drop=False),
    "MultiIndex": FRAME.rename_axis("trial").set_index("arm", append=True),
    "shuffled": FRAME.sample(frac=1, random_state=0),
    "concatenated": pd.concat([group.reset_index(drop=True) for _, group in FRAME.groupby("arm")]),
    "other columns": FRAME.assign(day=pd.Timestamp("2026-01-01"), extra=[{}] * len(FRAME)).iloc[:, ::-1],
    "lists": FRAME.groupby("arm").agg(list),
    "arrays": FRAME.groupby("arm")["value"].apply(np.array).reset_index(),
}


def assert_equal_decisions(actual, expected):
    assert (actual.statement, actual.next_arms, actual.notes) == (
        expected.statement,
        expected.next_arms,
        expected.notes,
    )
    pd.testing.assert_frame_equal(actual.table, expected.table)


@pytest.mark.parametrize("variant", FRAME_VARIANTS)
def test_decide_table_matches_csv_for_every_dtype(tmp_path, variant):
    FRAME.to_csv(tmp_path / "t.csv", index=False)
    frame = FRAME_VARIANTS[variant]
    original = frame.copy()
    decision = decide_table(frame, BINARY, **LONG)
    assert (decision.good, decision.bad, decision.missing_count) == (("a",), ("b",), 1)
    assert_equal_decisions(decision, decide_table(tmp_path / "t.csv", BINARY, **LONG))
    pd.testing.assert_frame_equal(frame, original)


@pytest.mark.parametrize(
    "labels",
    [
        [1, 2, 10],
        [0.5, 1.0, 2.5],
        pd.Categorical([1, 2, 3]),
        pd.array([1, 2, 3], "Int64"),
        pd.date_range("2026-01-01", periods=3),
        [("x", 1), ("x", 2), "y"],
    ],
)
def test_decide_table_keeps_type_of_arm_labels(labels):
    frame = pd.DataFrame({"arm": labels, "wins": [90, 10, 3], "n": [100, 100, 6]})
    good, bad, unclassified = labels
    for source in (frame, frame.set_index("arm")):
        decision = decide_table(source, BINARY, **COUNTS, batch_size=2)
        assert (decision.good, decision.bad, decision.next_arms) == ((good,), (bad,), (unclassified,) * 2)
        assert set(decision.table["arm"]) == set(labels) and "not good" in str(decision)


def test_decide_table_accepts_non_string_option_values():
    frame = pd.DataFrame([(True, 1)] * 30 + [(False, 0)] * 30 + [(False, -999)])
    decision = decide_table(frame, BINARY, arm=0, value=1, missing=-999, arms=[7])
    assert (decision.good, decision.bad, decision.missing_count) == ((True,), (False,), 1)
    assert set(decision.next_arms) == {7}


def test_decide_table_reads_column_per_arm_without_its_index():
    frame = pd.DataFrame({10: [True] * 30, 20: [False] * 29 + [None]}, index=pd.RangeIndex(30, name="seed"))
    decision = decide_table(frame, BINARY)
    assert (decision.good, decision.bad, decision.missing_count) == ((10,), (20,), 1)


def test_decide_table_skips_total_row_labeled_in_index():
    frame = pd.DataFrame({"a": [1.5, 2.5, 4.0], "b": [2.0, 7.5, 3.0]})
    frame.loc["Mean"] = frame.mean()
    decision = decide_table(frame, NORMAL)
    assert decision.observation_count == 6 and "row 4 ('Mean')" in decision.notes[0]


def test_decide_table_reads_aggregated_frame():
    rows = pd.DataFrame({"arm": list("ab") * 30, "x": np.random.default_rng(0).normal([2, -1] * 30)})
    summaries = rows.groupby("arm").agg({"x": ["mean", "std", "count"]})
    decision = decide_table(summaries, NORMAL, arm="arm", mean="x.mean", sd="x.std", total="x.count")
    assert (decision.good, decision.bad) == (("a",), ("b",))
    assert decision.table["mean"].tolist() == pytest.approx(summaries["x", "mean"].tolist())


def test_decide_table_reads_durations_as_seconds():
    frame = pd.DataFrame({"arm": "a", "value": pd.to_timedelta([1500] * 30 + [2500, None], unit="ms")})
    decision = decide_table(frame, BINARY, **LONG, under=2)
    assert (decision.good, decision.missing_count) == (("a",), 1) and "seconds" in decision.notes[0]


def test_decide_table_starts_from_empty_frame():
    decision = decide_table(FRAME[:0], replace(BINARY, rewards=ga.Bounded(0, 1)), **LONG, arms=["a", "b"])
    assert (decision.answer, set(decision.next_arms)) == ("undecided", {"a", "b"})


def test_decide_table_accepts_zero_margin_over_control():
    frame = pd.DataFrame({"old": [0] * 38 + [1, 1], "new": [1] * 39 + [0]}).rename_axis("item")
    problem, options = (
        ga.Problem(ga.Classify(), 0, rewards=ga.Bounded(-1, 1)),
        {"block": "item", "control": "old"},
    )
    decision = decide_table(frame, problem, **options, result_bounds=(0, 1))
    assert (decision.good, decision.problem, decision.block_count) == (("new",), problem, 40)
    # Otherwise the bounds are those of single results, as on the command line.
    assert decide_table(frame, problem, **options).problem.rewards == ga.Bounded(-2, 2)
    with pytest.raises(InvalidArgumentError, match=r"Bounded\(-5, 5\)"):
        decide_table(frame, problem, **options, result_bounds=(0, 5))


def test_decide_table_returns_warnings_as_notes_on_every_call():
    frame = pd.DataFrame({"arm": ["a"], "wins": [5000], "n": [10_000]})
    with warnings.catch_warnings(action="error"):
        first, second = (decide_table(frame, BINARY, **COUNTS) for _ in range(2))
    assert first.notes == second.notes and "tolerance" in first.notes[0]
    for part in (first.statement, first.caveats, "10,000 results", "Measure next: 'a' × 10", first.notes[0]):
        assert part in str(first)


@pytest.mark.parametrize(
    ("content", "problem", "options", "error_type", "message"),
    [
        ("arm,wins,n\na,10,100\na,90,100", BINARY, COUNTS, DataError, "batches with `block`"),
        ("arm,value\na,1.5\na,\na,2", NORMAL, LONG, DataError, "add missing_at_random=True"),
        ("arm,value\na,0\na,0", BINARY, LONG, ModelViolationError, r"rewards=Bounded\(low, high\)"),
        ("arm,value\na,0\na,1", NORMAL, LONG, ModelViolationError, "not normal"),
        ("arm,value\na,1\n,0", BINARY, LONG, DataError, "^DataFrame: row 2 has a result, but no arm"),
        ("arm,value\na,inf", NORMAL, LONG, DataError, "not a number within"),
        ("id,arm,value\n1,a,1\n2,a,0\n1,a,1", BINARY, LONG, DataError, "item='id'"),
        ("arm,value\na,97%\na,98%", replace(NORMAL, threshold=95), LONG, DataError, "or as 0.95"),
        ("7.5\n7.0\n8.0", NORMAL, {}, DataError, "not like a header"),
        ("arm,x\na,1", BINARY, LONG, DataError, "no column 'value'"),
        ("arm,value\na,yes", replace(BINARY, delta=0.95), LONG, InvalidArgumentError, "delta=0.05"),
        ("arm,value\na,yes", BINARY, LONG | {"sheet": "x"}, InvalidArgumentError, "only to files"),
        (
            "arm,value\na,2",
            BINARY,
            LONG | {"over": "1"},
            InvalidArgumentError,
            "`over` must be a finite number",
        ),
        ("a\nyes", BINARY, {"missing_at_random": "no"}, InvalidArgumentError, "True or False"),
        ("a\nyes", BINARY, {"result_bounds": (0, 1)}, InvalidArgumentError, "needs control"),
        ("a,b\nyes,no", BINARY, {"max_arms": 1}, InvalidArgumentError, "max_arms=1"),
        ("a\nyes", 0.5, {}, InvalidArgumentError, "problem must be"),
    ],
)
def test_decide_table_rejects_input_in_python_syntax(content, problem, options, error_type, message):
    with pytest.raises(error_type, match=message) as error:
        decide_table(pd.read_csv(io.StringIO(content)), problem, **options)
    assert "--" not in str(error.value)


@pytest.mark.parametrize("source", [FRAME["value"], FRAME.to_dict(), [FRAME], None, io.StringIO("a\n1")])
def test_decide_table_rejects_other_source_types(source):
    with pytest.raises(InvalidArgumentError, match="a path, several paths or one DataFrame"):
        decide_table(source, BINARY)


def test_library_source_names_no_cli_option():
    package = Path(ga.__file__).parent
    paths = [*package.glob("decision/*.py"), *package.glob("data/**/*.py")]
    sources = {path: path.read_text(encoding="utf-8") for path in paths if "readers" not in path.parts}
    assert not [path for path, source in sources.items() if re.search(r"--[a-z]", source)]


def test_decide_table_rejects_problem_subclass():
    class CustomProblem(ga.Problem):
        pass

    with pytest.raises(InvalidArgumentError, match=r"problem must be a goodarms\.Problem"):
        decide_table(FRAME, CustomProblem(ga.Classify(), 0.5, rewards=ga.Bernoulli()), **LONG)


def test_decide_table_names_type_of_series_source():
    with pytest.raises(InvalidArgumentError, match="one DataFrame, got Series of float"):
        decide_table(FRAME["value"], BINARY)
