"""The serialization of job specs and simulation specs."""

import pytest

from goodarms import AtLeast, Bernoulli, Bounded, FindOne, Gaussian, Problem
from goodarms.experiments.planning.job_specs import parse_job_spec
from goodarms.experiments.planning.plan import Plan
from goodarms.experiments.planning.simulation_spec import SimulationSpec


def test_parse_job_spec_rejects_changed_code(config_factory):
    plan = Plan(config_factory())
    job_spec = plan.get_shard_job_spec(plan.shards[0]).replace(plan.cells[0].simulation.key, "0" * 16)
    with pytest.raises(RuntimeError, match="edited during the run"):
        parse_job_spec(job_spec)


@pytest.mark.parametrize("question", [AtLeast(2), FindOne()])
@pytest.mark.parametrize("rewards", [Bernoulli(), Bounded(-1, 3), Gaussian(0.1)])
def test_simulation_spec_round_trips_through_json(question, rewards):
    problem = Problem(question, 1 / 3, 1e-16, rewards=rewards, good="below")
    simulation = SimulationSpec(problem, (0.1, 2 / 3), "any", "glr", seed=3, shuffle=False, max_pulls=9)
    assert SimulationSpec.from_json(simulation.to_json()) == simulation
