"""The interface through which a study runs its algorithm's rules."""

from collections.abc import Iterable, Set
from typing import Protocol

from goodarms.exceptions import StudyStateError
from goodarms.study.events import Event
from goodarms.utils.arrays import Integers


class OutOfOrderError(StudyStateError):
    """A result or a request is not the one that the algorithm needs next."""


class Scheduler(Protocol):
    """Feeds the study's events to a sampling rule and a stopping rule."""

    def validate_event(self, event: Event) -> None:
        """Raise StudyStateError if the rules cannot take `event` now."""

    def observe_event(self, event: Event, changed_arms: Iterable[int] | Integers) -> None:
        """Take an event that the totals already include."""

    def select_arms(self, count: int, available: Set[int] | None, required: list[int]) -> tuple[int, ...]:
        """Return `count` pulls of `available` arms, or of any if that is None. The caller must then request them.

        `required` holds up to `count` pulls that the verdict waits for.
        """

    def decide(self) -> tuple[int, list[int]]:
        """Return the answer that the stopping rule proves, and the arms that it identifies."""

    def get_labels(self, arms: Integers) -> Integers:
        """Return the labels of `arms`, as of the last `decide`, that hold whatever the answer will be."""

    def compute_max_remaining(self) -> float:
        """Return an upper bound on the pulls that the rules still need, which may be infinite."""
