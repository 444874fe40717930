"""Validate numeric arguments."""

import math
from numbers import Integral, Real

from goodarms.exceptions import InvalidArgumentError


def validate_integer(name: str, value: object, minimum: int) -> int:
    """Return the argument `name` as an int of at least `minimum`. An integral float such as 1e6 is valid."""
    is_integral = isinstance(value, (int, Integral)) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_integral or value < minimum:  # type: ignore[operator]
        raise InvalidArgumentError(f"{name} must be an integer of at least {minimum}, got {value!r}")
    return int(value)  # type: ignore[call-overload]


def convert_float_field(instance: object, name: str) -> None:
    """Convert the field `name` of a frozen dataclass to a finite float, in place."""
    value = getattr(instance, name)
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise InvalidArgumentError(f"{name} must be a finite number, got {value!r}")
    # Adding 0.0 normalizes -0.0, so that equal problems have equal reprs. Cache keys and records contain them.
    object.__setattr__(instance, name, float(value) + 0.0)
