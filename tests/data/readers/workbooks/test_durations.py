"""Durations, times and number formats."""

from datetime import time, timedelta

import pytest
from data.readers.helpers import LONG_LAYOUT
from data.readers.workbooks.helpers import HEADER, read_texts, read_workbook, write_xlsx

from goodarms.data import read_table
from goodarms.data.readers.workbooks.metadata import NumberKind, classify_number_format
from goodarms.exceptions import DataError


def test_read_workbook_converts_durations_to_seconds_except_in_labels(features_path):
    (shift, lap), notes = read_workbook(features_path, ["shift", "lap"], "durations", label_columns=["shift"])
    assert lap.stored_numbers.tolist() == [129_600, 84.5, 90_000, 84, -43_200]
    assert lap.cells.to_pylist() == ["129600", "84.5", "90000", "84", "-43200"]
    assert set(shift.cells.to_pylist()) == {"08:00:00"}
    assert notes == ["The durations in 'lap' were read as seconds: B2 is 129600."]


@pytest.mark.parametrize("iso_dates", [False, True])
def test_read_table_preserves_microseconds(xlsx_path, iso_dates):
    rows = [HEADER, ["a", timedelta(days=70, microseconds=250)], ["a", time(0, 1, 24)], ["a", 0], ["a", "NA"]]
    table = read_table(write_xlsx(xlsx_path, rows, iso_dates=iso_dates), **LONG_LAYOUT)
    assert (table.observations[0].tolist(), table.missing.tolist()) == ([0, 84, 6_048_000.00025], [1])


@pytest.mark.parametrize("plain_value", [0.001, "84"])
def test_read_workbook_rejects_durations_mixed_with_plain_numbers(xlsx_path, plain_value):
    write_xlsx(xlsx_path, [HEADER, ["a", timedelta(seconds=84)], ["a", plain_value]])
    with pytest.raises(DataError, match=rf"cell B2 .* duration, but B3 holds '{plain_value}'"):
        read_texts(xlsx_path)


def test_read_workbook_rejects_time_column_as_implicit_arm(xlsx_path):
    write_xlsx(xlsx_path, [["start", "a"], [time(8, 5), 3]])
    with pytest.raises(
        DataError, match=r"'start' holds times or durations, but 'a' does not.*with `columns`"
    ):
        read_workbook(xlsx_path, [], None)


@pytest.mark.parametrize("code", ["yyyy-mm-dd hh:mm", "d hh:mm:ss", "h:mm AM/PM"])
def test_read_table_rejects_date_or_time_of_day_as_result(xlsx_path, code):
    with pytest.raises(ValueError, match="row 2 of column 'value'"):
        read_table(write_xlsx(xlsx_path, [HEADER, ["a", 1.5]], number_formats={"B2": code}), **LONG_LAYOUT)


@pytest.mark.parametrize(
    ("kind", "codes"),
    [
        (NumberKind.DURATION, ["[mm]", "[SS].00", "[$-409]h:mm:ss;@", '[Red][h]"h" mm"m"', "[h]:mm;General"]),
        (NumberKind.PERCENTAGE, ["0.0%", "[Red]0 %;-0 %"]),
        (
            NumberKind.PLAIN,
            ["General", '0.0 "hrs"', r"0\s", '0"%"', "[White]0", "[Magenta]0", "mm", "0.0E+0"],
        ),
    ],
)
def test_classify_number_format_returns_expected_kind(kind, codes):
    assert {code: classify_number_format(code) for code in codes} == dict.fromkeys(codes, kind)
