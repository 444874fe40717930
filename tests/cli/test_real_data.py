"""Third-party data sets, which are not part of the project. docs/results.md says where they come from."""

import os
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA_DIRECTORY = Path(os.environ.get("GOODARMS_DATA", ROOT.parent / "shared" / "data")).resolve()
VOTES = "--arm caption --successes funny --successes somewhat_funny --total count --threshold 0.5"
CASES = {
    "captions_509.csv": (f"{VOTES} --at-least 3", 27, 8304, 0),
    "captions_559.csv": (f"{VOTES} --find-one", 138, 62_743, 0),
    "headlines.csv": ("--arm hed --value click --threshold 0.008 --find-one", 4, 14_950, 0),
    "wheat.txt": ("--arm gen --value yield --threshold 7000 --at-least 10 --bounds 0 15000", 211, 13_953, 43),
    "germination.txt": (
        "--arm temp --arm conc --successes germ --total seeds --threshold 0.8 --find-one",
        16,
        3200,
        0,
    ),
}

pytestmark = pytest.mark.skipif(
    not all((DATA_DIRECTORY / name).exists() for name in CASES),
    reason="set GOODARMS_DATA to the data sets' directory",
)


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_real_file_is_read_unchanged_and_scout_beats_uniform(cli, name):
    options, *expected = CASES[name]
    arguments = f"{shlex.quote(str(DATA_DIRECTORY / name))} {options}"
    report = cli.get_json(f"decide {arguments}")
    assert [report["arms"], report["observations"], report["missing"]] == expected
    scout, uniform = cli.get_json(f"simulate {arguments} --trials 30")["algorithms"]
    assert scout["mean"] < uniform["mean"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("maize.txt", "--block county --control G01 --missing-at-random --normal --threshold 0 --classify"),
        ("wheat.txt", "--block year --block loc --bounds 0 15000 --threshold 7000 --at-least 10"),
    ],
)
def test_crop_trials_are_undecided_in_blocks(cli, name, options):
    report = cli.get_json(
        f"decide {shlex.quote(str(DATA_DIRECTORY / name))} --arm gen --value yield {options}"
    )
    assert (
        report["answer"] == "undecided"
        and report["observations"] < {"maize.txt": 379, "wheat.txt": 5000}[name]
    )


@pytest.mark.slow
def test_docs_quote_benchmark_result():
    benchmark = runpy.run_path(str(ROOT / "benchmarks" / "real_data.py"))
    row = benchmark["measure_case"](DATA_DIRECTORY, benchmark["CASES"][0], trials=1000)
    assert row in (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
