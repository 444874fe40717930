"""`decide` and `simulate` identify the good arms, and accept a tolerance."""

import shutil
from pathlib import Path

import pytest

LINES = "two_clear.csv --arm line --successes bad --total checked --below"


@pytest.fixture(autouse=True)
def tables(cli):
    shutil.copytree(Path(__file__).parent / "tables", ".", dirs_exist_ok=True)


def test_decide_pools_arms_only_with_independent(cli):
    command = "decide same_items.csv --threshold 0.5 --at-least 1"
    assert [cli.get_json(command + option)["answer"] for option in ("", " --independent")] == [
        "undecided",
        "positive",
    ]


@pytest.mark.parametrize("question", ["--at-least 2", "--classify"])
def test_decide_identifies_good_arms(cli, question):
    report = cli.get_json(f"decide {LINES} --threshold 4% {question}")
    assert (report["answer"], report["good"], report["bad"]) == ("positive", ["Osk", "Pell"], ["Rudd"])
    assert "'Osk' and 'Pell'" in report["statement"]


def test_decide_suggests_tolerance_and_bounds_remaining_pulls(cli):
    command = f"decide {LINES} --threshold 10% --classify"
    unbounded, bounded = cli.get_json(command), cli.get_json(f"{command} --tolerance 1%")
    assert (unbounded["answer"], unbounded["good"], unbounded["most_remaining"]) == (
        "undecided",
        ["Osk", "Pell"],
        None,
    )
    assert any("set a tolerance of" in note for note in unbounded["notes"])
    assert f"at most {bounded['most_remaining']:,.0f} more" in cli.get_output(f"{command} --tolerance 1%")
    assert cli.get_json(f"{command} --tolerance 4%")["answer"] == "positive"


@pytest.mark.slow
def test_simulate_reports_sample_size_bound(cli):
    command = "simulate --means 0.5 0.5 --bernoulli --threshold 0.5 --classify --tolerance 0.1 --trials 20"
    report = cli.get_json(command)
    assert report["algorithms"][0]["q90"] < report["most_pulls"]
    assert f"within {report['most_pulls']:,.0f} measurements" in cli.get_output(command)


@pytest.mark.slow
def test_simulate_uses_pooled_question_for_algorithm_without_identification(cli):
    report = cli.get_json(
        "simulate --means 0.9 0.9 --bernoulli --threshold 0.5 --at-least 2 --algorithms p_tracking"
    )
    assert (report["algorithms"][0]["wrong"], "pooled" in report["notes"][0]) == (0, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--classify --find-one", "one question"), ("--classify --independent", "only with --at-least")],
)
def test_decide_rejects_conflicting_question_options(cli, options, cause):
    assert cause in cli.get_error(f"decide {LINES} --threshold 4% {options}")


def test_decide_does_not_suggest_tolerance_for_rounded_table_that_has_one(cli):
    # As written, the rate is inside the tolerance. Its lower rounding bound is at the edge of it.
    Path("rates.csv").write_text("arm,rate,n\na,90%,2000000\n")
    command = "decide rates.csv --arm arm --rate rate --total n --threshold 90% --find-one --tolerance 0.5%"
    report = cli.get_json(command)
    assert report["answer"] == "undecided"
    assert report["next"]
    assert not any("tolerance" in note for note in report["notes"])


def test_decide_names_next_option_when_batch_exceeds_limit(cli):
    error = cli.get_error(f"decide {LINES} --threshold 10% --classify --next 2000000")
    assert error == "Error: --next must be at most 1,000,000, got 2,000,000"
