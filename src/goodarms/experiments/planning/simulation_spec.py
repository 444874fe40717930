"""The inputs that determine a trial's result, apart from the trial's index."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from goodarms.engine.algorithm import ResolvedAlgorithm
from goodarms.engine.instance import Instance
from goodarms.experiments.planning.dataset import Dataset
from goodarms.methods.registry import resolve_algorithm
from goodarms.problem import Problem
from goodarms.problem_options import create_question, create_reward_model, get_reward_options
from goodarms.questions.allocation import Allocation
from goodarms.theory import allocation, lower_bound

_PLACEHOLDER_DELTA = 0.05


def hash_content(content: Any) -> str:
    """Return a hash of 16 hexadecimal digits of a JSON-serializable value."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


@cache
def _intern[T](value: T) -> T:
    """Return the first object equal to `value`, so that thousands of specs share its cached properties."""
    return value


@cache
def _load_dataset(**fields: Any) -> Dataset:
    """Return one object per dataset and directory, so that a job loads each file once."""
    return Dataset(**fields)


def _create_instance(means: tuple, dataset: Dataset | None, sds: tuple | None) -> Instance:
    observations = dataset.arms if dataset else None
    return Instance(np.array(means), observations, None if sds is None else np.array(sds))


@cache
def _evaluate_cached(function: Callable, problem: Problem, *arm_fields: Any) -> Any:
    return function(problem, _create_instance(*arm_fields))


@dataclass(frozen=True)
class SimulationSpec:
    """A problem, its arms, an algorithm and the run options. Experiments with equal specs share their trials."""

    problem: Problem
    means: tuple[float, ...]
    algorithm_name: str
    requested_stopping: str | None
    seed: int
    shuffle: bool
    max_pulls: int
    dataset: Dataset | None = None  # observations to resample; `means` then holds their means
    sds: tuple[float, ...] | None = None  # for Gaussian()
    params: tuple[tuple[str, Any], ...] = ()

    @property
    def arms(self) -> Instance:
        """The arms, as `run_trials` takes them."""
        return _create_instance(self.means, self.dataset, self.sds)

    @property
    def lower_bound(self) -> float:
        """The lower bound on the expected pull count of any δ-correct algorithm."""
        return _evaluate_cached(lower_bound, self.problem, self.means, self.dataset, self.sds)

    @property
    def allocation(self) -> Allocation:
        """The optimal allocation of pulls to the arms."""
        return _evaluate_cached(allocation, self.problem, self.means, self.dataset, self.sds)

    @property
    def max_identified_count(self) -> int:
        """The maximum number of arms that one trial can identify."""
        return self.problem.create_decision_rule(len(self.means)).max_identified

    @cached_property
    def algorithm(self) -> ResolvedAlgorithm:
        """The algorithm, resolved for `problem`."""
        params = dict(self.params)
        return _intern(resolve_algorithm(self.algorithm_name, self.problem, self.requested_stopping, params))

    @cached_property
    def key(self) -> str:
        """The cache key of the trials: a hash of this spec and of the algorithm's code."""
        content = self.to_json()
        # A user's files enter the key by their content, not by their paths.
        content["algorithm_name"] = self.algorithm.name
        if self.dataset:
            content["dataset"] = self.dataset.digest
        return hash_content([content, self.algorithm.fingerprint])

    @cached_property
    def sample_path_key(self) -> str:
        """A key that is equal for specs that differ only in δ, if the algorithm's pulls do not depend on δ."""
        if not self.algorithm.shares_sample_paths:
            return self.key
        return replace(self, problem=replace(self.problem, delta=_PLACEHOLDER_DELTA)).key

    @property
    def run_options(self) -> dict[str, Any]:
        """The keyword arguments for `run_trials`."""
        return {"seed": self.seed, "shuffle": self.shuffle, "max_pulls": self.max_pulls}

    def __getstate__(self) -> dict[str, Any]:
        """Omit the resolved algorithm from a pickle, since a plug-in's functions cannot be pickled."""
        return {name: value for name, value in vars(self).items() if name != "algorithm"}

    def to_json(self) -> dict[str, Any]:
        """Return the spec as a JSON-serializable dict."""
        problem = asdict(self.problem)
        problem["question"] = {"name": self.problem.question.name, **problem["question"]}
        problem["rewards"] = get_reward_options(self.problem.rewards)
        return {
            "problem": problem,
            "means": self.means,
            "algorithm_name": self.algorithm_name,
            "requested_stopping": self.requested_stopping,
            **self.run_options,
            **({"params": dict(self.params)} if self.params else {}),
            **({"sds": self.sds} if self.sds else {}),
            **({"dataset": asdict(self.dataset)} if self.dataset else {}),
        }

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Self:
        """Create a spec from the result of `to_json`."""
        problem = dict(content["problem"])
        problem["question"] = create_question(**problem["question"])
        problem["rewards"] = create_reward_model(**problem["rewards"])
        fields: dict[str, Any] = {**content, "problem": Problem(**problem), "means": tuple(content["means"])}
        fields["params"] = tuple(content.get("params", {}).items())
        if "sds" in content:
            fields["sds"] = tuple(content["sds"])
        if "dataset" in content:
            fields["dataset"] = _load_dataset(**content["dataset"])
        return cls(**fields)
