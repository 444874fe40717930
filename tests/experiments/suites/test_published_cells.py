"""A few cells of every preset against the published numbers. The pipeline compares all of them."""

import random
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from ruamel.yaml import YAML

from goodarms.experiments.config.validation import validate_config
from goodarms.experiments.execution.aggregation import summarize_cell
from goodarms.experiments.execution.reproduction import compare_with_published
from goodarms.experiments.execution.worker import simulate_slice
from goodarms.experiments.planning.cells import expand_config
from goodarms.experiments.planning.job_specs import TrialSlice
from goodarms.experiments.planning.notebooks import list_paper_experiments
from goodarms.experiments.suite_registry import list_published_cells

CELLS_PER_PRESET = 4
TRIAL_COUNT = 60


@pytest.fixture(scope="module")
def cells():
    config = YAML(typ="safe").load(Path(__file__).parents[3] / "config" / "config.yaml")
    return expand_config(validate_config(config | {"only": list_paper_experiments()}))


@pytest.mark.slow
@pytest.mark.parametrize("preset", sorted({cell.algorithm for cell in list_published_cells()}))
def test_preset_agrees_with_sample_of_published_cells(cells, preset):
    candidates = [cell for cell in cells if cell.simulation.algorithm_name == preset]
    sample = [
        replace(cell, trial_count=TRIAL_COUNT)
        for cell in random.Random(0).sample(candidates, CELLS_PER_PRESET)
    ]
    summary = [
        summarize_cell(cell, simulate_slice(TrialSlice(cell.simulation, range(cell.trial_count))))
        for cell in sample
    ]
    comparison = compare_with_published(pd.DataFrame(summary))
    assert len(comparison) == CELLS_PER_PRESET
    assert comparison["agrees"].all(), comparison.to_string()
