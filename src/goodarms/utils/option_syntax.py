"""Spell an option in a message in the syntax of the interface that the user called."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

type OptionFormatter = Callable[[str, object], str]


def _format_keyword(name: str, value: object) -> str:
    return f"`{name}`" if value is None else f"{name}={value!r}"


_formatter: ContextVar[OptionFormatter] = ContextVar("option_formatter", default=_format_keyword)


class Placeholder(str):
    """An option value that is printed without quotes, such as `COLUMN` or `Bounded(low, high)`."""

    def __repr__(self) -> str:
        return str(self)


def format_option(name: str, value: object = None) -> str:
    """Return the Python keyword `name`, with `value` unless that is None, in the current syntax."""
    return _formatter.get()(name, value)


@contextmanager
def use_option_syntax(formatter: OptionFormatter) -> Iterator[None]:
    """Make `format_option` call `formatter` inside the block."""
    with _formatter.set(formatter):
        yield
