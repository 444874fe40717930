"""The part of a study that is fixed when it is created."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from goodarms.engine.algorithm import ResolvedAlgorithm
from goodarms.engine.state import Run, create_run
from goodarms.engine.streams import compute_rule_key
from goodarms.problem import Problem


@dataclass(frozen=True)
class StudyDefinition:
    """With the event log, this determines the study. `migrations` subclasses it for the rules of earlier releases."""

    rules_version: ClassVar[int] = 2

    problem: Problem
    arms: tuple[Hashable, ...]
    algorithm: ResolvedAlgorithm
    seed: int
    has_problem_key: bool = (
        True  # False if late rows were restored from a record that does not name its problem
    )

    def create_run(self, rng: np.random.Generator | None = None) -> Run:
        """Return the initial state of the algorithm's rules."""
        return create_run(self.problem, len(self.arms), rng)

    def compute_rule_key(self) -> bytes:
        """Return the key of the rules' random stream."""
        return compute_rule_key(self.seed, self.problem, len(self.arms))
