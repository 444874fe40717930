"""Synthetic tables that invite a wrong verdict. Each gets the correct result or an error that names the cause."""

import json
import shutil
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodarms.cli.terminal import compute_significant_digits
from goodarms.data import TableOptions

LINES = "--arm line --successes bad --total checked --threshold 0.05 --below --at-least 2"
LOTS = "--arm lot --value ok --threshold 0.5 --find-one"
BATCHES = "batches.csv --arm line --successes faulty --total checked --threshold 0.2 --below --find-one"
PURITY = "--arm lot --value purity --find-one"
DOSES = "same_arm_twice.csv --arm dose --successes cured --total treated --threshold 0.7 --at-least 2"


@pytest.fixture(autouse=True)
def tables(cli):
    shutil.copytree(Path(__file__).parent / "tables", ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            "two_values.csv --arm part --value before --value after --sigma 2 --threshold 70 --find-one",
            "--value is given twice",
        ),
        (f"subtotal_row.csv {LINES}", "row 5 of column 'line' holds 'Osk Total', which looks like a summary"),
        ("id_column.csv --bounds 0 100 --threshold 30 --at-least 1", "'run' numbers the rows"),
        (
            "running_totals.csv --arm kiln --successes cracked --total fired --threshold 0.035 --below --find-one",
            "running totals",
        ),
        (BATCHES, "differ far more than one rate allows"),
        (f"percent_cells.xlsx {PURITY} --bounds 0 100 --threshold 95", "as in 95%"),
        (f"percent.csv {PURITY} --sigma 1 --threshold 95", "as in 95%"),
        (
            "two_values.csv --arm part --value before --sigma 2 --threshold 95% --find-one",
            "without the per cent sign",
        ),
        (f"hidden_sheet.xlsx {LOTS}", "a hidden sheet ('old') is read only if --sheet names it"),
        (f"ditto_marks.csv {LOTS}", "row 22 opens a quotation mark"),
        (
            "no_total.csv --arm lot --successes passed --total tested --threshold 0.5 --find-one",
            "row 3 of column 'tested' holds 'NA', so that row has no total",
        ),
    ],
)
def test_decide_rejects_misleading_table(cli, arguments, cause):
    assert cause in cli.get_error(f"decide {arguments}")
    cli.assert_python_parity(arguments)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            "two_factors.csv --arm resin --arm cure --successes held --total tested --threshold 0.8 --find-one",
            {"arms": 4, "arm": "Osk / long"},
        ),
        (
            "fail_counts.csv --arm line --successes bad --total bad --total good --threshold 0.05 --below --find-one",
            {"observations": 2000, "arm": "Osk"},
        ),
        (
            "one_slip.csv --arm batch --value assay --sigma 2 --threshold 70 --find-one",
            {"answer": "undecided"},
        ),
        ("error_cells.xlsx --threshold 0.5 --find-one", {"answer": "undecided", "missing": 12}),
        ("hidden_column.xlsx --bounds 0 100 --threshold 50 --find-one", {"answer": "negative", "arms": 2}),
        (f"hidden_sheet.xlsx {LOTS} --sheet old", {"observations": 40}),
        (f"overall_row.csv {LINES}", {"arms": 3, "observations": 4000}),
        (f"spaced_quotes.csv {LOTS}", {"arms": 2, "observations": 3}),
        ("id_column.csv --columns Osk Pell --bounds 0 100 --threshold 30 --at-least 1", {"arms": 2}),
    ],
    ids=lambda value: value.split()[0] if isinstance(value, str) else "",
)
def test_decide_reads_misleading_table(cli, arguments, expected):
    report = cli.get_json(f"decide {arguments}")
    assert {key: report[key] for key in expected} == expected
    cli.assert_python_parity(arguments)


