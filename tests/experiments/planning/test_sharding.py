"""Planning assigns each missing trial to exactly one new shard."""

import pytest

from goodarms.experiments.execution.worker import simulate_slice
from goodarms.experiments.planning import sharding
from goodarms.experiments.planning.job_specs import TrialSlice, group_by_sample_path
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.planning.shards import ShardStore

TINY_SHARDS = {"shard_seconds": 1e-9}


def list_planned_trials(plan):
    return sorted(
        trial
        for slices in plan.shard_plan.new.values()
        for trial_slice in slices
        for trial in trial_slice.trials
    )


@pytest.mark.parametrize("shard_seconds", [1e-9, 1e-4, 1e-3, 1e3])
def test_plan_shards_assigns_every_trial_once(config_factory, shard_seconds):
    plan = Plan(config_factory({"shard_seconds": shard_seconds}, delta=[0.1, 0.01, 0.001]))
    planned = [
        (trial_slice.simulation.key, trial)
        for slices in plan.shard_plan.new.values()
        for trial_slice in slices
        for trial in trial_slice.trials
    ]
    assert sorted(planned) == sorted(
        (cell.simulation.key, trial) for cell in plan.cells for trial in range(12)
    )


def test_plan_shards_limits_trials_per_shard(config_factory):
    plan = Plan(config_factory({"shard_seconds": 1e9}, trials=5_000_000))
    sizes = [len(trial_slice.trials) for [trial_slice] in plan.shard_plan.new.values()]
    assert max(sizes) <= sharding.MAX_TRIALS_PER_SHARD


@pytest.mark.slow
def test_small_shards_are_merged_and_reused(config_factory, shard_simulator, monkeypatch):
    monkeypatch.setattr(sharding, "MAX_SMALL_SHARDS", 1)
    monkeypatch.setattr(sharding, "MIN_MIXED_SHARDS", 1)
    merged_plan = Plan(config_factory(algorithms=["li2025/lucb_g", "li2025/apgai"]))
    assert len(shard_simulator(merged_plan)) == 1
    single_plan = Plan(config_factory())
    assert (single_plan.shard_plan.new, single_plan.shards) == ({}, merged_plan.shards)
    assert list_planned_trials(Plan(config_factory(algorithms=["li2025/lucb_g", "li2025/see"]))) == list(
        range(12)
    )


@pytest.mark.slow
def test_finished_run_plans_no_new_shards(config_factory, shard_simulator):
    first = Plan(config_factory(TINY_SHARDS))
    shard_simulator(first)
    second = Plan(config_factory())
    assert (second.shard_plan.new, second.shards, second.serialize_record()) == (
        {},
        first.shards,
        first.serialize_record(),
    )
    assert second.get_shard_job_spec(second.shards[0]) == first.get_shard_job_spec(first.shards[0])


@pytest.mark.slow
def test_plan_shards_assigns_only_new_trials_and_cells(config_factory, shard_simulator):
    shard_simulator(Plan(config_factory()))
    assert list_planned_trials(Plan(config_factory(trials=15))) == [12, 13, 14]
    assert list_planned_trials(Plan(config_factory({"trial_fraction": 0.5}))) == []
    [[trial_slice]] = Plan(config_factory(delta=[0.1, 0.01])).shard_plan.new.values()
    assert trial_slice.simulation.problem.delta == 0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    "overrides",
    [{"top_level": {"seed": 1}}, {"shuffle": False}, {"max_pulls": 50}, {"sigma": 2}, {"means": [0, 0, 2]}],
)
def test_trials_of_different_spec_are_not_reused(config_factory, shard_simulator, overrides):
    shard_simulator(Plan(config_factory()))
    assert list_planned_trials(Plan(config_factory(**overrides))) == list(range(12))


def truncate_content(data):
    return data[: len(data) // 2]


def flip_bit(data):
    return data[:100] + bytes([data[100] ^ 1]) + data[101:]


@pytest.mark.slow
@pytest.mark.parametrize("damage", [truncate_content, flip_bit])
def test_only_damaged_shard_is_simulated_again(config_factory, shard_simulator, damage):
    plan = Plan(config_factory(TINY_SHARDS))
    shard = shard_simulator(plan)[0]
    shard.write_bytes(damage(shard.read_bytes()))
    [lost_slice] = plan.shard_plan.new[plan.shards[0]]
    second = Plan(config_factory())
    assert list_planned_trials(second) == list(lost_slice.trials)
    assert second.shard_plan.damaged == [shard] and shard.exists()
    assert plan.shards[0] not in second.shards


@pytest.mark.slow
def test_cells_with_shared_sample_paths_share_shards_and_keep_own_results(config_factory, shard_simulator):
    plan = Plan(config_factory({"shard_seconds": 1e-4}, algorithms=["li2025/apgai"], delta=[0.001, 0.1]))
    assert len(plan.shard_plan.new) > 1
    assert all(
        len(group_by_sample_path(slices)) == 1 < len(slices) for slices in plan.shard_plan.new.values()
    )
    store = ShardStore(shard_simulator(plan))
    for cell in plan.cells:
        assert (
            store.read_trials(cell.simulation, 12) == simulate_slice(TrialSlice(cell.simulation, range(12)))
        ).all()


def test_zip_shard_of_earlier_version_is_ignored(config_factory):
    plan = Plan(config_factory())
    legacy_path = plan.get_shard_path(plan.shards[0]).with_suffix(".zip")
    legacy_path.parent.mkdir(parents=True)
    legacy_path.write_bytes(b"PK")
    assert Plan(config_factory()).shard_plan == plan.shard_plan
