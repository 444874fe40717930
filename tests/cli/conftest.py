import json
import math
import shlex
from dataclasses import fields

import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

import goodarms as ga
from goodarms.cli.app import app
from goodarms.cli.parsing import format_cli_option
from goodarms.data import TableOptions
from goodarms.data.cells.percentages import Percentage
from goodarms.decision import decide_table
from goodarms.inference import confidence_sequences
from goodarms.study import totals
from goodarms.utils.option_syntax import use_option_syntax


def reset_compilation_timers():
    """Start as a new process does.

    Time accumulated by earlier commands could switch to compiled code between two runs that are compared, and its
    sums differ in the last bit.
    """
    confidence_sequences._KERNEL._interpreted_seconds = totals._KERNEL._interpreted_seconds = 0.0


def create_python_arguments(options):
    """Convert the parsed `options` of `goodarms decide` to the arguments of `decide_table`."""
    keywords = {field.name: options[field.name] for field in fields(TableOptions)}
    question = ga.FindOne() if options["find_one"] else ga.Classify()
    if options["at_least"]:
        question = (ga.AtLeast if options["independent"] else ga.Find)(options["at_least"])
    if options["sigma"] or options["normal"]:
        rewards = ga.Gaussian(options["sigma"])
    elif options["control"]:
        low, high = keywords["result_bounds"] = options["bounds"] or (0, 1)
        rewards = ga.Bounded(low - high, high - low)
    else:
        rewards = ga.Bounded(*options["bounds"]) if options["bounds"] else ga.Bernoulli()
    good = "below" if options["below"] else "above"
    problem = ga.Problem(
        question, options["threshold"], rewards=rewards, good=good, tolerance=options["tolerance"]
    )
    return options["files"], problem, keywords


class CommandLine:
    def run(self, line):
        reset_compilation_timers()
        return CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)

    def get_output(self, line):
        result = self.run(line)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def get_json(self, line):
        return json.loads(self.get_output(f"{line} --json"), parse_constant=pytest.fail)

    def get_error(self, line):
        result = self.run(line)
        assert (result.exit_code, result.stdout) == (1, "")
        [message] = result.stderr.splitlines()
        return message

    def assert_python_parity(self, arguments):
        """Assert that `decide_table` gives the result, or the error, of `goodarms decide ARGUMENTS`."""
        result = self.run(f"decide {arguments} --json")
        if any(text in result.stderr for text in ("is given twice", "only one of")):
            return  # Python cannot express these
        command = typer.main.get_command(app).commands["decide"]
        options = command.make_context("decide", shlex.split(arguments)).params
        if result.exit_code and isinstance(options["threshold"], Percentage) and "per cent" in result.stderr:
            return  # the error is about the threshold's per cent sign, which a float does not have
        reset_compilation_timers()
        try:
            files, problem, keywords = create_python_arguments(options)
        except ValueError:  # without a model, a threshold outside (0, 1) is invalid before any table is read
            assert result.exit_code == 1 and not any(options[name] for name in ("sigma", "normal", "bounds"))
            return
        if result.exit_code:
            with use_option_syntax(format_cli_option), pytest.raises(ValueError) as error:
                decide_table(files, problem, **keywords)
            assert result.stderr.splitlines()[-1] == f"Error: {error.value}"
            return
        with use_option_syntax(format_cli_option):
            decision = decide_table(files, problem, **keywords)
        report = json.loads(result.stdout)
        for key in ("answer", "arm", "statement", "caveats"):
            assert getattr(decision, key) == report[key]
        for attribute, key in (("good", "good"), ("bad", "bad"), ("next_arms", "next"), ("notes", "notes")):
            assert list(getattr(decision, attribute)) == report[key]
        for key in ("remaining", "most_remaining"):
            assert getattr(decision, key) == (math.inf if report[key] is None else report[key])
        finite_table = decision.table.replace([math.inf, -math.inf], math.nan)
        expected_table = pd.DataFrame(report["table"]).astype(finite_table.dtypes)
        pd.testing.assert_frame_equal(finite_table, expected_table, check_exact=True)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """The `goodarms` command, in an empty directory."""
    monkeypatch.chdir(tmp_path)
    return CommandLine()
