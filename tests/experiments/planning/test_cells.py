"""The trial counts, caps and stopping rules of cells."""

import pytest

from goodarms.experiments.planning.plan import Plan


def test_algorithm_entry_overrides_trials_and_max_pulls(config_factory):
    algorithms = ["see", {"name": "tas", "trials": 40, "max_pulls_over_bound": 2}]
    see, tas = Plan(config_factory({"trial_fraction": 0.5}, algorithms=algorithms)).cells
    assert (see.trial_count, see.simulation.max_pulls) == (6, 10**8)
    # The bound is 2 · 0.98 · log 99 = 9.007, and there are three arms.
    assert (tas.trial_count, tas.simulation.max_pulls) == (20, 79)


def test_every_stop_keeps_explicit_stopping_rule(config_factory):
    cells = Plan(
        config_factory(algorithms=["tas", {"name": "hdoc", "stopping": "evalue"}], every_stop=True)
    ).cells
    assert [f"{cell.labels['algorithm']}+{cell.labels['stopping']}" for cell in cells] == [
        "tas+glr",
        "tas+evalue",
        "hdoc+evalue",
    ]


@pytest.mark.parametrize(("max_pulls", "cap"), [(1000, 300), (200, 200)])
def test_max_pulls_is_minimum_of_both_caps(config_factory, max_pulls, cap):
    assert (
        Plan(config_factory(max_pulls=max_pulls, max_pulls_per_arm=100)).cells[0].simulation.max_pulls == cap
    )
