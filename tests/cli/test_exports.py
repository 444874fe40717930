"""Synthetic exports that invite a wrong verdict or a false rejection. The remedy that a rejection names works."""

import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

# Arguments, expected keys of the report, and a part of an expected note.
ACCEPTED = [
    (
        "float32.parquet --arm lot --value ppm --over 0.1 --threshold 10% --below --classify",
        {"good": ["Ash"]},
        None,
    ),
    (
        "durations.parquet --arm job --value time --over 2 --threshold 20% --below --classify",
        {"good": ["Ash"]},
        "seconds",
    ),
    (
        "one_column_decimal_comma.csv --normal --threshold 70 --classify",
        {"arms": 1, "observations": 20},
        None,
    ),
    (
        "wide_identifier.csv --normal --threshold 70 --find-one",
        {"answer": "negative", "arms": 2},
        "Sample ID",
    ),
    (
        "wide_blank_rows.csv --columns 'Ash' --threshold 0.5 --find-one",
        {"answer": "undecided", "missing": 121},
        None,
    ),
    ("trailing_nulls.jsonl --threshold 0.7 --classify", {"answer": "undecided", "missing": 25}, None),
    (
        "rate_mixed_digits.csv --arm arm --rate rate --total n --threshold 4.7% --classify",
        {"good": [], "bad": ["Elm"]},
        "rounding",
    ),
    (
        "significant_figures.csv --arm alloy --mean mean --sd sd --total n --normal --threshold 100.7 "
        "--find-one",
        {"answer": "undecided", "good": []},
        "rounding",
    ),
    (
        "rounded_blocks.csv --arm line --rate rate --total n --block day --threshold 0.037 --classify",
        {"good": []},
        "rounding",
    ),
    ("pandas_default.json --threshold 0.5 --classify", {"arms": 2, "observations": 8}, None),
    (
        "footnote.csv --arm line --successes bad --total n --threshold 0.04 --below --find-one",
        {"answer": "negative", "arms": 2},
        "row 4",
    ),
    (
        "repeated_header.csv --arm group --value answer --success Surely --threshold 0.5 --classify",
        {"arms": 2, "observations": 120},
        "repeated header",
    ),
    (
        "accuracy_fractions.csv --arm model --value accuracy --bounds 0 1 --threshold 0.2 --classify",
        {"observations": 15},
        None,
    ),
    (
        "colony_counts.csv --arm medium --value colonies --normal --threshold 2000 --classify",
        {"observations": 9},
        None,
    ),
    (
        "unequal_allocation.csv --arm group --mean mean --sd sd --total n --normal --threshold 4 --classify",
        {"arms": 3},
        None,
    ),
    (
        "error_metric.csv --arm model --mean 'mean error' --sd 'sd error' --total n --normal --threshold 3 "
        "--below --classify",
        {"good": ["Ash"]},
        None,
    ),
    (
        "total_row.csv --arm path --successes errors --total calls --threshold 3% --below --classify",
        {"arms": 3, "observations": 3600},
        "TOTAL",
    ),
    (
        "wrapped.json --arm agent --value solved --threshold 0.5 --classify",
        {"arms": 2, "observations": 80},
        None,
    ),
    (
        "value_lists.json --arm command --value times --normal --threshold 30 --below --classify",
        {"good": ["Ash"], "observations": 40},
        None,
    ),
    (
        "units.csv --arm filler --value net --normal --threshold 500 --classify",
        {"good": ["Ash"], "observations": 40},
        "'g'",
    ),
    ("one_arm.jsonl --value hit --threshold 0.6 --classify", {"arms": 1, "answer": "positive"}, None),
    (
        "spaces_one_column.txt --columns width --normal --threshold 8 --below --classify",
        {"good": ["width"]},
        None,
    ),
    (
        "repeated_column.parquet --arm arm --successes good --total good --total bad --threshold 0.5 "
        "--classify",
        {"good": ["Ash"], "bad": ["Elm"], "observations": 200},
        None,
    ),
    (
        "sections.txt --arm Specimen --value Cq --normal --threshold 28 --below --classify",
        {"observations": 20},
        None,
    ),
    (
        "mixed_metrics.csv --arm page --value reading --where metric=duration --over 500 --threshold 10% "
        "--below --classify",
        {"observations": 60, "answer": "negative"},
        None,
    ),
    (
        "blank_arm.csv --arm region --value likes --where region!= --threshold 0.5 --classify",
        {"arms": 1, "good": ["Ash"]},
        None,
    ),
    (
        "missing_word.csv --arm case --value outcome --missing skipped --missing-at-random --threshold 0.75 "
        "--classify",
        {"observations": 60, "good": ["Ash"]},
        None,
    ),
]
# Arguments, a part of the message, the remedy, and expected keys of the report with that remedy.
REJECTED = [
    (
        "rate_percent_heading.csv --arm line --rate 'scrap rate (%)' --total n --threshold 2% --below "
        "--classify",
        "could be a percentage or a fraction",
        "--scale percent",
        {"good": ["Ash", "Elm", "Yew"]},
    ),
    (
        "value_percent_heading.tsv --arm feed --value 'fat %' --normal --threshold 1% --classify",
        "under the heading 'fat %'",
        "--scale percent",
        {"answer": "negative"},
    ),
    (
        "dotted_thousands.tsv --arm line --successes bad --total n --threshold 1% --below --classify",
        "decimals or thousands",
        "--decimal ,",
        {"good": ["Ash", "Elm"], "observations": 27000},
    ),
    (
        "wide_spaces.txt --normal --threshold 700 --classify",
        "one with grouped digits",
        "--delimiter space",
        {"good": ["A"], "bad": ["B"]},
    ),
    ("wide_no_header.csv --normal --threshold 70 --classify", "not like a header", None, None),
    (
        "unequal_blocks.csv --arm line --successes bad --total n --block lot --threshold 0.08 --below "
        "--find-one",
        "together have a mean of 0.1862",
        None,
        None,
    ),
    (
        "uncalculated.xlsx --arm line --successes defective --total inspected --threshold 0.04 --below "
        "--find-one",
        "formula",
        None,
        None,
    ),
    (
        "tolerance_scale.csv --arm model --value accuracy --normal --threshold 95% --tolerance 1 --classify",
        "100 percentage points",
        None,
        None,
    ),
    (
        "third_outcome.csv --arm part --value result --failure fail --threshold 0.8 --classify",
        "'not tested', 'pass' would all count as a success",
        "--missing 'not tested'",
        {"answer": "undecided"},
    ),
    (
        "repeated_rows.csv --arm variant --value bought --threshold 0.17 --classify",
        "row 62 repeats row 2",
        "--item visitor_id",
        {"observations": 60, "answer": "undecided"},
    ),
    (
        "missing_code.csv --arm station --value lead --over 10 --threshold 0.55 --below --classify",
        "holds -999",
        "--missing -999",
        {"good": []},
    ),
    (
        "second_header.csv --arm group --value Q4 --success Surely --threshold 0.5 --classify",
        "row 2 of column 'Q4'",
        "--where 'Q4!=Would you return?'",
        {"arms": 2, "observations": 120},
    ),
    (
        "control_in_no_block.csv --arm build --value returned --control old --block player --threshold 0 "
        "--classify",
        "no block holds both",
        None,
        None,
    ),
    (
        "paired_binary_normal.csv --arm model --value correct --block item --control 'Ash' --normal "
        "--threshold -0.05 --classify",
        "are not normal",
        None,
        None,
    ),
]


@pytest.fixture(autouse=True)
def exports(cli):
    shutil.copytree(Path(__file__).parent / "exports", ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("arguments", "expected", "note"), ACCEPTED, ids=[case[0].split()[0] for case in ACCEPTED]
)
def test_decide_reads_export(cli, arguments, expected, note):
    report = cli.get_json(f"decide {arguments}")
    assert {key: report[key] for key in expected} == expected
    assert note is None or note in " ".join(report["notes"])
    cli.assert_python_parity(arguments)


@pytest.mark.parametrize(
    ("arguments", "cause", "remedy", "expected"), REJECTED, ids=[case[0].split()[0] for case in REJECTED]
)
def test_decide_rejects_export_with_working_remedy(cli, arguments, cause, remedy, expected):
    message = cli.get_error(f"decide {arguments}")
    assert cause in message
    cli.assert_python_parity(arguments)
    if remedy is not None:
        assert remedy.split()[0] in message
        report = cli.get_json(f"decide {arguments} {remedy}")
        assert {key: report[key] for key in expected} == expected
