"""Algorithm files and tables that a config names."""

import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML

from goodarms import Bounded, FindOne, Problem, simulate
from goodarms.exceptions import ConfigError
from goodarms.experiments.execution.launch import launch_run, load_plan
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.planning.shards import ShardStore

CONFIG_DIRECTORY = Path(__file__).parents[3] / "config"
SCORES = {"a": [0.1, 0.3, 0.6], "b": [0.5, 0.8, 0.9, 1.0]}


def load_yaml(path):
    return YAML(typ="safe").load(path)


def write_scores(path, scores):
    rows = [f"{arm},{score}\n" for arm, values in scores.items() for score in values]
    path.write_text("arm,score\n" + "".join(rows))


@pytest.fixture
def table_plan_factory(config_factory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_scores(tmp_path / "scores.csv", SCORES)
    table = {"file": "scores.csv", "arm": "arm", "value": "score"}
    keys = {"means": None, "sigma": None, "rewards": "bounded", "bounds": [0, 1], "algorithms": "scout"}
    return lambda **overrides: Plan(config_factory(**keys | {"table": table} | overrides))


@pytest.mark.slow
@pytest.mark.parametrize(
    "example", sorted(CONFIG_DIRECTORY.glob("examples/*.yaml")), ids=lambda path: path.stem
)
def test_example_runs_alone_unless_only_is_set(example, tmp_path):
    experiments = (
        load_yaml(CONFIG_DIRECTORY / "config.yaml")["experiments"] | load_yaml(example)["experiments"]
    )
    config, origins = {"experiments": experiments, "results": str(tmp_path)}, {example.stem: example}
    plan = Plan(config, origins=origins)
    assert {cell.experiment for cell in plan.cells} == {example.stem}
    assert [notebook.figures for notebook in plan.notebooks.values()] == [(f"experiment_{example.stem}",)]
    extended_plan = Plan(config | {"only": [example.stem, "constant_arm"]}, origins=origins)
    assert {cell.experiment for cell in extended_plan.cells} == {example.stem, "constant_arm"}


def test_relative_path_resolves_against_config_file_then_working_directory(
    config_factory, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ideas").mkdir()
    config, origins = config_factory(algorithms="idea.py"), {"mine": tmp_path / "ideas/mine.yaml"}
    with pytest.raises(ConfigError, match=r"mine\.algorithms: there is no file .*ideas/idea\.py or "):
        Plan(config, origins=origins)
    for path in (tmp_path / "idea.py", tmp_path / "ideas/idea.py"):
        shutil.copy(CONFIG_DIRECTORY / "examples/top_two.py", path)
        assert Plan(config, origins=origins).cells[0].simulation.algorithm_name == str(path.resolve())


@pytest.mark.slow
def test_plugin_edit_invalidates_shards_and_move_does_not(config_factory, tmp_path, shard_simulator):
    def create_plan(path):
        return Plan(config_factory(algorithms=[str(path), "li2025/lucb_g"], max_pulls=100))

    first = Path(shutil.copy(CONFIG_DIRECTORY / "examples/top_two.py", tmp_path))
    shard_simulator(create_plan(first))
    (tmp_path / "elsewhere").mkdir()
    moved_path = first.rename(tmp_path / "elsewhere/top_two.py")
    assert create_plan(moved_path).shard_plan.new == {}
    moved_path.write_text(moved_path.read_text().replace("= 0.5", "= 0.6"))
    [[trial_slice]] = create_plan(moved_path).shard_plan.new.values()
    assert trial_slice.simulation.algorithm.name == "top_two.py"


@pytest.mark.slow
def test_worker_resamples_table_like_simulate_without_pandas(table_plan_factory, tmp_path):
    plan = table_plan_factory()
    launch_run(plan, [], print)
    (tmp_path / "job_spec.json").write_text(plan.get_shard_job_spec(plan.shards[0]))
    code = "from goodarms.experiments.execution.worker import main; main('simulate', 'job_spec.json', 'shard.arrow')"
    subprocess.run(
        [sys.executable, "-c", f"import sys; {code}; assert 'pandas' not in sys.modules"], check=True
    )
    expected = simulate(Problem(FindOne(), 0.5, 0.01, rewards=Bounded(0, 1)), SCORES, "scout", trials=12)
    stored = ShardStore([tmp_path / "shard.arrow"]).read_trials(plan.cells[0].simulation, 12)
    assert stored["pulls"].tolist() == expected["pulls"].tolist()
    assert load_plan(tmp_path).shard_plan == plan.shard_plan


@pytest.mark.slow
def test_table_content_determines_cache_key(table_plan_factory, tmp_path, shard_simulator):
    first = table_plan_factory()
    shard_simulator(first)
    write_scores(tmp_path / "scores.csv", {arm: values[::-1] for arm, values in SCORES.items()})
    assert table_plan_factory().shard_plan.new == {}
    write_scores(tmp_path / "scores.csv", SCORES | {"b": [0.6, 0.7, 0.9, 1.0]})  # the same mean
    assert len(table_plan_factory().shard_plan.new) == 1


def test_large_table_keeps_job_spec_and_plan_small(table_plan_factory, tmp_path):
    write_scores(tmp_path / "scores.csv", dict(enumerate(np.random.default_rng(0).random((2, 20_000)))))
    plan = table_plan_factory(delta=[0.1, 0.01])
    assert len(plan.get_shard_job_spec(plan.shards[0])) + len(pickle.dumps(plan)) < 20_000


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"table": "scores.cvs"}, "mine.table: there is no file"),
        ({"table": "~no_such_user/scores.csv"}, "mine.table: there is no file"),
        ({"table": "scores\0.csv"}, "mine.table: a path cannot contain a null character"),
        ({"table": {"file": "scores.csv", "colums": "a"}}, "mine.table.colums: unknown key; did you mean"),
        ({"table": {"file": "scores.csv", "arm": "arm", "value": "yield"}}, "mine.table: "),
        ({"bounds": [0, 0.95]}, "row 8"),
        (
            {"bounds": None, "rewards": "bernoulli"},
            "mine.table: the values run from 0.1 to 1 and are not plainly yes/no",
        ),
    ],
)
def test_invalid_table_raises_with_key_path(table_plan_factory, overrides, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        table_plan_factory(**overrides)
