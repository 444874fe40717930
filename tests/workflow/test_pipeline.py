"""The Snakemake workflow end to end, at a tiny scale, on a copy of the project that the tests may edit."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from goodarms.experiments.planning.shards import read_job_spec

pytestmark = pytest.mark.slow

PROJECT_DIRECTORY = Path(__file__).parents[2]

SUMMARY_COLUMNS = (
    "experiment family question rewards threshold K L M delta algorithm stopping "
    "trials mean sd se wrong undecided lower_bound"
)
FIGURES = [*(f"tabata2023_fig{n}" for n in range(1, 6)), "li2025_fig1", "li2025_fig2", "reproduction"]
TABLES = ["tabata2023_tableA", "li2025_table1", "li2025_table2", "li2025_table3"]
TINY_RUN_OPTIONS = ("--configfile", "config/quick.yaml", "--config", "trial_fraction=0.001")

USER_CONFIG = """
results: my results
experiments:
  mine:
    question: find_one
    threshold: 0.5
    delta: 1e-3
    rewards: gaussian
    sigma: 1
    means: [0, 0.2, 1.5]
    algorithms: [li2025/see, li2025/apgai]
    trials: 4
"""


class Checkout:
    def __init__(self, directory):
        self.directory = directory
        for name in ("config", "notebooks", "profiles", "src", "workflow"):
            shutil.copytree(PROJECT_DIRECTORY / name, directory / name)
        for name in ("Snakefile", "environment.yml"):
            shutil.copy(PROJECT_DIRECTORY / name, directory)

    def run_snakemake(self, *arguments):
        return subprocess.run(
            [sys.executable, "-m", "snakemake", "--cores", "2", *arguments],
            cwd=self.directory,
            env=os.environ | {"PYTHONPATH": str(self.directory / "src")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run_and_list_rules(self, *arguments):
        """Run Snakemake, assert that it succeeds, and return the names of the rules that had jobs."""
        process = self.run_snakemake(*arguments)
        assert process.returncode == 0, process.stdout
        self.output = process.stdout
        counts = re.findall(r"^(\w+) +\d+$", process.stdout, re.MULTILINE)
        return set(counts) - {"default", "papers", "total"}

    def append_text(self, path, text):
        with (self.directory / path).open("a") as file:
            file.write(text)


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_papers_and_suites_are_built_and_rebuilt_only_after_edits(checkout):
    results = checkout.directory / "results"
    (results / "traces").mkdir(parents=True)
    (results / "traces/mine.npz").touch()
    checkout.run_and_list_rules("papers", *TINY_RUN_OPTIONS)
    assert (results / "traces/mine.npz").exists()
    outputs = [f"figures/{name}.{suffix}" for name in FIGURES for suffix in ("pdf", "png")]
    outputs += [f"tables/{name}.{suffix}" for name in TABLES for suffix in ("csv", "tex")]
    assert [name for name in outputs if not (results / name).stat().st_size] == []
    assert json.loads((results / "run.json").read_text())["reduced"]

    summary = pd.read_csv(results / "tables/summary.csv")
    trials = pd.read_parquet(results / "tables/trials.parquet")
    assert " ".join(summary.columns).startswith(SUMMARY_COLUMNS)
    assert len(pd.read_csv(results / "tables/reproduction.csv")) == len(summary) == len(trials) / 2 == 832
    traced = trials.query("experiment == 'tabata2023_fig1' and L == 20 and M == 30")
    assert traced["algorithm"].nunique() == 8
    for algorithm, rows in traced.groupby("algorithm"):
        with np.load(results / "traces" / f"{algorithm.replace('/', '__')}.npz") as trace:
            assert trace["lengths"].tolist() == rows["pulls"].tolist()
            assert len(trace["arms"]) == rows["pulls"].sum()

    shards = {path: path.stat().st_mtime_ns for path in results.glob("shards/**/*.arrow")}
    assert not any("scout" in read_job_spec(shard) for shard in shards)
    assert checkout.run_and_list_rules(*TINY_RUN_OPTIONS) >= {
        "notebook_kano2019",
        "notebook_scout",
        "notebook_errata",
        "notebook_guarantees",
    }
    lines = checkout.output.splitlines()
    assert len(lines) < 100 and lines[-1] == "The report is results/report.html"
    assert re.search(
        r"of 832 published cells agree\n.* claim.*\n.* cells match the expected run", checkout.output
    )
    page = (results / "report.html").read_text(encoding="utf-8")
    links = re.findall('href="#(.*?)"', page)
    assert "tabata2023_fig1" in links and all(page.count(f'id="{link}"') == 1 for link in links)
    assert {path: path.stat().st_mtime_ns for path in shards} == shards
    targets = pd.read_csv(results / "tables/scout_targets.csv")
    assert targets["cells"].tolist()[:2] == [96, 96]
    assert targets["geometric_mean"].notna().all()

    assert checkout.run_and_list_rules(*TINY_RUN_OPTIONS, "shard_seconds=1") == set()
    checkout.append_text("notebooks/li2025.ipynb", "\n")
    assert checkout.run_and_list_rules("--dry-run", *TINY_RUN_OPTIONS) == {
        "notebook_li2025",
        "report_and_crate",
    }
    checkout.append_text("src/goodarms/plotting/theme.py", "# edited\n")
    notebooks = {f"notebook_{path.stem}" for path in (PROJECT_DIRECTORY / "notebooks").glob("*.ipynb")}
    notebooks.remove("notebook_experiments")
    assert checkout.run_and_list_rules("--dry-run", *TINY_RUN_OPTIONS) == notebooks | {
        "claims",
        "expected",
        "report_and_crate",
    }


def test_user_experiment_runs_alone_and_recovers(checkout):
    checkout.append_text("mine.yaml", USER_CONFIG)
    options = ("tables", "--configfile", "mine.yaml")
    results = checkout.directory / "my results"
    table = results / "tables/trials.parquet"

    def get_shard_mtimes(algorithm):
        return {
            path: path.stat().st_mtime_ns for path in results.glob(f"shards/li2025__{algorithm}/*/*.arrow")
        }

    checkout.run_and_list_rules("--configfile", "mine.yaml")
    assert (results / "figures/experiment_mine.png").exists()
    assert pd.read_csv(results / "tables/experiment_mine.csv")["over_best"].min() == 1
    expected_bytes, see, apgai = table.read_bytes(), get_shard_mtimes("see"), get_shard_mtimes("apgai")
    assert len(pd.read_parquet(table)) == 8

    assert checkout.run_and_list_rules(*options, "--config", "trial_fraction=0.5") == {
        "record_run",
        "tables",
    }
    assert len(pd.read_parquet(table)) == 4
    assert checkout.run_and_list_rules(*options) == {"record_run", "tables"}
    assert table.read_bytes() == expected_bytes

    os.truncate(next(iter(see)), 300)
    assert "simulate" in checkout.run_and_list_rules("--configfile", "mine.yaml")
    assert table.read_bytes() == expected_bytes

    see_path = checkout.directory / "src/goodarms/methods/sampling/see.py"
    checkout.append_text("src/goodarms/problem.py", "# A comment.\n")
    checkout.append_text(see_path, "UNUSED = True\n")
    assert "simulate" not in checkout.run_and_list_rules("--dry-run", *options)
    # The change is too small to alter these trials.
    see_path.write_bytes(see_path.read_bytes().replace(b"C = 1.01", b"C = 1.010000000001"))
    checkout.run_and_list_rules(*options)
    assert (len(get_shard_mtimes("see")), get_shard_mtimes("apgai")) == (2, apgai)
    assert table.read_bytes() == expected_bytes


def test_duplicate_key_stops_plain_snakemake(checkout):
    checkout.append_text("mine.yaml", "seed: 1\nseed: 2\n")
    process = checkout.run_snakemake("--configfile", "mine.yaml", "--dry-run")
    assert process.returncode != 0
    assert "mine.yaml has the key 'seed' twice" in process.stdout


def test_invalid_config_stops_run_without_traceback(checkout):
    process = checkout.run_snakemake("--config", "sede=1")
    assert process.returncode != 0
    assert "at sede: unknown key; did you mean seed?" in process.stdout
    assert "Traceback" not in process.stdout
    assert not (checkout.directory / "results").exists()
