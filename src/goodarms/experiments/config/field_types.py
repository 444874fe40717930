"""The types of the config's values, with lenient parsing of numbers, lists and fixed words."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from goodarms.data.cells.percentages import parse_number_or_percentage
from goodarms.engine.algorithm import MAX_PULLS
from goodarms.problem import MAX_ARMS

MAX_TRIALS = 10_000_000


def _parse_number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"expected a number, got {str(value).lower()}")
    # YAML parses 1e-16, 1e6 and 4% as strings.
    if isinstance(value, str) and not value.isdecimal():
        try:
            return parse_number_or_percentage(value)
        except ValueError:
            raise ValueError(f"expected a number, got {value!r}") from None
    return value


def _wrap_in_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def normalize_spelling(words: Iterable[str], value: Any) -> Any:
    """Return the word that equals `value` apart from case and separators, as in `FindOne`, or else `value`."""

    def fold_word(word: str) -> str:
        return re.sub("[ _-]", "", word.casefold())

    if not isinstance(value, str):
        return value
    return next((word for word in words if fold_word(word) == fold_word(value)), value)


def accept_any_spelling(*words: str) -> BeforeValidator:
    """Return a validator that applies `normalize_spelling` with `words`."""
    return BeforeValidator(partial(normalize_spelling, words))


NUMBER = BeforeValidator(_parse_number)
ONE_OR_MORE = (Field(min_length=1), BeforeValidator(_wrap_in_list))

Number = Annotated[float, Field(allow_inf_nan=False), NUMBER]
Count = Annotated[int, Field(ge=1, le=MAX_ARMS), NUMBER]
CountOrZero = Annotated[int, Field(ge=0), NUMBER]
PullCount = Annotated[int, Field(ge=1, le=MAX_PULLS), NUMBER]
Probability = Annotated[float, Field(gt=0, lt=1), NUMBER]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False), NUMBER]
TrialCount = Annotated[int, Field(ge=1, le=MAX_TRIALS), NUMBER]
Seed = Annotated[int, Field(ge=0, lt=2**63), NUMBER]
Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]
Text = Annotated[str, Field(coerce_numbers_to_str=True)]
TextList = Annotated[list[Text], BeforeValidator(_wrap_in_list)]


class Section(BaseModel):
    """An immutable group of keys that rejects unknown ones."""

    model_config = ConfigDict(extra="forbid", frozen=True)
