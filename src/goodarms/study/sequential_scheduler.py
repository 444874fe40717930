"""The scheduler for generators, such as the published rules. It takes one requested result at a time."""

import math
from collections.abc import Iterable, Set

import numpy as np

from goodarms.engine.stepping import advance_trial, start_trial
from goodarms.engine.streams import create_reseedable_rng, generate_rng_states
from goodarms.exceptions import StudyStateError
from goodarms.questions.decision_rule import NEGATIVE, NO_ARM, POSITIVE, UNDECIDED
from goodarms.study.definition import StudyDefinition
from goodarms.study.events import Batch, Event, Request, Result, Samples
from goodarms.study.scheduler import OutOfOrderError
from goodarms.study.totals import ArmTotals
from goodarms.utils.arrays import Integers


class SequentialScheduler:
    """A `Scheduler` that runs the rules as plain Python, on the random stream of a simulation's first trial.

    The stopping rule decides after every result, so it must never be given results that are sorted by value. Once it
    has answered, further results serve only the test of σ, and may come in any order.
    """

    def __init__(self, definition: StudyDefinition, totals: ArmTotals) -> None:
        algorithm, (rng, rng_state) = definition.algorithm, create_reseedable_rng()
        rng_state[:] = generate_rng_states(definition.compute_rule_key(), range(1))[0]
        self._definition, self._totals, self._run = definition, totals, definition.create_run(rng)
        states = [
            rule.init(self._run, *rule.arguments)
            for rule in (algorithm.sampling_rule, algorithm.stopping_rule)
        ]
        self._trial = algorithm.steps, self._run, states[0], states[1]
        self._next_arm = int(start_trial(*self._trial))  # NO_ARM once there is an answer

    def validate_event(self, event: Event) -> None:
        match event:
            case Samples() | Batch(is_ordered=False):
                raise StudyStateError(
                    f"{self._definition.algorithm.name} takes only the results that it asks for; "
                    "scout takes earlier data"
                )
            case Request(arms=arms):
                for arm in arms:
                    self._validate_order(arm, is_acceptable=True)
            case Result(arm, reward, request_id):
                self._validate_order(arm, is_acceptable=request_id is not None and not math.isnan(reward))

    def observe_event(self, event: Event, changed_arms: Iterable[int] | Integers) -> None:
        match event:
            case Result(arm, reward):
                self._advance_rules(arm, reward)
            case Batch(arms, sums=rewards, is_total=is_total):
                is_single = ~is_total & ~np.isnan(rewards)
                for arm, reward, is_acceptable in zip(
                    arms.tolist(), rewards.tolist(), is_single, strict=True
                ):
                    self._validate_order(arm, is_acceptable)
                    self._advance_rules(arm, reward)

    def select_arms(self, count: int, available: Set[int] | None, required: list[int]) -> tuple[int, ...]:
        name, totals = self._definition.algorithm.name, self._totals
        if count + totals.pending_count > 1:
            raise StudyStateError(
                f"{name} takes one measurement at a time; scout takes batches. Pending asks to tell or cancel first: "
                f"{[self._definition.arms[arm] for arm in totals.list_pending()]}"
            )
        arms = required if self._next_arm == NO_ARM else [self._next_arm] * count
        if len(arms) < count or (available is not None and not available >= set(arms)):
            raise StudyStateError(f"{name} needs another arm next; scout can choose among any")
        return tuple(arms)

    def decide(self) -> tuple[int, list[int]]:
        now = self._run.now
        return int(now.answer), self._run.identified[: now.identified_count, 0].tolist()

    def get_labels(self, arms: Integers) -> Integers:
        """A critical value for bad that is below the one for good justifies a negative answer, but no single label."""
        rule = self._run.decision_rule
        if not rule.max_identified:
            return np.full(len(arms), UNDECIDED)
        lowest = NEGATIVE if rule.log_critical_value_bad >= rule.log_critical_value_good else UNDECIDED
        return self._run.labels[arms].clip(lowest, POSITIVE)

    def compute_max_remaining(self) -> float:
        return math.inf

    def _validate_order(self, arm: int, is_acceptable: bool) -> None:
        if self._next_arm != NO_ARM and not (is_acceptable and arm == self._next_arm):
            raise OutOfOrderError(
                f"{self._definition.algorithm.name} needs an ask and then a result for arm "
                f"{self._definition.arms[self._next_arm]!r} next; "
                "scout takes any arm, in any order, and missing results"
            )

    def _advance_rules(self, arm: int, reward: float) -> None:
        if self._next_arm != NO_ARM:
            self._next_arm = int(
                advance_trial(*self._trial, arm, self._definition.problem.standardize(reward))
            )
