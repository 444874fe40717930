"""The other ways in which Snakemake's users run a workflow: as a module, under any scheduler, and with conda."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing

import pandas as pd
import pytest
from pipeline_runs import PROJECT_DIRECTORY, Workspace

from goodarms.experiments.execution.leases import is_lease_held
from goodarms.experiments.execution.manifest import Manifest

pytestmark = pytest.mark.slow

MAIN_SNAKEFILE = """
configfile: "config/mine.yaml"

module goodarms:
    snakefile: "{snakefile}"
    config: config
    {option}

use rule * from goodarms as arms_*

use rule tables from goodarms as arms_tables with:
    threads: 2

onstart:
    Path("started").touch()

rule mine:
    default_target: True
    input: rules.arms_all.input
    log: "arms/callers.txt"
"""


def run_snakemake(directory, *options):
    command = [sys.executable, "-m", "snakemake", "--cores", "2", *options]
    return subprocess.run(command, cwd=directory, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def run_as_module(directory, option=""):
    (directory / "config").mkdir()
    shutil.copy(PROJECT_DIRECTORY / "config/examples/glue.csv", directory / "config")
    table = {"file": "glue.csv", "arm": "glue", "value": "strength"}
    experiment = {
        "question": "find_one",
        "threshold": 75,
        "rewards": "bounded",
        "bounds": [0, 100],
        "table": table,
    }
    config = {"results": "arms", "experiments": {"mine": experiment | {"algorithms": "scout", "trials": 4}}}
    (directory / "config/mine.yaml").write_text(json.dumps(config))
    (directory / "Snakefile").write_text(
        MAIN_SNAKEFILE.format(snakefile=PROJECT_DIRECTORY / "workflow/Snakefile", option=option)
    )
    return run_snakemake(directory)


def test_module_runs_beside_main_workflow_hook(tmp_path):
    (tmp_path / "arms").mkdir()
    (tmp_path / "arms/callers.txt").touch()
    process = run_as_module(tmp_path)
    assert process.returncode == 0, process.stdout
    assert (tmp_path / "started").exists() and (tmp_path / "arms/figures/experiment_mine.pdf").exists()
    assert process.stdout.count("The report is arms/report.html") == 1
    assert {"tables/summary.csv", "report.html"} <= Manifest(tmp_path / "arms").entries.keys()


def test_module_prefix_is_rejected_with_remedy(tmp_path):
    process = run_as_module(tmp_path, 'prefix: "elsewhere"')
    assert process.returncode != 0 and "the key `results`" in process.stdout


def test_catalog_snakefile_plans_same_jobs_as_top_level_snakefile(tmp_path):
    def list_planned_outputs(snakefile):
        process = run_snakemake(
            tmp_path,
            "--dry-run",
            "--snakefile",
            PROJECT_DIRECTORY / snakefile,
            "--config",
            "only=constant_arm",
        )
        return {line for line in process.stdout.splitlines() if line.startswith("    output:")}

    assert list_planned_outputs("Snakefile") == list_planned_outputs("workflow/Snakefile") != set()


def test_cluster_generic_executor_runs_experiment(tmp_path):
    submit_script = tmp_path / "submit"
    # Like qsub, it returns at once, and passes on almost none of the environment.
    variables = 'HOME="$HOME" GOODARMS_CACHE="$GOODARMS_CACHE" PYTHONPATH="$PWD" PATH=/usr/bin:/bin'
    submit_script.write_text(f'#!/bin/sh\nenv -i {variables} sh "$1" >> jobs.log 2>&1 &\necho $!\n')
    submit_script.chmod(0o755)
    options = ["--executor", "cluster-generic", "--cluster-generic-submit-cmd", submit_script, "--jobs", "2"]
    with closing(Workspace(tmp_path)) as workspace:
        workspace.write_config(algorithms=["uniform", str(PROJECT_DIRECTORY / "config/examples/top_two.py")])
        process = workspace.start_until_blocked(*options, "--seconds-between-status-checks", "1")
        assert any(map(is_lease_held, workspace.results_directory.glob(".jobs/*/*")))
        workspace.barrier_path.unlink()
        workspace.wait_for_success(process)
    assert pd.read_csv(tmp_path / "results/tables/summary.csv")["trials"].tolist() == [20, 20]


def test_job_spec_rule_runs_locally(tmp_path):
    options = ["--executor", "cluster-generic", "--cluster-generic-submit-cmd", "false", "--jobs", "2"]
    job_spec_path = "results/instances/traces/tabata2023__apt.json"
    process = run_snakemake(tmp_path, job_spec_path, "--snakefile", PROJECT_DIRECTORY / "Snakefile", *options)
    assert process.returncode == 0 and (tmp_path / job_spec_path).exists(), process.stdout


@pytest.mark.skipif(
    not os.getenv("GOODARMS_TEST_CONDA"), reason="downloads an environment; set GOODARMS_TEST_CONDA"
)
def test_conda_runs_experiment(tmp_path):
    with closing(Workspace(tmp_path)) as workspace:
        assert "Creating conda environment" in workspace.run_to_completion(
            "-c2", "--software-deployment-method", "conda"
        )
        assert len(workspace.get_shard_mtimes()) == 2
