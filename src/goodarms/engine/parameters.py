"""The parameters of a rule: their annotations, and the conversion of users' values."""

from enum import Enum
from typing import NamedTuple

from goodarms.exceptions import InvalidArgumentError

type ParameterValue = bool | float | Enum

# `Annotated[float, FIXED]` marks a parameter on which a guarantee rests. Only a preset or a variant may set it.
FIXED = sentinel("FIXED")


class ParameterRange(NamedTuple):
    """`Annotated[float, ParameterRange(low, high)]` gives a parameter's inclusive range."""

    low: float
    high: float


def convert_parameter(
    name: str, default: ParameterValue, value: object, limits: ParameterRange | None
) -> ParameterValue:
    """Convert `value` to the type of `default`, and check it against `limits`. An enum's member is given by name."""
    if isinstance(default, Enum):
        members = type(default).__members__
        if str(value).upper() not in members:
            raise InvalidArgumentError(
                f"{name} must be {' or '.join(map(str.lower, members))}, got {value!r}"
            )
        return members[str(value).upper()]
    if isinstance(default, bool):
        if value not in (True, False):
            raise InvalidArgumentError(f"{name} must be true or false, got {value!r}")
        return bool(value)
    max_magnitude = 2**63 if isinstance(default, int) else 1e308
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < max_magnitude:
        raise InvalidArgumentError(f"{name} must be a finite number, got {value!r}")
    if isinstance(default, int) and value % 1:
        raise InvalidArgumentError(
            f"{name} must be an integer, as its default {default} is, got {value!r}. "
            f"In a rule of your own, write that default as {default}.0 to allow fractions"
        )
    if limits and not limits.low <= value <= limits.high:
        raise InvalidArgumentError(
            f"{name} must lie between {limits.low:g} and {limits.high:g}, got {value:g}"
        )
    return type(default)(value)
