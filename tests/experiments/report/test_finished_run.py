"""The report, the crate and `goodarms verify`, on one small run of a user's experiment."""

import html
import io
import json
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest
from rocrate.rocrate import ROCrate
from typer.testing import CliRunner

from goodarms.cli.app import app
from goodarms.experiments.checksums import CRATE_NAME, compute_sha256, read_checksums

pytestmark = pytest.mark.slow

PROJECT = Path(__file__).parents[3]
ALGORITHM_FILE = "<b id=1><b>{x}$a_1$ `mine`.py"
CREDIT = {"author": "A. N'Other {x} $HOME", "license": "https://spdx.org/licenses/CC0-1.0"}
EXPERIMENT = {
    "question": "find_one",
    "threshold": 0.5,
    "rewards": "gaussian",
    "sigma": 1,
    "means": {"null": [0, 0.2, 1.5], "NA": [0, 1.5]},
    "algorithms": ["li2025/see", ALGORITHM_FILE],
    "trials": 6,
}


def run_snakemake(directory, *arguments):
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "-s",
        PROJECT / "Snakefile",
        "-c2",
        "--configfile",
        "mine.json",
    ]
    result = subprocess.run([*command, *arguments], cwd=directory, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def results_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("run")
    shutil.copy(PROJECT / "config/examples/top_two.py", directory / ALGORITHM_FILE)
    (directory / "mine.json").write_text(json.dumps({"experiments": {"mine": EXPERIMENT}, **CREDIT}))
    run_snakemake(directory)
    return directory / "results"


@pytest.fixture
def results_copy(results_directory, tmp_path):
    return shutil.copytree(results_directory, tmp_path / "a copy")


def run_verify(directory, *options):
    return CliRunner().invoke(app, ["verify", str(directory), *options])


def test_report_is_self_contained_and_escapes_names(results_directory):
    page = (results_directory / "report.html").read_text(encoding="utf-8")
    assert page.index("decides no claim") < page.index("Figure experiment_mine")
    assert 'id="claims"' not in page
    assert f"<td>{html.escape(ALGORITHM_FILE)}</td>" in page
    assert page.count("<td>null</td>") == page.count("<td>NA</td>") == 1 and "<strong>" in page
    assert "<b id" not in page
    assert {link[:5] for link in re.findall(r' src="([^"]*)"', page)} == {"data:"}


def test_crate_links_figure_to_shards_without_absolute_paths(results_directory):
    crate = ROCrate(results_directory)
    jobs = [job for job in crate.get_by_type("CreateAction") if job.id != "#run"]
    jobs_by_output = {file.id: job for job in jobs for file in job["result"]}
    figure_job = jobs_by_output["figures/experiment_mine.png"]
    assert figure_job["instrument"]["name"] == "notebook_experiments"
    assert {"tables/summary.csv", "experiments.ipynb"} <= {file["name"] for file in figure_job["object"]}
    shards = [
        file for file in jobs_by_output["tables/summary.csv"]["object"] if file.id.startswith("shards/")
    ]
    assert [jobs_by_output[shard.id]["name"] for shard in shards] == ["simulate"] * 2
    assert crate.get("report.html")["sha256"] == compute_sha256(results_directory / "report.html")
    # A patch may contain any text.
    text = json.dumps([entity.properties() for entity in crate.get_entities() if entity.id != "#uncommitted"])
    text += (results_directory / "notebooks/experiments.ipynb").read_text(encoding="utf-8")
    assert str(results_directory.parent) not in text
    assert str(PROJECT) not in text


def test_crate_is_workflow_run_with_author_license_and_formats(results_directory):
    crate = ROCrate(results_directory)
    root, workflow = crate.root_dataset, crate.mainEntity
    assert "https://w3id.org/ro/wfrun/workflow/0.5" in [profile.id for profile in root["conformsTo"]]
    assert (root["author"]["name"], root["license"].id) == tuple(CREDIT.values())
    assert (results_directory / workflow.id).read_bytes() == (PROJECT / "workflow/Snakefile").read_bytes()
    assert crate.get("#run")["instrument"] is workflow
    assert crate.get("tables/summary.csv")["encodingFormat"] == "text/csv"
    assert f"\nversion: {workflow['version']}\n" in (PROJECT / "CITATION.cff").read_text(encoding="utf-8")


def test_second_run_is_no_op_and_supports_snakemake_report(results_directory):
    assert "Nothing to be done" in run_snakemake(results_directory.parent)
    run_snakemake(results_directory.parent, "--report", "snakemake.html")
    assert "A verdict on each of the papers" in (results_directory.parent / "snakemake.html").read_text(
        encoding="utf-8"
    )


def test_another_config_archives_previous_run_and_reuses_shards(results_directory, tmp_path):
    results = shutil.copytree(results_directory.parent, tmp_path / "copy") / "results"
    output = run_snakemake(results.parent, "--until", "tables", "--config", "trial_fraction=0.5")
    [archive] = results.glob("archive/*")
    assert f"kept in results/archive/{archive.name}" in output
    assert "Trials to simulate" not in output
    assert set(pd.read_csv(results / "tables/summary.csv")["trials"]) == {3}
    assert read_checksums(archive) == read_checksums(results_directory)
    shutil.rmtree(results / "shards")
    assert run_verify(archive).output.endswith("Verified.\n")


def test_verify_runs_algorithm_file_only_on_request(results_copy):
    without_files, with_files = run_verify(results_copy), run_verify(results_copy, "--run-files")
    assert (without_files.exit_code, with_files.exit_code) == (0, 0)
    assert "--run-files" in without_files.output
    assert "simulated again: 12 of 12" in without_files.output
    assert "skipped" not in with_files.output


def test_verify_reports_unrecorded_figure_as_unchecked(results_copy):
    assert "not checked" not in run_verify(results_copy, "--trials", "0").output
    (results_copy / "figures/earlier.pdf").write_text("other")
    assert (
        "not checked: 1 file, such as figures/earlier.pdf" in run_verify(results_copy, "--trials", "0").output
    )


def test_verify_lists_changed_and_missing_files(results_copy):
    (results_copy / "figures/experiment_mine.pdf").unlink()
    (results_copy / "tables/trials.parquet").write_text("other")
    result = run_verify(results_copy)
    assert result.exit_code == 1
    assert "missing: figures/experiment_mine.pdf" in result.output
    assert "changed: tables/trials.parquet" in result.output


def test_verify_detects_altered_trials_despite_matching_checksum(results_copy):
    table, crate = results_copy / "tables/trials.parquet", results_copy / CRATE_NAME
    old_checksum, trials = compute_sha256(table), pd.read_parquet(table)
    trials.assign(pulls=trials["pulls"] + 1).to_parquet(table)
    crate.write_bytes(crate.read_bytes().replace(old_checksum.encode(), compute_sha256(table).encode()))
    assert run_verify(results_copy, "--trials", "0").exit_code == 0
    result = run_verify(results_copy)
    assert result.exit_code == 1
    assert "but was recorded as" in result.output


@pytest.mark.parametrize("content", [None, "{", "[]", '{"@graph": []}'])
def test_verify_rejects_missing_or_invalid_crate(tmp_path, content):
    if content:
        (tmp_path / CRATE_NAME).write_text(content)
    result = run_verify(tmp_path)
    assert result.exit_code == 1
    assert CRATE_NAME in result.output


def test_verify_checks_only_files_of_release_with_other_streams(results_copy):
    run_file, crate = results_copy / "run.json", results_copy / CRATE_NAME
    old_checksum, run = compute_sha256(run_file), json.loads(run_file.read_text(encoding="utf-8"))
    run_file.write_text(json.dumps({key: value for key, value in run.items() if key != "streams"}))
    text = crate.read_text(encoding="utf-8").replace(old_checksum, compute_sha256(run_file))
    crate.write_text(text.replace(f'"{version("goodarms")}"', '"0.1.0"'), encoding="utf-8")
    result = run_verify(results_copy)
    assert result.exit_code == 0 and "differs" not in result.output
    assert re.search("goodarms 0.1.0.* wrote this directory.*\nVerified the files alone", result.output)


def test_trace_reproduces_recorded_trial(results_directory):
    def run_trace(*options):
        return CliRunner().invoke(app, ["trace", str(results_directory), "--trial", "4", *options])

    recorded_pulls = pd.read_parquet(results_directory / "tables/trials.parquet").pulls[2 * 6 + 4]
    pulls, per_arm = (
        pd.read_csv(io.StringIO(run_trace("--cell", "2", *options).stdout)) for options in ([], ["--per-arm"])
    )
    assert len(pulls) == per_arm.pulls.sum() == recorded_pulls and per_arm["mean"].tolist() == [0, 1.5]
    assert "--run-files" in run_trace("--cell", "1").output


@pytest.mark.parametrize(
    ("options", "damaged_file", "message"),
    [
        (["--cell", "4"], None, "--cell must be 0 to 3, got 4"),
        (["--cell", "0", "--trial", "6"], None, "--trial must be 0 to 5, got 6"),
        (["--cell", "0"], "run.json", "cannot parse"),
        (["--cell", "0"], "tables/summary.csv", "cannot parse"),
    ],
)
def test_trace_rejects_invalid_input_in_one_line(results_copy, options, damaged_file, message):
    if damaged_file:
        (results_copy / damaged_file).write_text("")
    result = CliRunner().invoke(app, ["trace", str(results_copy), *options], catch_exceptions=False)
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1 and message in line
