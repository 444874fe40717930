"""The errors that several readers raise."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from goodarms.data.text import format_names
from goodarms.exceptions import DataError
from goodarms.utils.option_syntax import format_option


def create_ambiguity_error(kind: str, names: Sequence[str]) -> DataError:
    """Return the error for several sheets, sections or keys (`kind`) that could each be the table."""
    return DataError(
        f"the {kind} {format_names(names)} could each be the table; set {format_option('sheet')}"
    )


@contextmanager
def wrap_parser_errors(format_name: str, remedy: str = "") -> Iterator[None]:
    """Raise DataError for any error in the block: on corrupt input, parsers raise no common exception class."""
    try:
        yield
    except DataError, MemoryError:
        raise
    except BaseException as error:
        # A Rust panic in calamine is a BaseException whose class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        message = f"the file cannot be read as {format_name} ({type(error).__name__}: {error})"
        raise DataError(f"{message}. {remedy}" if remedy else message) from error
