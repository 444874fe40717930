import csv
from pathlib import Path

import numpy as np
import pytest

DECIDE = "decide t.csv --arm arm --value value"
FIND_ONE = f"{DECIDE} --threshold 0.5 --find-one"


def write_table(rows, header=("arm", "value")):
    with open("t.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def create_rows(arm, success_count, failure_count, missing_count=0):
    return [(arm, 1)] * success_count + [(arm, 0)] * failure_count + [(arm, "")] * missing_count


def test_decide_gives_both_answers_in_both_directions(cli):
    write_table(create_rows("high", 90, 10) + create_rows("low", 10, 90) + create_rows("also high", 85, 15))
    for options, answer, arm in [
        ("--threshold 0.5 --find-one --below", "positive", "low"),
        ("--threshold 0.99 --find-one", "negative", None),
        ("--threshold 0.5 --at-least 2", "positive", "high"),
        ("--threshold 0.5 --at-least 2 --independent", "positive", None),
        ("--threshold 0.5 --at-least 2 --below", "negative", None),
    ]:
        report = cli.get_json(f"{DECIDE} {options}")
        assert [report[key] for key in ("answer", "arm", "arms", "observations", "next")] == [
            answer,
            arm,
            3,
            300,
            [],
        ]


def test_decide_suggests_batch_without_classified_arm(cli):
    write_table(create_rows("bad", 5, 95) + create_rows("open", 3, 2))
    report = cli.get_json(f"{FIND_ONE} --next 7")
    assert (report["answer"], report["next"]) == ("undecided", ["open"] * 7)
    assert "Measure next" in cli.get_output(FIND_ONE)


@pytest.mark.slow
def test_decide_ignores_row_order(cli):
    rows = create_rows("a", 200, 210) + create_rows("b", 30, 40)
    outputs = []
    for ordered in (rows, [rows[i] for i in np.random.default_rng(0).permutation(len(rows))]):
        write_table(ordered)
        outputs.append((cli.get_output(FIND_ONE), cli.get_json(FIND_ONE)))
    write_table([("b", 30, 70), ("a", 200, 410)], header=("arm", "wins", "n"))
    counts = FIND_ONE.replace("--value value", "--successes wins --total n")
    # Only single results can be words, so only there does the output state which count as 1.
    counts_output = cli.get_output(counts).replace(
        "(Bernoulli)", "(Bernoulli), with yes, true, pass or success as 1"
    )
    assert outputs[0] == outputs[1] == (counts_output, cli.get_json(counts))
    assert outputs[0][1]["answer"] == "undecided"


def test_decide_counts_missing_as_worst_case_unless_missing_at_random(cli):
    write_table(create_rows("a", 40, 5, missing_count=50))
    assert cli.get_json(FIND_ONE)["answer"] == "undecided"
    assert "50 missing results: counted as the worst case" in cli.get_output(FIND_ONE)
    assert "50 missing results" in cli.get_error(f"{FIND_ONE} --sigma 0.5")
    for model in ("", "--sigma 0.5"):
        report = cli.get_json(f"{FIND_ONE} {model} --missing-at-random")
        assert (report["answer"], report["observations"], report["missing"]) == ("positive", 45, 50)


def test_decide_rejects_sample_sd_of_skewed_data_as_sigma(cli):
    values = 1 - np.random.default_rng(0).lognormal(size=80) / 10
    write_table(("a", value) for value in values)
    assert "--bounds" in cli.get_error(f"{FIND_ONE} --sigma {values.std()}")
    assert cli.get_json(f"{FIND_ONE} --bounds -1 1")["rewards"] == "bounded"


@pytest.mark.parametrize("values", [[0] * 99, [1] * 99, [0, 1, 0.5], [0, 1, 2], [""]])
def test_decide_never_infers_ambiguous_model(cli, values):
    write_table(("a", value) for value in values)
    message = cli.get_error(FIND_ONE)
    assert "--bounds" in message
    assert "--sigma" in message


@pytest.mark.parametrize("values", [["No"] * 9, ["TRUE", "false"], [0, "1.0", ""], ["yes", 0]])
def test_decide_reports_binary_model(cli, values):
    write_table(("a", value) for value in values)
    assert "taken as yes/no" in cli.get_output(FIND_ONE)


def test_decide_raises_critical_value_for_declared_arms(cli):
    write_table(create_rows("best", 19, 1))
    assert cli.get_json(FIND_ONE)["answer"] == "positive"
    report = cli.get_json(f"{FIND_ONE} --arms {' '.join(f'screened{i}' for i in range(2000))} --next 0")
    assert (report["answer"], report["arms"]) == ("undecided", 2001)


def test_decide_states_assumptions(cli):
    write_table(create_rows("a", 90, 10))
    for output in (cli.get_output(FIND_ONE), cli.get_json(FIND_ONE)["caveats"]):
        assert "independent" in output
        assert "before the data" in output


def test_decide_withholds_negative_answer_while_arms_lack_data(cli):
    write_table(create_rows("a", 5, 95))
    assert cli.get_json(FIND_ONE)["answer"] == "negative"
    report = cli.get_json(f"{FIND_ONE} --arms new --arms newer")
    assert (report["answer"], set(report["next"])) == ("undecided", {"new", "newer"})


def test_decide_handles_huge_counts(cli):
    write_table([("a", 500_010_000_000, 10**12)], header=("arm", "wins", "n"))
    assert (
        cli.get_json("decide t.csv --arm arm --successes wins --total n --threshold 0.5 --find-one")["arm"]
        == "a"
    )


def test_decide_prints_names_as_plain_text(cli):
    names = ["[red]x[/red]", "\x1b]0;title\x07", "$\\frac{$", "=1+1", "<b>x</b>", "two\nlines", "\u202eevil"]
    write_table([row for name in names for row in create_rows(name, 1, 1)])
    printed = cli.get_output(f"{FIND_ONE} --plot plot.svg")
    assert all(character.isprintable() for character in printed.replace("\n", ""))
    for expected in ("[red]x[/red]", r"\x1b]0;title\x07", r"two\nlines", "$\\frac{$"):
        assert expected in printed
    assert {row["arm"] for row in cli.get_json(FIND_ONE)["table"]} == set(names)
    assert "<b>" not in Path("plot.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{DECIDE} --threshold 0.5", "one question"),
        (f"{FIND_ONE} --at-least 1", "one question"),
        (f"{DECIDE} --threshold 0.5 --at-least 3", "L = 3"),
        (f"{DECIDE} --threshold 50 --find-one", "threshold"),
        (f"{FIND_ONE} --sigma 1 --bounds 0 1", "only one of"),
        (f"{FIND_ONE} --bounds 0 0.9", "row 2 of column 'value' holds '1', which is outside"),
        (f"{FIND_ONE} --plot nowhere/plot.png", "no directory"),
        (f"{FIND_ONE} --plot plot.docx", ".png"),
        (FIND_ONE.replace("t.csv", "absent.csv"), "absent.csv: No such file"),
    ],
)
def test_decide_reports_invalid_input_in_one_line(cli, line, message):
    write_table(create_rows("a", 2, 2))
    assert message in cli.get_error(line)


def test_decide_does_not_suggest_tolerance_when_one_is_set(cli):
    write_table([("a", "0.50", 1_000_000)], header=("arm", "rate", "n"))
    line = "decide t.csv --arm arm --rate rate --total n --threshold 0.5 --classify --precision 0.02"
    assert any("tolerance" in note for note in cli.get_json(line)["notes"])
    report = cli.get_json(f"{line} --tolerance 0.01")
    assert report["answer"] == "undecided" and report["next"]
    assert not any("tolerance" in note for note in report["notes"])
