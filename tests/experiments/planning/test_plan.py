"""The experiments, cells and notebooks that a plan selects."""

import json
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML
from snakemake.utils import update_config

from goodarms.experiments.analysis.results import Results
from goodarms.experiments.config.validation import validate_config
from goodarms.experiments.planning.cells import expand_config
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.suite_registry import list_published_cells

CONFIG_DIRECTORY = Path(__file__).parents[3] / "config"


@pytest.fixture
def default_config(tmp_path):
    return YAML(typ="safe").load(CONFIG_DIRECTORY / "config.yaml") | {"results": str(tmp_path)}


@pytest.mark.slow
def test_plan_papers_target_has_published_cells_at_full_scale(default_config):
    plan = Plan(default_config, papers_only=True)
    actual = [
        (
            cell.experiment,
            cell.family,
            cell.trial_count,
            *(cell.labels[key] for key in ("K", "L", "delta", "algorithm")),
        )
        for cell in plan.cells
    ]
    published = [
        (cell.experiment, cell.family, cell.runs, cell.K, cell.L, cell.delta, cell.algorithm)
        for cell in list_published_cells()
    ]
    assert len(actual) == 832
    assert sorted(actual) == sorted(published)
    assert not plan.is_reduced
    assert len(plan.traces) == 8


@pytest.mark.slow
def test_plan_is_reduced_by_trial_fraction_or_trial_count(default_config):
    quick_config = deepcopy(default_config)
    update_config(quick_config, YAML(typ="safe").load(CONFIG_DIRECTORY / "quick.yaml"))
    assert Plan(quick_config).is_reduced
    default_config["experiments"]["li2025_tables"]["trials"] = 999
    assert Plan(default_config).is_reduced


@pytest.mark.slow
def test_plan_omits_notebook_of_excluded_experiment(default_config):
    default_config["experiments"]["li2025_tables"] = None
    expected_notebooks = {
        "tabata2023_stopping_times",
        "tabata2023_illustrations",
        "kano2019",
        "scout",
        "guarantees",
    }
    assert set(Plan(default_config).notebooks) == expected_notebooks


def test_plan_only_selects_cells_and_recorded_experiments(default_config):
    plan = Plan(default_config | {"only": "li2025_*"})
    assert {cell.experiment for cell in plan.cells} == {"li2025_fig1", "li2025_tables"}
    assert expand_config(validate_config(json.loads(plan.serialize_record())["config"])) == plan.cells


def test_results_reads_only_traces_of_current_run(default_config, results_factory, tmp_path):
    results_factory()
    (tmp_path / "traces").mkdir()
    for name in ("tabata2023__apt", "tabata2023__lucb"):
        np.savez(tmp_path / "traces" / name, means=[0.5], lengths=[1], arms=[0])
    (tmp_path / "traces/mine.npz").touch()
    default_config["experiments"]["tabata2023_fig1"]["algorithms"] = ["tabata2023/lucb"]
    (tmp_path / "run.json").write_text(Plan(default_config, papers_only=True).serialize_record())
    assert list(Results(tmp_path).read_traces()) == ["tabata2023/lucb"]
