"""`goodarms run` outside the checkout. Only the package is installed anew; its dependencies are the tests' own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from snakemake.cli import get_argument_parser

from goodarms.cli.run import build_snakemake_command

pytestmark = pytest.mark.slow

PROJECT_DIRECTORY = Path(__file__).parents[2]
UV = os.getenv("UV") or shutil.which("uv")
EXPERIMENT = {"question": "find_one", "threshold": 0.5, "rewards": "gaussian", "sigma": 1}
EXPERIMENT |= {"means": [0, 1.5], "algorithms": "apgai", "trials": 100}


def run_command(*command, **options):
    process = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert process.returncode == 0, process.stdout
    return process.stdout


def build_wheel(directory):
    run_command(UV, "build", "--wheel", "--out-dir", directory, PROJECT_DIRECTORY)
    return next(directory.glob("*.whl"))


def create_git_requirement(directory):
    """Commit the working tree to a new repository in `directory`, and return a requirement for it."""
    git = ("git", "--git-dir", directory / ".git", "--work-tree", PROJECT_DIRECTORY)
    run_command("git", "init", directory)
    run_command(*git, "add", ".", cwd=PROJECT_DIRECTORY)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    run_command(*git, *identity, "commit", "--no-gpg-sign", "-m", "Copy")
    return f"goodarms @ git+{directory.as_uri()}"


@pytest.mark.skipif(not UV or not shutil.which("git"), reason="needs uv and git")
@pytest.mark.parametrize("create_source", [build_wheel, create_git_requirement])
def test_installed_package_runs_in_any_directory(create_source, tmp_path):
    site, working_directory = tmp_path / "site", tmp_path / "my work"
    source = create_source(tmp_path / "source")
    run_command(UV, "pip", "install", "--python", sys.executable, "--no-deps", "--target", site, source)
    working_directory.mkdir()
    (working_directory / "mine.yaml").write_text(json.dumps({"experiments": {"mine": EXPERIMENT}}))

    def run_goodarms(*options):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return run_command(site / "bin/goodarms", "run", *options, cwd=working_directory, env=environment)

    dry_run_output = run_goodarms("--quick", "--dry-run")
    assert f"{site}/goodarms/project/notebooks/li2025.ipynb" in dry_run_output
    assert f"{PROJECT_DIRECTORY}/src" not in dry_run_output
    run_goodarms("--configfile", "mine.yaml", "--cores", "2")
    assert (working_directory / "results/figures/experiment_mine.pdf").exists()
    assert (working_directory / "results/report.html").exists()


def parse_snakemake_options(*options, quick=False, slurm=False):
    return get_argument_parser().parse_args(build_snakemake_command(list(options), quick, slurm)[3:])


@pytest.mark.parametrize("options", [["--configfile", "mine.yaml"], ["--configfile=mine.yaml"]])
def test_user_config_overrides_quick_config(options):
    assert [Path(path).name for path in parse_snakemake_options(*options, quick=True).configfile] == [
        "quick.yaml",
        "mine.yaml",
    ]


def test_only_local_run_defaults_to_all_cores():
    assert parse_snakemake_options("papers").targets == ["papers"]
    assert parse_snakemake_options().cores == parse_snakemake_options("--cores", "all").cores
    assert parse_snakemake_options("-c1").cores == 1
    assert parse_snakemake_options(slurm=True).cores is None
