"""The rules of version 0.1.0, under which its stored studies continue. They have the same guarantee."""

import hashlib
import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from goodarms.engine.state import Run
from goodarms.inference.e_processes import E_PROCESSES, BernoulliEProcess
from goodarms.rewards import Bounded
from goodarms.study.definition import StudyDefinition

_PARAMETERS = {"murphy": {"widest": True}}  # where the defaults have changed


@dataclass(frozen=True)
class Version1Definition(StudyDefinition):
    """A study whose requests and verdict follow from the rules of version 0.1.0."""

    rules_version: ClassVar[int] = 1

    @classmethod
    def from_definition(cls, definition: StudyDefinition) -> Self:
        """Return `definition` with those rules."""
        algorithm = definition.algorithm.replace_parameters(_PARAMETERS.get(definition.algorithm.name, {}))
        return cls(
            definition.problem, definition.arms, algorithm, definition.seed, definition.has_problem_key
        )

    def create_run(self, rng: np.random.Generator | None = None) -> Run:
        """Bounded rewards had the Bernoulli e-process, and "at least L" had the critical values K/δ."""
        run = super().create_run(rng)
        if isinstance(self.problem.rewards, Bounded):
            run = run._replace(e_process=E_PROCESSES.index(BernoulliEProcess), states=np.zeros((run.K, 0)))
        if run.decision_rule.pools_arms:
            log_value = math.log(run.K / run.delta)
            rule = run.decision_rule._replace(
                log_critical_value_good=log_value, log_critical_value_bad=log_value
            )
            run = run._replace(decision_rule=rule)
        return run

    def compute_rule_key(self) -> bytes:
        """The key was a hash of the problem's repr and the algorithm's name."""
        problem, algorithm = self.problem, self.algorithm
        problem_repr = (
            f"Problem(question={problem.question!r}, threshold={problem.threshold!r}, delta={problem.delta!r}, "
            f"rewards={problem.rewards!r}, good={problem.good!r})"
        )
        text = f"({self.seed}, {problem_repr}, {len(self.arms)}, '{algorithm.name}+{algorithm.stopping}')"
        return hashlib.sha256(text.encode()).digest()
