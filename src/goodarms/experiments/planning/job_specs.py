"""A job spec: the slices of trials that one simulation job runs, as JSON."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from goodarms.experiments.planning.simulation_spec import SimulationSpec


class TrialSlice(NamedTuple):
    """A range of the trial indices of one simulation spec."""

    simulation: SimulationSpec
    trials: range

    @property
    def name(self) -> str:
        return f"{self.simulation.key}_{self.trials.start}_{self.trials.stop}"


def group_by_sample_path(slices: Iterable[TrialSlice]) -> list[list[TrialSlice]]:
    """Group the slices whose trials share their sample paths. Sort each group by decreasing δ."""
    groups = defaultdict(list)
    for trial_slice in slices:
        groups[trial_slice.simulation.sample_path_key, trial_slice.trials].append(trial_slice)
    return [sorted(group, key=lambda member: -member.simulation.problem.delta) for group in groups.values()]


def serialize_job_spec(slices: Iterable[TrialSlice]) -> str:
    """Return `slices` as JSON."""
    entries = [
        {"name": item.name, "trials": [item.trials.start, item.trials.stop], **item.simulation.to_json()}
        for item in slices
    ]
    return json.dumps(entries, separators=(",", ":"))


def parse_job_spec(text: str) -> list[TrialSlice]:
    """Return the slices in `text`. Raise RuntimeError if an algorithm's code has changed since planning."""
    slices = []
    for entry in json.loads(text):
        name, trials = entry.pop("name"), range(*entry.pop("trials"))
        trial_slice = TrialSlice(SimulationSpec.from_json(entry), trials)
        if trial_slice.name != name:
            raise RuntimeError(f"{entry['algorithm_name']} was edited during the run; start the run again")
        slices.append(trial_slice)
    return slices