@pytest.mark.parametrize(
    ("arguments", "mean"),
    [
        (f"percent.csv {PURITY} --bounds 0 100% --threshold 95%", (0.975 + 0.981) / 2),
        (f"percent.csv {PURITY} --bounds 0 1 --threshold 0.95", (0.975 + 0.981) / 2),
        (
            "typed_numbers.xlsx --arm lot --value mass --bounds 0 5000 --threshold 100 --find-one",
            (1.234 + 2.125 + 1.5) / 3,
        ),
    ],
)
def test_decide_preserves_number_scale(cli, arguments, mean):
    assert cli.get_json(f"decide {arguments}")["table"][0]["mean"] == pytest.approx(mean)


def test_binary_verdict_refers_to_rate(cli):
    report = cli.get_json(
        "decide rare_counts.csv --arm site --value faults --threshold 0.1 --below --find-one"
    )
    assert "a rate of 1s" in report["statement"]


def test_decide_prints_enough_digits_for_close_numbers(cli):
    printed = cli.get_output(
        "decide gauge.csv --arm block --value length --sigma 0.00005 --threshold 100.0004 --find-one"
    )
    means = {
        cells[0]: cells[3]
        for line in printed.splitlines()
        if line.startswith(("Osk", "Pell"))
        for cells in [line.split()]
    }
    assert means == {"Osk": "100.0006", "Pell": "100.0001"}


@settings(derandomize=True)
@given(threshold=st.floats(-1e6, 1e6), relative_gap=st.floats(1e-12, 1), sign=st.sampled_from([-1, 1]))
def test_printed_number_stays_on_its_side_of_threshold(threshold, relative_gap, sign):
    number = threshold + sign * relative_gap * max(abs(threshold), 1)
    printed = float(f"{number:.{compute_significant_digits([number], threshold)}g}")
    assert sign * (printed - threshold) > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "expected_text"),
    [
        (f"decide {DOSES}", "holds '1.0', and there is also '1'"),
        (f"simulate {DOSES} --trials 3", "holds '1.0', and there is also '1'"),
        (f"simulate {BATCHES} --trials 3", "differ far more than one rate allows"),
        ("simulate error_cells.xlsx --threshold 0.5 --find-one --trials 3", "leaves out 12 missing results"),
        (
            "simulate --means 0.5 0.9 --bernoulli --threshold 0.5 --at-least 2 --trials 1 --algorithms scout",
            "on the threshold",
        ),
    ],
)
def test_json_includes_every_note(cli, line, expected_text):
    result = cli.run(f"{line} --json")
    notes = json.loads(result.stdout)["notes"]
    assert result.stderr.splitlines() == [f"Note: {note}" for note in notes]
    assert any(expected_text in note for note in notes)


@pytest.mark.parametrize(
    ("line", "option"),
    [
        (f"decide {DOSES} --threshold=0.2", "--threshold"),
        (f"decide {DOSES} --bounds 0 1 --bounds 0 2", "--bounds"),
        (f"simulate {DOSES} --seed 1 --seed 2", "--seed"),
        ("verify --trials 1 --trials 2", "--trials"),
    ],
)
def test_command_rejects_repeated_option(cli, line, option):
    assert f"{option} is given twice" in cli.get_error(line)


@pytest.mark.slow
def test_numeric_options_accept_percentages(cli):
    line = "simulate --means {} {} --sigma {} --threshold {} --delta {} --find-one --trials 5"
    assert cli.get_json(line.format("1.1%", "70%", "20%", "33.3%", "1%")) == cli.get_json(
        line.format(0.011, 0.7, 0.2, 0.333, 0.01)
    )
    assert "not a number such as" in cli.run(line.format(0.1, 0.7, 0.2, "half", 0.01)).stderr


@pytest.mark.parametrize("command", ["decide", "simulate"])
def test_command_accepts_every_table_option(cli, command):
    printed = cli.get_output(f"{command} --help")
    assert all(f"--{field.name.replace('_', '-')} " in printed for field in fields(TableOptions))


def test_simulate_rejects_table_options_with_means(cli):
    assert "need a FILE" in cli.get_error(
        "simulate --means 0.7 --bernoulli --threshold 0.5 --find-one --arm a"
    )
