"""Random instances, groups of arms and resampled observations."""

import pickle

import numpy as np
import pytest
from reference.comparison import is_gaussian

import goodarms as ga
from goodarms.engine.instance import create_instance
from goodarms.engine.sources import create_source
from goodarms.exceptions import ConfigError
from goodarms.experiments.config.sources import RandomFamily
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.planning.random_instances import draw_instance
from goodarms.experiments.planning.shards import ShardStore

DRAWN_KEYS = dict.fromkeys(["threshold", "delta", "rewards", "sigma", "means"])


@pytest.mark.parametrize("question", ["find_one", "at_least"])
def test_draw_instance_covers_and_respects_ranges(question):
    instances = [draw_instance(RandomFamily(instances=1), question, 0, index) for index in range(200)]
    for index, (problem, arms) in enumerate(instances):
        means = arms.means
        sigma = 1 if is_gaussian(problem) else np.sqrt(problem.threshold * (1 - problem.threshold))
        gaps = abs(np.array(means) - problem.threshold) / sigma
        assert 0.0199 < gaps.min() <= gaps.max() < 2.001
        assert is_gaussian(problem) or 0.005 <= problem.threshold <= 0.9
        assert ga.lower_bound(problem, means) < 1e5
        assert (problem.is_good(np.array(means)).sum() >= problem.question.L) == (index % 2 == 0)
    arm_counts, deltas = [len(means) for _, means in instances], [problem.delta for problem, _ in instances]
    assert min(arm_counts) == 2 and 1000 < max(arm_counts) <= 2000
    assert 1e-12 <= min(deltas) < 1e-11 and 0.01 < max(deltas) <= 0.1
    assert sum(is_gaussian(problem) for problem, _ in instances) == 100
    assert (max(problem.question.L for problem, _ in instances) > 100) == (question == "at_least")


@pytest.mark.parametrize("model", ["normal", "bounded"])
def test_draw_instance_varies_sd_for_unknown_variance_models(model):
    ranges, sds = RandomFamily(instances=1, model=model, K=(2, 30)), []
    for index in range(40):
        problem, arms = draw_instance(ranges, "at_least", 0, index)
        assert problem.rewards.name == model
        assert (problem.is_good(arms.means).sum() >= problem.question.L) == (index % 2 == 0)
        sds += list(arms.sds) if model == "normal" else [values.std() for values in arms.observations]
    assert max(sds) > 50 * min(sds) > 0


@pytest.mark.slow
def test_instances_keep_true_sds_and_table_blocks(config_factory, shard_simulator, tmp_path):
    plan = Plan(config_factory(sigma=None, sd=[1, 3], means=[0, 2], algorithms="scout"))
    [cell] = plan.cells
    expected = ga.simulate(cell.simulation.problem, [0, 2], sd=[1, 3], trials=12)
    assert (
        ShardStore(shard_simulator(plan)).read_trials(cell.simulation, 12)["pulls"].tolist()
        == expected["pulls"].tolist()
    )
    assert cell.simulation.lower_bound == ga.lower_bound(cell.simulation.problem, [0, 2], sd=[1, 3])
    (tmp_path / "t.csv").write_text("item,old,new\n1,3,8\n2,9,1\n3,2,7\n")
    table = {"file": str(tmp_path / "t.csv"), "block": "item", "control": "old", "over": 5}
    [cell] = Plan(
        config_factory(rewards="bernoulli", sigma=None, means=None, table=table, algorithms="scout")
    ).cells
    assert (cell.simulation.problem.rewards, cell.simulation.means) == (ga.Bounded(-1, 1), (1 / 3,))


def test_random_instances_depend_only_on_draw_seed(config_factory):
    def list_means(instance_count, **top_level):
        config = config_factory(
            top_level, **DRAWN_KEYS, random={"instances": instance_count}, algorithms="see"
        )
        return [cell.simulation.means for cell in Plan(config).cells]

    assert list_means(5, seed=1)[:3] == list_means(3)
    assert not set(list_means(3)) & set(list_means(3, draw_seed=1))


def test_unreachable_largest_bound_is_rejected(config_factory):
    random_keys = {"instances": 1, "K": [2, 2], "largest_bound": 1e-3}
    with pytest.raises(ConfigError, match="has a lower bound under largest_bound"):
        Plan(config_factory(**DRAWN_KEYS, random=random_keys, algorithms="see"))


def test_arm_groups_expand(config_factory):
    groups = [{"count": 2, "values": [0, 3], "repeats": [2, 1]}, {"values": 0.5}, {"normal": [0.7, 2]}]
    [cell] = Plan(config_factory(means=None, arms=groups)).cells
    *explicit, normal = cell.simulation.arms.observations
    assert [arm.tolist() for arm in explicit] == [[0, 0, 3], [0, 0, 3], [0.5]]
    assert (np.mean(normal), np.std(normal)) == pytest.approx((0.7, 2), rel=1e-3)
    assert cell.simulation.means == pytest.approx((1, 1, 0.5, 0.7))


@pytest.mark.slow
def test_shard_resamples_observations(config_factory, shard_simulator):
    plan = Plan(config_factory(means=None, arms=[{"values": [0, 3]}, {"values": -1}]))
    [cell] = plan.cells
    expected = ga.simulate(cell.simulation.problem, [[0, 3], [-1]], "li2025/lucb_g", trials=12)
    assert (
        ShardStore(shard_simulator(plan)).read_trials(cell.simulation, 12)["pulls"].tolist()
        == expected["pulls"].tolist()
    )
    assert Plan(config_factory(means=[1.5, -1])).shard_plan.new


def test_equal_arms_share_observations(config_factory):
    plan = Plan(config_factory(means=None, arms=[{"count": 100_000, "normal": [0, 1]}], delta=[0.1, 0.01]))
    plan.save_datasets()
    [dataset_path] = plan.results_directory.glob("datasets/*")
    assert dataset_path.stat().st_size < 1_000_000
    arms = pickle.loads(pickle.dumps(plan.cells[0].simulation)).arms
    source = create_source(
        plan.cells[0].simulation.problem, create_instance(plan.cells[0].simulation.problem, arms)
    )
    assert (len(arms), len(source.values)) == (100_000, 4001)
