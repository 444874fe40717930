"""Percentages: 4% is 0.04, in a cell or in an option, and the two must be on the same scale."""

from decimal import Decimal
from typing import NamedTuple, Protocol

from goodarms.exceptions import DataError
from goodarms.utils.option_syntax import format_option

# On a percentage scale, a plain tolerance of 10 percentage points or more is assumed to lack its sign.
_MAX_PLAIN_TOLERANCE = 0.1


class Percentage(float):
    """A number that was written with a per cent sign. Its value is the fraction: 0.04 for 4%."""


class CellScale(NamedTuple):
    """The notation of a table's results, as far as an option's value can contradict it."""

    in_percent: bool = False
    max_magnitude: float = 0.0
    # Why plain cells may not be on the scale of a `Percentage`, as in "the cells are in 'g'".
    percent_conflict: str = ""
    # A cell such as 12.500, if every cell could also be read with grouped thousands.
    groupable_cell: str = ""


class _HasScale(Protocol):
    @property
    def scale(self) -> CellScale: ...


def convert_percent_to_fraction(percent: float) -> float:
    """Divide `percent` by 100 in decimal arithmetic, so that 1.1% equals 0.011 exactly."""
    return float(Decimal(repr(percent)) / 100)


def parse_number_or_percentage(text: str | float) -> float:
    """Parse an option's number. Return a `Percentage` if it ends in a per cent sign."""
    text = str(text).strip()
    return Percentage(convert_percent_to_fraction(float(text[:-1]))) if text.endswith("%") else float(text)


def format_decimal_remedy() -> str:
    """Return the remedy for a number such as 1.234, whose mark is ambiguous."""
    return f"name the decimal mark with {format_option('decimal', '.')} or {format_option('decimal', ',')}"


def check_scale(table: _HasScale, threshold: float, tolerance: float = 0.0) -> None:
    """Raise DataError if `threshold` or `tolerance` is on another scale than the cells of `table`."""
    check_number_scale(threshold, "threshold", table.scale)
    check_number_scale(tolerance, "tolerance", table.scale)
    is_percent_scale = table.scale.in_percent or isinstance(threshold, Percentage)
    if is_percent_scale and not isinstance(tolerance, Percentage) and tolerance >= _MAX_PLAIN_TOLERANCE:
        alternative = "" if isinstance(threshold, Percentage) else ", or write the cells as fractions"
        raise DataError(
            f"a tolerance of {tolerance:.15g} would mean {100 * tolerance:.15g} percentage points. Write it with a "
            f"per cent sign, as in {tolerance:.15g}% (which is {tolerance / 100:.15g}) or {100 * tolerance:.15g}%"
            + alternative
        )


def check_number_scale(number: float, name: str, scale: CellScale) -> None:
    """Raise DataError if `number`, the value of `name`, is off by a factor of 100 or 1,000 for cells on `scale`."""
    magnitude, max_cell = abs(number), scale.max_magnitude
    if isinstance(number, Percentage):
        has_conflict = scale.percent_conflict or max_cell > max(1, 10 * magnitude)
        if magnitude and has_conflict and not scale.in_percent:
            reason = scale.percent_conflict or f"the cells are plain numbers as large as {max_cell:.15g}"
            raise DataError(
                f"the {name} {100 * number:.15g}% means {number:.15g}, but {reason}. Write it as the cells are "
                f"written, without the per cent sign, or add {format_option('scale', 'percent')} if they are "
                "percentages"
            )
    elif scale.in_percent and magnitude > min(max(1, max_cell), 10 * max_cell):
        raise DataError(
            f"the cells are percentages, so a {name} of {number:.15g} would mean {100 * number:.15g}%. Write it with "
            f"a per cent sign, as in {number:.15g}%, or as {number / 100:.15g}, and likewise any bounds or sigma"
        )
    elif scale.groupable_cell and magnitude > 30 * max_cell:
        raise DataError(
            f"the {name} is {number:.15g}, and {scale.groupable_cell}, where the point could stand before decimals "
            f"or thousands; {format_decimal_remedy()}"
        )
