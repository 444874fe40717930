"""Totals, row numbers and running totals are rejected, and coincidences are not."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodarms.data import read_table
from goodarms.exceptions import GoodarmsError

LONG = {"arm": "arm", "value": "value"}
COUNTS = {"arm": "arm", "successes": "wins", "total": "n"}
A = [51.3, 48.9, 55.2, 47.4, 50.8, 52.6, 46.1, 53.3]
B = [61.7, 64.2, 58.8, 60.3, 66.1, 59.4, 62.9, 57.6]


def format_csv(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def create_counts_table(rows):
    return format_csv("arm,wins,n", rows), COUNTS


def create_long_table(**arms):
    return format_csv("arm,value", [(arm, value) for arm, values in arms.items() for value in values]), LONG


def create_wide_table(**arms):
    return format_csv(",".join(arms), zip(*arms.values(), strict=True)), {}


def compute_total(values):
    return round(sum(values), 6)


LINES = [("a", 4, 2000), ("b", 70, 1000), ("c", 60, 1000)]
DAYS = [("a", 21, 104), ("a", 18, 97), ("a", 25, 110), ("a", 17, 93), ("a", 22, 99)]
RUNNING = [("a", wins, 40 * day) for day, wins in enumerate([0, 1, 1, 2, 3, 4, 6, 7, 9, 11, 12, 14], 1)]
TRUST = {"trust_rows": True}
REJECTED = {
    "total at the foot": (
        create_counts_table([*LINES, ("x", 134, 4000)]),
        "row 5 .* sum of 3",
        {"arms": "x"},
    ),
    "total on top": (create_counts_table([("x", 134, 4000), *LINES]), "row 2 .* sum of 3", {"arms": "x"}),
    "total sorted in": (
        create_counts_table([LINES[0], ("x", 134, 4000), *LINES[1:]]),
        "row 3 .* sum of 3",
        {"arms": "x"},
    ),
    "subtotal": (
        create_counts_table([("a", 4, 2013), ("b", 70, 987), ("x", 74, 3000), LINES[2]]),
        "row 4 .* sum of 2",
        {"arms": "x"},
    ),
    "an arm's total under its name": (
        create_counts_table([*DAYS, ("a", 103, 503), LINES[1]]),
        "row 7 .* sum of 5",
        TRUST,
    ),
    "few running counts with a cumulative heading": (
        (format_csv("arm,wins,n to date", RUNNING[:3]), COUNTS | {"total": "n to date"}),
        "running totals",
        TRUST,
    ),
    "running counts": (create_counts_table(RUNNING), "running totals, from row 2 to row 13", TRUST),
    "running counts, newest first": (create_counts_table(RUNNING[::-1]), "running totals", TRUST),
    "running counts of nothing": (
        create_counts_table([("a", 0, 40 * day) for day in range(1, 9)]),
        "running totals",
        TRUST,
    ),
    "running values": (create_long_table(a=np.cumsum([*A, *B]).round(1)), "running totals", TRUST),
    "running column": (
        create_wide_table(a=np.cumsum(A).round(1), b=np.cumsum(B).round(1)),
        "running totals",
        TRUST,
    ),
    "row numbers as values": (create_long_table(a=range(1, 21)), "row numbers", TRUST),
    "total of values": (
        create_long_table(a=A, b=B, x=[compute_total(A + B)]),
        "row 18 .* total of 16",
        {"arms": "x"},
    ),
    "an arm's total among its values": (
        create_long_table(a=[*A, compute_total(A)], b=B),
        "row 10 .* total of 8",
        TRUST,
    ),
    "foot of totals": (
        create_wide_table(a=[*A, compute_total(A)], b=[*B, compute_total(B)]),
        "row 10 .* total of 8",
        TRUST,
    ),
    "head of totals": (
        create_wide_table(a=[compute_total(A), *A], b=[compute_total(B), *B]),
        "row 2 .* total of 8",
        TRUST,
    ),
    "foot of yes/no totals": (
        create_wide_table(a=[1, 0, 1] * 6 + [12], b=[0, 1, 0] * 6 + [6]),
        "row 20 .* total",
        TRUST,
    ),
    "column of totals": (
        create_wide_table(a=A, b=B, x=np.add(A, B).round(1)),
        "'x' is the total",
        {"columns": list("abx")},
    ),
    "column of means": (
        create_wide_table(x=(np.add(A, B) / 2).round(1), a=A, b=B),
        "'x' is the mean",
        {"columns": list("abx")},
    ),
    "column named as a total": (
        create_wide_table(a=A, Total=B),
        "'Total'.* summary",
        {"columns": ["a", "Total"]},
    ),
    "row numbers": (create_wide_table(x=range(8), a=A), "'x' numbers the rows", {"columns": ["x", "a"]}),
    "few row numbers": (
        create_wide_table(Run=[1, 2, 3], a=A[:3]),
        "'Run' numbers the rows",
        {"columns": ["Run", "a"]},
    ),
    "shuffled row numbers": (
        create_wide_table(x=np.arange(16) * 7 % 16, a=A + B),
        "'x' numbers the rows",
        {"columns": ["x", "a"]},
    ),
}


@pytest.mark.parametrize("case", REJECTED)
def test_read_table_rejects_non_measurement_with_working_remedy(read_content, case):
    (content, layout), message, remedy = REJECTED[case]
    with pytest.raises(GoodarmsError, match=message) as error:
        read_content(content, **layout)
    assert re.search(rf"\b{next(iter(remedy))}\b", str(error.value))
    assert read_content(content, **layout, **remedy).counts.all()


VALID = {
    "small counts that add up": (create_counts_table([("a", 3, 10), ("b", 4, 10), ("c", 7, 20)]), 40),
    "smaller counts that add up": (create_counts_table([("a", 2, 5), ("b", 3, 6), ("c", 5, 11)]), 22),
    "no failures": (create_counts_table([("a", 0, 1000), ("b", 0, 1000), ("c", 0, 2000)]), 4000),
    "equal rows": (create_counts_table([("a", 45, 50)] * 4 + [("b", 45, 50)] * 4), 400),
    "doubling batches": (
        create_counts_table([("a", 20, 100), ("a", 25, 100), ("a", 45, 200), ("a", 93, 400)]),
        800,
    ),
    "growing batches": (
        create_counts_table([("a", 3, 40), ("a", 9, 80), ("a", 10, 120), ("a", 21, 160)]),
        400,
    ),
    "a ramp with no failures": (
        create_counts_table([("a", 0, size) for size in (10, 20, 50, 100, 200, 500)]),
        880,
    ),
    "names with the word": (
        create_counts_table([("Total Care", 4, 9), ("mean shift", 5, 9), ("summer", 1, 9)]),
        27,
    ),
    "sorted values": (create_wide_table(a=sorted(A), b=sorted(B)), 16),
    "evenly spaced values": (create_long_table(a=[70 + step / 10 for step in range(30)]), 30),
    "constant values": (create_wide_table(a=[5] * 20, b=[5] * 20, c=[10] * 20), 60),
    "equal columns": (create_wide_table(a=A, b=A, c=A), 24),
    "small values that add up": (create_long_table(a=[1], b=[2], c=[3]), 3),
}


@pytest.mark.parametrize("case", VALID)
def test_read_table_accepts_coincidence(read_content, case):
    (content, layout), result_count = VALID[case]
    assert read_content(content, **layout).counts.sum() == result_count


def test_possibly_coincidental_sum_gets_note(read_content):
    content, layout = create_counts_table([("a", 3, 10), ("b", 4, 10), ("c", 7, 20)])
    assert "row 4 ('c', 7 of 20) is the sum of 2 other rows" in read_content(content, **layout).notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("arm_count", [10, 5000, 50_000])
def test_read_table_accepts_coincidences_in_long_table(read_content, arm_count):
    rng = np.random.default_rng(1)
    names, sizes = rng.integers(arm_count, size=50_000), rng.integers(1, 200, 50_000)
    content, layout = create_counts_table(zip(names, rng.binomial(sizes, 0.3), sizes, strict=True))
    table = read_content(content, **layout)
    assert (table.counts.sum(), table.uneven_batches) == (sizes.sum(), None)
    assert read_content(content, arm="arm", value="wins").counts.sum() == 50_000


CELLS = st.sampled_from(["", "NA", "0", "1", "2", "3", "6", "40", "-1", "0.5", "1e-30", "1e99", "5%", "no"])


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    rows=st.lists(st.tuples(CELLS, CELLS, CELLS), max_size=8),
    layout=st.sampled_from([{}, COUNTS, LONG | {"value": "n"}]),
)
def test_small_table_is_read_or_rejected_with_location(tmp_path_factory, rows, layout):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(format_csv("arm,wins,n", rows))
    try:
        table = read_table(path, delimiter=",", arms="later", **layout)
    except GoodarmsError as error:
        assert any(word in str(error).removeprefix(str(path)) for word in ("row ", "column '", "limit"))
    else:
        assert np.isfinite(table.sums).all()
