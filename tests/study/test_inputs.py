"""Every container and scalar type is read as the numbers that it holds, or rejected."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from study_cases import create_problem

import goodarms as ga


@pytest.fixture
def study():
    return ga.Study(create_problem(rewards=ga.Bounded(0, 10)), ["a", "b"])


def get_totals(study):
    table = study.table()
    return np.c_[table["count"], table["count"] * table["mean"].fillna(0), table["missing"]].round(9).tolist()


@pytest.mark.parametrize("convert", [Decimal, Fraction, np.array, np.ma.array, np.float32, np.uint8, int])
def test_every_method_accepts_each_real_number_type(study, convert):
    study.tell("a", convert(3))
    study.add_data(pd.DataFrame({"arm": ["a"], "reward": pd.Series([convert(3)], dtype=object)}))
    study.add_results({"a": [convert(3)]})
    study.add_totals({"b": convert(2)}, {"b": convert(5)}, {"b": convert(1)}, sds={"b": convert(1)})
    study.add_totals([convert(0), convert(2)], [convert(0), convert(5)])
    assert get_totals(study) == [[3, 9, 0], [4, 10, 1]]


@pytest.mark.parametrize(
    "reward",
    [
        None,
        pd.NA,
        np.ma.masked,
        np.ma.array(1, mask=True),
        Decimal("NaN"),
        10**400,
        1j,
        np.array("1"),
        np.array([1]),
        np.timedelta64(5, "ns"),
        np.array(5, "m8[ns]"),
        pd.Timedelta(5),
    ],
    ids=lambda reward: repr(reward)[:30],
)
def test_tell_rejects_nulls_and_values_that_are_not_real_numbers(study, reward):
    with pytest.raises(ValueError, match="finite number"):
        study.tell("a", reward)


NULLABLE_RESULTS = [
    [1, None, 1],
    [1, pd.NA, Decimal(1)],
    np.ma.array([1, 7, 1], mask=[0, 1, 0]),
    np.ma.array([1.0, np.inf, 1.0], mask=[0, 1, 0]),
    pa.array([1, None, 1]),
    *(
        pd.Series([1, None, 1], dtype=name)
        for name in ("Int8", "Float32", "boolean", "category", "int64[pyarrow]")
    ),
]


@pytest.mark.parametrize("values", NULLABLE_RESULTS)
def test_batch_methods_treat_null_and_masked_results_as_missing(study, values):
    study.add_results({"a": values})
    study.add_data(pd.DataFrame({"arm": "b", "reward": pd.Series(values)}))
    assert get_totals(study) == [[2, 2, 1], [2, 2, 1]]


@pytest.mark.parametrize(
    "values",
    [pd.to_timedelta([1, 2]), np.array([1, 2], "M8[ns]"), [1j], [[1, 2], [3, 4]], Counter([1]), 1, ["x"]],
)
def test_add_results_rejects_lossy_casts(study, values):
    with pytest.raises(ValueError, match="arm 'a' needs a flat list of numbers"):
        study.add_results({"a": values})


@pytest.mark.parametrize(
    "sums",
    [
        None,
        {"a": 100},
        pd.Series({"a": 100}),
        [100, None],
        np.ma.array([100, 0], mask=[0, 1]),
        pd.Series({"a": 100, "b": None}, dtype="Int64"),
    ],
)
def test_add_totals_rejects_an_absent_sum(study, sums):
    with pytest.raises(ValueError, match="200 results, but sums has no value"):
        study.add_totals({"a": 200, "b": 200}, sums)
    assert study.observations().empty


def test_add_totals_needs_no_sum_without_results_or_in_a_counter(study):
    study.add_totals(None, None, [1, 0])
    study.add_totals([2, 0], [3, np.nan], sds=[pd.NA, None])
    study.add_totals(Counter("aab"), Counter("a"))
    assert get_totals(study) == [[4, 4, 1], [1, 0, 0]]


def test_add_totals_adds_repeated_labels_without_overflow_and_rejects_repeated_sds(study):
    column = pd.Series([200, 200], index=["a", "a"], dtype="UInt8")
    with pytest.raises(ValueError, match="sds has arm 'a' more than once"):
        study.add_totals(column, column, sds=column / 200)
    study.add_totals(column, column)
    assert get_totals(study)[0] == [400, 400, 0]


@pytest.mark.parametrize("parameter", ["counts", "missing"])
def test_add_totals_rejects_a_masked_count(study, parameter):
    arguments = {"counts": [2, 2], "sums": [1, 1], parameter: np.ma.array([2, 2], mask=[0, 1])}
    with pytest.raises(ValueError, match="arm 'b': a count must be an integer"):
        study.add_totals(**arguments)


RESULTS = pd.DataFrame({"arm": list("ab") * 200, "reward": [0, 0, 1, 1] * 100})


@pytest.mark.parametrize(
    "data",
    [
        RESULTS.value_counts().reset_index(),
        RESULTS.value_counts(normalize=True).reset_index(),
        RESULTS.assign(day=np.arange(400) // 200).value_counts().reset_index(),
        RESULTS.groupby(["arm", "reward"]).size().reset_index(),
        RESULTS.groupby(["arm", "reward"], as_index=False).size(),
        RESULTS.groupby("arm", as_index=False).agg(reward=("reward", "mean"), N=("reward", "size")),
    ],
)
def test_add_data_rejects_aggregated_frame(study, data):
    with pytest.raises(ValueError, match="one row per result"):
        study.add_data(data)
    with pytest.raises(ValueError, match="one row per result"):
        ga.Study(study.problem, study.arms, data=data)


def test_add_data_ignores_other_columns(study):
    study.add_data(RESULTS.assign(count=1, size=np.arange(400), sd="unknown", status="done"))
    assert get_totals(study) == [[200, 100, 0], [200, 100, 0]]


def test_add_data_rejects_duplicate_reward_column(study):
    with pytest.raises(ValueError, match="more than one column named 'reward'"):
        study.add_data(RESULTS[["arm", "reward", "reward"]])


@pytest.mark.parametrize("container", [pd.Series, dict])
def test_add_totals_aligns_labeled_columns_by_arm(container):
    study = ga.Study(create_problem(), ["plain", "bold", "unseen"])
    with pytest.raises(ValueError, match="unknown arm 'other'"):
        study.add_totals(container({"other": 1}), container({"other": 1}))
    study.add_totals(container({"bold": 100, "plain": 100}), container({"plain": 10, "bold": 90}))
    assert study.verdict.arm == "bold"


def test_add_results_assigns_values_to_arms_across_chunks():
    study, values = ga.Study(create_problem(), ["a", "b", "c", "d"]), np.ones(70_000)
    values[[0, -1]] = np.nan
    study.add_results({"d": values, "a": [], "c": [None], "b": values * 0})
    assert get_totals(study) == [[0, 0, 0], [69_998, 0, 2], [0, 0, 1], [69_998, 69_998, 2]]
    with pytest.raises(ValueError, match="a result of arm 'b' is 2"):
        study.add_results({"d": values, "a": [], "b": [2, 0]})


def test_add_results_copies_the_callers_array(study):
    values = np.ones(3)
    study.add_results({"a": values})
    values[:] = 0
    assert study.observations().reward.tolist() == [1, 1, 1]
