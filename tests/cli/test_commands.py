import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import goodarms as ga
from goodarms.cli.parsing import format_cli_option
from goodarms.cli.terminal import print_table
from goodarms.exceptions import DataError
from goodarms.utils.option_syntax import Placeholder

SIMULATE = "simulate --threshold 0.5 --find-one --trials 30"


@pytest.mark.slow
def test_app_imports_no_heavy_package():
    code = "import sys, goodarms.cli.app; print(*{'numpy', 'numba', 'pandas', 'pyarrow', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], timeout=60).strip() == b""


def test_algorithms_lists_every_name(cli):
    names = ga.algorithms()["name"].tolist()
    assert set(names) <= {line.partition(" ")[0] for line in cli.get_output("algorithms").splitlines()}
    assert [row["name"] for row in cli.get_json("algorithms")["algorithms"]] == names


@pytest.mark.slow
def test_check_accepts_valid_file_and_rejects_invalid_file(cli):
    rule = (
        "QUESTIONS = 'find_one'\nREWARDS = 'gaussian'\ndef sample(run):\n    while True:\n        yield {}\n"
    )
    Path("valid.py").write_text(rule.format("run.now.pulls % run.K"))
    Path("invalid.py").write_text(rule.format("run.K"))
    assert "satisfies the contract" in cli.get_output("check valid.py")
    result = cli.run("check invalid.py")
    assert result.exit_code == 1
    assert "first seen on find_one" in result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("means", ["-0.2 0.1 0.9", "-0.2,0.1,0.9"])
def test_simulate_matches_library(cli, means):
    problem = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1))
    report = cli.get_json(f"{SIMULATE} --sigma 1 --means {means} --seed 3")
    assert {row["algorithm"]: row["mean"] for row in report["algorithms"]} == {
        name: ga.simulate(problem, [-0.2, 0.1, 0.9], name, 30, 3).pulls.mean()
        for name in ("scout", "uniform")
    }


@pytest.mark.slow
def test_simulate_gives_same_output_for_rows_counts_and_means(cli):
    Path("rows.csv").write_text("arm,value\n" + "b,yes\n" * 4 + "b,no\na,no\na,no\na,no\na,yes\n")
    Path("counts.csv").write_text("arm,wins,n\na,1,4\nb,4,5\n")
    expected = cli.get_output(f"{SIMULATE} --bernoulli --means 0.25 0.8 --plot plot.png")
    assert cli.get_output(f"{SIMULATE} rows.csv --arm arm --value value") == expected
    assert cli.get_output(f"{SIMULATE} counts.csv --arm arm --successes wins --total n") == expected
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_simulate_resamples_values_of_file(cli):
    Path("constant.csv").write_text("a\n0.7\nNA\n0.7\n")
    result = cli.run(f"{SIMULATE} constant.csv --bounds 0 1")
    assert "leaves out 1 missing result" in result.stderr
    assert cli.get_json(f"{SIMULATE} constant.csv --bounds 0 1")["algorithms"][0]["se"] == 0


@pytest.mark.slow
def test_simulate_reports_capped_trials_as_undecided(cli):
    report = cli.get_json(
        f"{SIMULATE} --sigma 1 --means 0.5 --max-pulls 5 --algorithms scout --plot plot.pdf"
    )
    [scout] = report["algorithms"]
    assert (scout["undecided"], scout["wrong"], scout["mean"], report["lower_bound"]) == (30, 0, 5, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "either a FILE"),
        ("--means 0.2 0.7", "--bernoulli"),
        ("--means 0,2 0,7 --bernoulli", "takes numbers"),
        ("--means 0.2 --bernoulli --sigma 1", "only one"),
        ("--means 0.2 --bernoulli --algorithms scout unifrom", "Did you mean 'uniform'"),
        ("--means 0.2 --bernoulli --baseline tas", "--baseline must be one of scout, uniform, got 'tas'"),
        ("t.csv", "no results to resample for 'b'"),
    ],
)
def test_simulate_rejects_invalid_input_in_one_line(cli, options, message):
    Path("t.csv").write_text("a,b\nyes,NA\n")
    result = cli.run(f"{SIMULATE} {options}")
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]


def test_version_prints_installed_version(cli):
    assert cli.get_output("--version") == f"goodarms {version('goodarms')}\n"


def patch_algorithms_to_raise(monkeypatch, error):
    def raise_error():
        raise error

    monkeypatch.setattr(ga, "algorithms", raise_error)


@pytest.mark.parametrize("error_class", [DataError, PermissionError])
def test_error_handler_prints_user_error_in_one_line(cli, monkeypatch, error_class):
    patch_algorithms_to_raise(monkeypatch, error_class("first\nsecond"))
    assert cli.get_error("algorithms") == r"Error: first\nsecond"


def test_error_handler_propagates_other_errors(cli, monkeypatch):
    patch_algorithms_to_raise(monkeypatch, ValueError("a bug"))
    with pytest.raises(ValueError, match="a bug"):
        cli.run("algorithms")


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("max_arms", None, "--max-arms"),
        ("run_files", True, "--run-files"),
        ("sheet", "run 2", "--sheet 'run 2'"),
        ("arms", Placeholder("NAME ..."), "--arms NAME ..."),
        ("rewards", Placeholder("Gaussian()"), "--normal"),
    ],
)
def test_format_cli_option_uses_flag_syntax(name, value, expected):
    assert format_cli_option(name, value) == expected


def test_print_table_aligns_plain_text(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    print_table(["arm", "n"], [["[red]a[/]", "1"], [":smile:", "20"], ["日本語", "300"], ["a\n\x1b[2J", ""]])
    assert capsys.readouterr().out.splitlines() == [
        "arm           n",
        "[red]a[/]     1",
        ":smile:      20",
        "日本語      300",
        r"a\n\x1b[2J",
    ]


@pytest.mark.parametrize("terminal", ["xterm", "dumb"])
def test_print_table_ignores_terminal_width(capsys, monkeypatch, terminal):
    for name, value in {"COLUMNS": "20", "TERM": terminal, "FORCE_COLOR": "1"}.items():
        monkeypatch.setenv(name, value)
    long_name = "word " * 1000 + "end"
    print_table(["arm", "n"], [[long_name, "1"]])
    assert capsys.readouterr().out.splitlines()[1:] == [f"{long_name}  1"]


@pytest.mark.parametrize("value", ["0", "1.5", "inf"])
def test_simulate_names_max_pulls_option_when_invalid(cli, value):
    error = cli.get_error(f"{SIMULATE} --bernoulli --means 0.2 0.8 --max-pulls {value}")
    assert error.startswith("Error: --max-pulls must be an integer of at least 1")


@pytest.mark.slow
def test_simulate_reports_value_error_of_algorithm_file_in_one_line(cli):
    Path("failing.py").write_text(
        "QUESTIONS = 'find_one'\nREWARDS = 'bernoulli'\n"
        "def sample(run):\n    if run.K < 3:\n        raise ValueError('too few arms')\n    yield 0\n"
    )
    error = cli.get_error(f"{SIMULATE} --bernoulli --means 0.2 0.8 --algorithms failing.py")
    assert "too few arms" in error
