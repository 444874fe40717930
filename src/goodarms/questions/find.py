"""Identify good arms: one, as in Li and Cheung (2025), or several."""

import math
from dataclasses import dataclass
from typing import ClassVar

from goodarms.questions.base import Question
from goodarms.questions.decision_rule import DecisionRule
from goodarms.utils.validation import validate_integer

# The largest share of δ for identifying a bad arm on an instance that has enough good arms.
MISIDENTIFICATION_SHARE = 0.75


class _Identification(Question):
    """Identify L good arms, or decide that there are fewer."""

    def create_decision_rule(self, arm_count: int, delta: float) -> DecisionRule:
        """Split δ between misidentification and a false negative. docs/scout.md has the proof."""
        critical_value = max(arm_count, (arm_count - self.L) / MISIDENTIFICATION_SHARE) / delta
        return DecisionRule(
            arm_count,
            required_good=self.L,
            required_bad=arm_count - self.L + 1,
            max_identified=self.L,
            log_critical_value_good=math.log(critical_value),
            log_critical_value_bad=-math.log((delta - (arm_count - self.L) / critical_value) / self.L),
        )


@dataclass(frozen=True)
class FindOne(_Identification):
    """Identify one good arm, or decide that there is none. The arm need not be the best."""

    L: ClassVar[int] = 1  # type: ignore[misc]
    name: ClassVar[str] = "find_one"


@dataclass(frozen=True, init=False)
class Find(_Identification):
    """Identify L good arms, or decide that there are fewer. `Find(1)` returns `FindOne()`.

    Parameters
    ----------
    L, m : int
        The number of arms to identify, from 1 to the number of arms. Pass exactly one of the two.
    """

    L: int
    name: ClassVar[str] = "find"

    def __new__(cls, L: int | None = None, *, m: int | None = None) -> Find | FindOne:  # type: ignore[misc]
        if L is not None and m is not None:
            raise TypeError(f"Find takes m or L, not both; got m={m!r} and L={L!r}")
        count = L if m is None else m  # None when unpickling
        return FindOne() if count == 1 and not isinstance(count, bool) else super().__new__(cls)

    def __init__(self, L: int | None = None, *, m: int | None = None) -> None:
        count = validate_integer("L", L, minimum=1) if m is None else validate_integer("m", m, minimum=1)
        object.__setattr__(self, "L", count)
