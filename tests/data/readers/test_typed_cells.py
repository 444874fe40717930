"""Cells with a stored type: numbers, lists, durations and indexes."""

from decimal import Decimal

import pandas as pd
import pytest
from data.readers.helpers import LONG_LAYOUT, get_observations

from goodarms.data import read_table


@pytest.mark.parametrize("name", ["t.csv", "t.parquet"])
def test_read_table_expands_list_cells(read_content, name):
    frame = pd.DataFrame({"arm": ["a", "b", "c"], "value": [[1.5, 2.0], [], [3.0]]})
    content = frame.to_parquet() if name == "t.parquet" else frame.to_csv(index=False)
    assert get_observations(read_content(content, name, **LONG_LAYOUT)) == {"a": [1.5, 2], "b": [], "c": [3]}


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_read_table_converts_parquet_durations_to_seconds(read_content, unit):
    frame = pd.DataFrame({"arm": "a", "value": pd.to_timedelta([2, 90], "s").as_unit(unit)})
    assert get_observations(read_content(frame.to_parquet(), "t.parquet", **LONG_LAYOUT)) == {"a": [2, 90]}


def test_read_table_reads_parquet_range_index_as_column(read_content):
    frame = pd.DataFrame({"value": [5, 7]}, index=pd.RangeIndex(10, 30, 10, name="arm"))
    assert get_observations(read_content(frame.to_parquet(), "t.parquet", **LONG_LAYOUT)) == {
        "10": [5],
        "20": [7],
    }


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_read_table_ignores_decimal_option_for_stored_numbers(tmp_path, decimal):
    path = tmp_path / "t.xlsx"
    pd.DataFrame({"arm": "a", "value": [1.234, 2.125, "7"]}).to_excel(path, index=False)
    assert read_table(path, decimal=decimal, **LONG_LAYOUT).observations[0].tolist() == [1.234, 2.125, 7]
    for values in ([1.234, None, 2.125], [Decimal("1.234"), None, Decimal("2.125")]):
        pd.DataFrame({"arm": "a", "value": values}).to_parquet(tmp_path / "t.parquet")
        table = read_table(tmp_path / "t.parquet", decimal=decimal, **LONG_LAYOUT)
        assert (table.observations[0].tolist(), table.missing[0]) == (pytest.approx([1.234, 2.125]), 1)
