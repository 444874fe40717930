"""A results directory in format 2, as written by version 0.2.0 from the config beside it, is fully readable."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from goodarms.cli.app import app
from goodarms.experiments.analysis.results import Results


@pytest.fixture
def results_directory(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("results_2.tar.gz"), tmp_path)
    return tmp_path / "results"


@pytest.mark.slow
def test_verify_matches_checksums_and_repeats_trials(results_directory):
    result = CliRunner().invoke(app, ["verify", str(results_directory)], catch_exceptions=False)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "Verified.")


def test_summary_loads(results_directory):
    summary = Results(results_directory).read_summary()
    assert summary[["algorithm", "trials"]].to_numpy().tolist() == [["scout", 20], ["uniform", 20]]


@pytest.mark.slow
def test_rerun_in_place_reproduces_summary(results_directory):
    summary_path = results_directory / "tables" / "summary.csv"
    expected = summary_path.read_bytes()
    legacy_shards = {path: path.read_bytes() for path in results_directory.glob("shards/**/*.zip")}
    snakefile = Path(__file__).parents[2] / "Snakefile"
    command = [sys.executable, "-m", "snakemake", "tables", "-s", snakefile, "--configfile", "small.yaml"]
    subprocess.run([*command, "--cores", "2"], cwd=results_directory.parent, check=True)
    assert "Trials to simulate: 40," in "".join(
        log.read_text() for log in results_directory.parent.glob(".snakemake/log/*")
    )
    assert summary_path.read_bytes() == expected
    assert legacy_shards and {path: path.read_bytes() for path in legacy_shards} == legacy_shards
    [archive] = results_directory.glob("archive/*")
    assert CliRunner().invoke(app, ["verify", str(archive)]).stdout.splitlines()[-1] == "Verified."
