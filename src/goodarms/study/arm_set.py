"""A set of arm indices that is cheap both for single arms and for arrays of millions."""

from collections.abc import Iterable

import numpy as np

from goodarms.utils.arrays import Integers

_MIN_ARRAY_LENGTH = 64  # a shorter array is added to the set


class ArmSet:
    """Collects the arms that have changed since the last `pop_all`."""

    def __init__(self) -> None:
        self._arms: set[int] = set()
        self._arrays: list[Integers] = []

    def __bool__(self) -> bool:
        return bool(self._arms or self._arrays)

    def add_arms(self, arms: Iterable[int] | Integers) -> None:
        """Add `arms`, which may repeat."""
        if not isinstance(arms, np.ndarray):
            self._arms.update(arms)
        elif len(arms) < _MIN_ARRAY_LENGTH:
            self._arms.update(arms.tolist())
        else:
            self._arrays.append(arms)

    def pop_all(self) -> Integers:
        """Remove every arm, and return them in ascending order."""
        arms = np.array(sorted(self._arms), np.int64)
        if self._arrays:
            is_member = np.zeros(max(part.max(initial=0) for part in (arms, *self._arrays)) + 1, bool)
            for part in (arms, *self._arrays):  # far faster than np.unique
                is_member[part] = True
            arms, self._arrays = np.flatnonzero(is_member), []
        self._arms.clear()
        return arms
