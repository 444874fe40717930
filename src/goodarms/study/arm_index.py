"""Validate the names of a study's arms, and map them to indices."""

from collections import Counter
from collections.abc import Hashable, Iterable

from goodarms.exceptions import InvalidArgumentError
from goodarms.problem import MAX_ARMS

_MAX_LISTED_ARMS = 10


class ArmIndex[Arm: Hashable]:
    """The names of a study's arms, in a fixed order."""

    def __init__(self, arms: Iterable[Arm]) -> None:
        if isinstance(arms, str | bytes | set | frozenset) or not isinstance(arms, Iterable):
            raise InvalidArgumentError(f"arms must be a list of names, in a fixed order, got {arms!r}")
        self.names: tuple[Arm, ...] = tuple(arms.tolist() if hasattr(arms, "tolist") else arms)
        names = self.names
        if len(names) > MAX_ARMS:
            raise InvalidArgumentError(f"at most {MAX_ARMS:,} arms are supported, got {len(names):,}")
        for name in names:
            # NaN and pandas' missing values are not equal to themselves.
            if not isinstance(name, str) and (
                name is None or not isinstance(name, Hashable) or str(name == name) != "True"
            ):
                raise InvalidArgumentError(
                    f"an arm's name must be text, a number or a tuple, and not None or NaN, got {name!r}"
                )
        self._indices = {name: index for index, name in enumerate(names)}
        if len(self._indices) < len(names):
            raise InvalidArgumentError(
                f"arm {Counter(names).most_common(1)[0][0]!r} is listed more than once"
            )

    def get_index(self, name: Arm) -> int:
        """Return the index of the arm `name`."""
        try:
            return self._indices[name]
        except TypeError:
            raise InvalidArgumentError(
                "give one arm at a time; add_data takes many results at once"
            ) from None
        except KeyError:
            known = ", ".join(map(repr, self.names[:_MAX_LISTED_ARMS])) + ", …" * (
                len(self.names) > _MAX_LISTED_ARMS
            )
            raise InvalidArgumentError(f"unknown arm {name!r}; the study's arms are {known}") from None

    def parse_among(self, among: Iterable[Arm]) -> set[int]:
        """Return the indices of the argument `among` of `Study.ask`."""
        if isinstance(among, str | bytes) or not isinstance(among, Iterable):
            raise InvalidArgumentError(f"among must be a list of arms, got {among!r}")
        if not (indices := set(map(self.get_index, among))):
            raise InvalidArgumentError("among must hold at least one arm")
        return indices
