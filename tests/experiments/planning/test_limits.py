"""A run that is too large to plan is rejected before its cells or shards are listed."""

import pytest
from snakemake.common.configfile import load_configfile

from goodarms.exceptions import ConfigError
from goodarms.experiments.config.sources import RandomSource
from goodarms.experiments.config.validation import validate_config
from goodarms.experiments.execution.snakemake.progress import format_estimate
from goodarms.experiments.planning import plan, sharding
from goodarms.experiments.planning.cells import expand_experiment
from goodarms.experiments.planning.limits import measure_grid
from goodarms.experiments.project import DEFAULT_CONFIG

LINEAR = {"means": None, "family": "linear", "algorithms": "scout"}
DELTAS = [index / 10_000 for index in range(1, 501)]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"K": list(range(2, 502)), "delta": DELTAS}, "250,000 cells, and the limit is 100,000"),
        ({"K": 1_000_000, "delta": DELTAS}, "500,000,000 arms in all its cells"),
    ],
)
def test_large_grid_is_rejected_before_expansion(config_factory, monkeypatch, overrides, message):
    monkeypatch.delattr(plan, "expand_config")
    with pytest.raises(ConfigError, match=f"experiments.mine: the run has {message}"):
        plan.Plan(config_factory(**LINEAR, **overrides))


@pytest.mark.parametrize("trials", [10_000_000, 1_000_000], ids=["jobs", "job specs"])
def test_expensive_run_is_rejected_with_estimate_before_sharding(config_factory, monkeypatch, trials):
    monkeypatch.delattr(sharding, "_partition_trials")
    with pytest.raises(ConfigError, match=r"about [\d,]+ h of CPU time.*raise shard_seconds"):
        plan.Plan(config_factory(**LINEAR, K=100_000, trials=trials))


def test_error_message_abbreviates_large_value(config_factory):
    with pytest.raises(ConfigError, match="at seed") as error:
        validate_config(config_factory({"seed": [[["x"] * 100] * 100] * 100}))
    assert len(str(error.value)) < 500


def test_larger_shards_admit_expensive_run(config_factory):
    large_plan = plan.Plan(config_factory({"shard_seconds": 3600}, **LINEAR, K=100_000, trials=1_000_000))
    hours = round(sum(large_plan.shard_plan.seconds.values()) / 3600)
    assert (
        format_estimate(large_plan)
        == f"Trials to simulate: 1,000,000, at a rough estimate of {hours} h of CPU time"
    )


def test_measure_grid_matches_expanded_cells():
    config = validate_config(load_configfile(DEFAULT_CONFIG))
    measured, expected = {}, {}
    for name, experiment in config.selected_experiments.items():
        if not isinstance(experiment.source, RandomSource):
            cells = expand_experiment(
                name, experiment.model_copy(update={"omit": [], "every_stop": False}), config
            )
            expected[name] = (len(cells), sum(len(cell.simulation.means) for cell in cells))
            measured[name] = measure_grid(experiment)
    assert measured == expected != {}
