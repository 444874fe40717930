"""The options that specify how a table is read. The keywords, CLI options and config keys derive from them."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, fields
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

from goodarms.data.text import convert_cell_to_text
from goodarms.exceptions import InvalidArgumentError
from goodarms.utils.option_syntax import Placeholder, format_option

# What a caller may pass for a field of `TableOptions`: a name, a number, a flag, or several names.
type OptionValue = Hashable | Iterable[Hashable]


class Condition(NamedTuple):
    """A row filter: the cell in `column` equals `value` or, if `is_negated`, differs from it."""

    column: str
    value: str
    is_negated: bool


def list_option_values(value: OptionValue) -> list[Hashable]:
    """Return the elements of an option that accepts None, one value or several."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _define_option(metavar: str | None, description: str, default: object = None) -> Any:
    return field(default=default, metadata={"metavar": metavar, "help": description})


_define_names = partial(_define_option, default=())
_define_flag = partial(_define_option, None, default=False)


@dataclass(frozen=True)
class TableOptions:
    """How to read a table: the role of each column, and whatever the file leaves ambiguous.

    A field that takes several names also accepts one name, any iterable, or None. A name that is not a string, such
    as the column label 0 of a DataFrame, is converted to text. Each field's metadata holds its `help` and `metavar`.

    Parameters
    ----------
    arm : tuple of str
        The columns of arm names. Without them, each file or each column is one arm.
    value : str, optional
        The column of results, for a row per observation.
    successes, total : tuple of str
        The columns that count successes, and results. Several columns are summed.
    rate, mean, sd : str, optional
        The column of success rates, of means, or of sample standard deviations.
    columns : tuple of str
        For a column per arm: those columns. All by default.
    where : tuple of str
        Row filters of the form ``"COL=VALUE"`` or ``"COL!=VALUE"``.
    item, block : tuple of str
        The columns that identify an item, which counts once per arm, or a block, whose results are averaged.
    missing : tuple of str
        Further codes for a missing result.
    success, failure : tuple of str
        The results that count as 1, and as 0.
    over, under : float, optional
        A result counts as 1 if it is strictly over, or under, this limit.
    control : str, optional
        With `block`: the arm whose block mean is subtracted from every other arm's.
    missing_at_random : bool
        Drop missing results, instead of counting them as the worst case.
    arms : tuple of str
        Arms that have no data yet, or whose names look like a total.
    trust_rows : bool
        Skip the checks for totals, repeated rows and missing-value codes.
    sheet : str, optional
        The worksheet, section or JSON key to read.
    scale : {"percent", "plain"}, optional
        Whether 4 in a cell means 4% or 4.
    precision : float, optional
        The step to which means, sds and rates were rounded; 0 if they are exact.
    decimal, delimiter, encoding : str, optional
        Override the detected decimal mark, delimiter and text encoding.

    Raises
    ------
    InvalidArgumentError
        If a value is invalid, or two options conflict.

    Examples
    --------
    >>> TableOptions(arm="glue", value="strength", missing=-999).missing
    ('-999',)
    """

    arm: tuple[str, ...] = _define_names(
        "COL", "The column of arm names. Several name one arm together. Without it, each file is one arm."
    )
    value: str | None = _define_option("COL", "The column of results, for a row per observation.")
    successes: tuple[str, ...] = _define_names(
        "COL", "The column that counts successes. Several are added up."
    )
    rate: str | None = _define_option("COL", "The column with each arm's share of successes.")
    mean: str | None = _define_option("COL", "The column with each arm's mean.")
    sd: str | None = _define_option("COL", "The column with the standard deviation of each arm's results.")
    total: tuple[str, ...] = _define_names("COL", "The column that counts results. Several are added up.")
    columns: tuple[str, ...] = _define_names(
        "COL ...", "For a column per arm: those columns. All by default."
    )
    where: tuple[str, ...] = _define_names(
        "COL=VALUE", "Keep only these rows; COL!=VALUE drops them. Repeatable."
    )
    item: tuple[str, ...] = _define_names(
        "COL", "The column that identifies an item. Each counts once per arm."
    )
    missing: tuple[str, ...] = _define_names("WORD ...", "Further codes for a missing result, such as -999.")
    success: tuple[str, ...] = _define_names("WORD ...", "These results count as 1, and any other as 0.")
    failure: tuple[str, ...] = _define_names(
        "WORD ...", "These results count as 0, and the one other word as 1."
    )
    over: float | None = _define_option("X", "A result counts as 1 if it is over X, and else as 0.")
    under: float | None = _define_option("X", "A result counts as 1 if it is under X, and else as 0.")
    block: tuple[str, ...] = _define_names(
        "COL", "The batch, site or item. An arm's results in one count as one."
    )
    control: str | None = _define_option("NAME", "With blocks: judge each arm's difference from this one.")
    missing_at_random: bool = _define_flag("Drop missing results: their loss is unrelated to their value.")
    arms: tuple[str, ...] = _define_names("NAME ...", "Arms with no data yet, or that look like a total.")
    trust_rows: bool = _define_flag("Skip the checks for totals, repeated rows and missing-value codes.")
    sheet: str | None = _define_option(
        "NAME", "The sheet, [section] or JSON key, if several could be the table."
    )
    scale: str | None = _define_option(
        "SCALE", "'percent' if 4 in a cell means 4%, or 'plain' if it means 4."
    )
    precision: float | None = _define_option(
        "STEP", "Means, sds and rates are rounded to this step, such as 0.001; 0 if they are exact."
    )
    decimal: str | None = _define_option("MARK", "'.' or ',', if the numbers leave it open.")
    delimiter: str | None = _define_option(
        "CHAR", "Overrides the detected one; 'tab' and 'space' name those."
    )
    encoding: str | None = _define_option("NAME", "Overrides the detected one, as in cp1252.")

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if option.default == ():
                object.__setattr__(self, option.name, tuple(map(_convert_name, list_option_values(value))))
            elif option.type == str | None and value is not None:
                object.__setattr__(self, option.name, _convert_name(value))
            elif option.type == float | None and value is not None and not _is_finite_number(value):
                raise _create_value_error(option.name, "a finite number", value)
            elif option.type is bool and value not in (True, False, None):
                raise _create_value_error(option.name, "True or False", value)
        self._validate_values()

    def _validate_values(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise _create_value_error("decimal", "'.' or ','", self.decimal)
        if self.scale not in (None, "percent", "plain"):
            raise _create_value_error("scale", "'percent' or 'plain'", self.scale)
        if self.precision is not None and self.precision < 0:
            raise _create_value_error("precision", "at least 0", self.precision)
        if malformed := [condition for condition in self.where if "=" not in condition]:
            raise _create_value_error("where", "COL=VALUE or COL!=VALUE", malformed[0])
        if bool(self.success or self.failure) + (self.over is not None) + (self.under is not None) > 1:
            raise InvalidArgumentError(
                f"convert results to yes/no in one way: by {format_option('success')} and "
                f"{format_option('failure')}, by {format_option('over')}, or by {format_option('under')}"
            )
        if self.control is not None and not self.block:
            raise InvalidArgumentError(
                f"{format_option('control')} needs {format_option('block', Placeholder('COL'))}, the column that "
                "identifies results that were measured together, as at one site or on one item. A control without "
                "blocks is not supported. Do not use its sample mean as the threshold: that ignores its sampling "
                "error, and voids the guarantee"
            )

    @property
    def conditions(self) -> list[Condition]:
        """The parsed `where` conditions."""
        parts = (condition.partition("=") for condition in self.where)
        return [Condition(key.removesuffix("!"), value.strip(), key.endswith("!")) for key, _, value in parts]

    @property
    def label_columns(self) -> list[tuple[str, ...]]:
        """The names of the columns of blocks, of items, of `where` conditions, and of arms."""
        return [self.block, self.item, tuple(condition.column for condition in self.conditions), self.arm]

    @property
    def has_column_per_arm(self) -> bool:
        """Whether each column of results is an arm."""
        return not (self.arm or self.value is not None or self.total)

    @property
    def binarizes_results(self) -> bool:
        """Whether words or a limit convert each result to 1 or 0."""
        return bool(self.success or self.failure) or self.over is not None or self.under is not None


def _create_value_error(name: str, expected: str, value: object) -> InvalidArgumentError:
    return InvalidArgumentError(f"{format_option(name)} must be {expected}, got {value!r}")


def _convert_name(name: object) -> str:
    return str(name) if isinstance(name, str) else convert_cell_to_text(name)


def _is_finite_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)
