"""`decide` and `simulate` on each table layout and reward model."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

FIND_ONE = "--find-one --threshold"
CONTROL = "against_control.csv --arm variety --value yield --classify --threshold 0"
SUMMARY = f"summary.csv --arm alloy --mean mean --sd sd --total n {FIND_ONE} 70"


@pytest.fixture(autouse=True)
def tables(cli):
    shutil.copytree(Path(__file__).parent / "tables", ".", dirs_exist_ok=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "answer", "good", "observation_count"),
    [
        (f"unknown_sd.csv --arm mix --value strength --normal {FIND_ONE} 70", "positive", ["Osk"], 20),
        (f"{SUMMARY} --normal", "positive", ["Osk"], 80),
        (f"{SUMMARY} --sigma 5", "positive", ["Osk"], 80),
        (f"{SUMMARY} --bounds 60 90", "positive", ["Osk"], 80),
        (f"accuracy_n.csv --arm model --rate accuracy --total n {FIND_ONE} 0.7", "positive", ["Osk"], 800),
        (
            f"pass_fail_below.csv --arm line --value result --success fail --below {FIND_ONE} 0.04",
            "positive",
            ["Osk", "Pell"],
            600,
        ),
        (
            f"severity_words.csv --arm site --value harm --failure None --success Slight Severe {FIND_ONE} 0.2",
            "undecided",
            [],
            4,
        ),
        (f"ok_ng.csv --arm line --value result --success OK {FIND_ONE} 0.5", "undecided", [], 4),
        (f"passed_failed.csv --arm suite --value result {FIND_ONE} 0.5", "undecided", [], 3),
        (
            f"latencies.csv --arm route --value ms --over 400 --below {FIND_ONE} 5%",
            "positive",
            ["/cart"],
            800,
        ),
        (
            f"batches.csv --arm line --successes faulty --total checked --block batch --below {FIND_ONE} 0.2",
            "undecided",
            [],
            10,
        ),
        (f"{CONTROL} --block site --control check --normal", "positive", ["Osk"], 28),
        (f"scores.jsonl --arm model --value ok {FIND_ONE} 0.5", "undecided", [], 12),
        (
            f"counts.csv.gz --arm line --successes bad --total checked --below {FIND_ONE} 0.04",
            "positive",
            ["Osk", "Pell"],
            6000,
        ),
        (f"spaces.txt --arm ring --value width --sigma 0.1 {FIND_ONE} 5", "undecided", [], 3),
        (f"rownames.tsv --arm plot --value height --sigma 0.1 {FIND_ONE} 5", "undecided", [], 3),
    ],
)
def test_decide_gives_expected_answer(cli, arguments, answer, good, observation_count):
    report = cli.get_json(f"decide {arguments}")
    assert (report["answer"], report["good"], report["observations"], report["missing"]) == (
        answer,
        good,
        observation_count,
        0,
    )
    cli.assert_python_parity(arguments)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            f"non_detects.csv --arm well --value lead --over 15 --below {FIND_ONE} 0.1",
            "row 4 of column 'lead' holds 'ND'",
        ),
        (f"non_detects.csv --arm well --value lead --normal {FIND_ONE} 5", "With --over X or --under X"),
        (
            f"ok_ng.csv --arm line --value result {FIND_ONE} 0.5",
            "say which count with --success or --failure",
        ),
        (f"ok_ng.csv --arm line --value result --success okay {FIND_ONE} 0.5", "no result is 'okay'"),
        (f"{CONTROL} --control check --normal", "--control needs --block"),
        (f"{CONTROL} --block site --control Check2 --normal", "none of the arms: 'Osk', 'Pell', 'check'"),
        (
            f"{CONTROL.replace('--classify', '--at-least 1 --independent')} --block site --normal",
            "share a block",
        ),
        (f"{SUMMARY} --sigma 2", "contradict σ = 2"),
        (f"{SUMMARY} --normal --sigma 5", "only one of"),
        (f"{SUMMARY} --normal --over 3", "need single results"),
        (f"scores.jsonl --arm model --value ok --normal {FIND_ONE} 0.5", "yes/no results are not normal"),
        (f"latencies.csv --arm route --value ms --over 400 --bounds 0 900 {FIND_ONE} 5%", "count as 0 or 1"),
    ],
)
def test_decide_rejects_table_with_cause(cli, arguments, cause):
    assert cause in cli.get_error(f"decide {arguments}")
    cli.assert_python_parity(arguments)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (f"unknown_sd.csv --arm mix --value strength {FIND_ONE} 70", "Too few results to tell"),
        (
            f"latencies.csv --arm route --value ms {FIND_ONE} 300",
            "not normal.*--bounds LOW HIGH suits.*--over X",
        ),
        (f"spaces.txt --arm ring --value width {FIND_ONE} 5", "Too few"),
        (SUMMARY, "do not show a shape"),
    ],
)
def test_decide_lists_models_when_none_is_stated(cli, arguments, advice):
    assert re.search(
        f"--bounds LOW HIGH: .* --normal: .* --sigma S: .*{advice}", cli.get_error(f"decide {arguments}")
    )


def test_statement_names_measure(cli):
    share = cli.get_json(f"decide latencies.csv --arm route --value ms --over 400 --below {FIND_ONE} 5%")
    assert "'/cart' has a share of results over 400 of at most 0.05" in share["statement"]
    paired = cli.get_json(f"decide {CONTROL} --block site --control check --normal")
    assert "mean difference per block from 'check' of at least 0" in paired["statement"] and paired[
        "bad"
    ] == ["Pell"]
    assert "independent blocks" in paired["caveats"] and "normal results" in paired["caveats"]


def test_coarse_rate_is_undecided_only_near_threshold(cli):
    Path("coarse.csv").write_text("model,accuracy,n\nOsk,0.85,1000000\n")
    arguments = "decide coarse.csv --arm model --rate accuracy --total n --find-one --threshold"
    report = cli.get_json(f"{arguments} 0.847")
    assert report["answer"] == "undecided" and "Give more digits" in report["notes"][0]
    assert cli.get_json(f"{arguments} 0.8")["answer"] == "positive"
    Path("coarse.csv").write_text("model,accuracy,n\nOsk,0.8500,1000000\n")
    assert cli.get_json(f"{arguments} 0.847")["answer"] == "positive"


@pytest.mark.slow
def test_blocks_keep_guarantee_where_pooled_rows_do_not(cli):
    rng, verdict_counts = np.random.default_rng(0), {"": 0, "--block site": 0}
    for _ in range(30):
        values = np.repeat(rng.normal(50, 5, 5), 60) + rng.normal(size=300)
        rows = (f"{row // 60},a,{value:.3f}\n" for row, value in enumerate(values))
        Path("sites.csv").write_text("site,arm,value\n" + "".join(rows))
        for option in verdict_counts:
            report = cli.get_json(f"decide sites.csv --arm arm --value value --normal {FIND_ONE} 50 {option}")
            verdict_counts[option] += report["answer"] != "undecided"
    assert verdict_counts[""] > 10 and verdict_counts["--block site"] <= 2


@pytest.mark.slow
def test_simulate_accepts_tables_and_true_sd(cli):
    for arguments in (f"{SUMMARY} --normal", f"{CONTROL} --block site --control check --bounds 0 100"):
        report = cli.get_json(f"simulate {arguments} --trials 30")
        assert report["arms"] == 2 and report["algorithms"][0]["mean"] > report["lower_bound"] > 0
    narrow, wide = (
        cli.get_json(f"simulate --means 0 1 --normal --sd {sd} {FIND_ONE} 0.5") for sd in ("1", "1,3")
    )
    assert wide["algorithms"][0]["mean"] > 4 * narrow["algorithms"][0]["mean"]


def test_sd_rounded_to_zero_does_not_decide_rounded_mean(cli):
    Path("zero.csv").write_text("arm,mean,sd,n\nA,0.50,0.00,2000\n")
    arguments = (
        "decide zero.csv --arm arm --mean mean --sd sd --total n --bounds 0 1 --find-one --threshold 0.498"
    )
    assert cli.get_json(arguments)["answer"] == "undecided"


def test_next_blocks_name_control_and_exclude_unpaired_blocks(cli):
    rows = "1,check,5\n1,Osk,6\n2,check,7\n2,Osk,6.5\n3,Osk,9\n"
    Path("few.csv").write_text("site,variety,yield\n" + rows)
    arguments = CONTROL.replace("against_control", "few")
    output = cli.get_output(f"decide {arguments} --block site --control check --normal")
    assert "in one of 2 blocks" in output
    assert "Measure next, in new blocks, with 'check' in each" in output


def test_estimate_below_batch_size_is_not_printed(cli):
    Path("near.csv").write_text("arm,ok,n\nOsk,14,20\n")
    arguments = f"decide near.csv --arm arm --successes ok --total n {FIND_ONE} 0.5"
    assert "still needed" in cli.get_output(f"{arguments} --next 1")
    assert cli.get_output(f"{arguments} --next 500").endswith("that may be enough.\n")
