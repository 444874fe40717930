"""Terminal output. Names come from users' files, so control characters are always escaped."""

import json
import math
import sys
from collections.abc import Sequence
from typing import Any, TextIO

lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

_JOINERS = "\u200c\u200d"  # zero-width characters that emoji and Persian words contain


def escape_control_characters(text: str) -> str:
    """Replace control characters, line breaks and bidirectional overrides with escape sequences."""
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in text)


def _write_line(stream: TextIO, line: str) -> None:
    encoding = stream.encoding or "utf-8"
    print(escape_control_characters(line).encode(encoding, "backslashreplace").decode(encoding), file=stream)


def print_line(line: str = "") -> None:
    """Print `line` to standard output."""
    _write_line(sys.stdout, line)


def print_stderr(line: str) -> None:
    """Print `line` to standard error."""
    _write_line(sys.stderr, line)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], text_column_count: int = 1) -> None:
    """Print a plain-text table. The first `text_column_count` columns are left-aligned, the others right-aligned."""
    table = Table.grid(padding=(0, 2))
    for index in range(len(header)):
        table.add_column(justify="left" if index < text_column_count else "right")
    for row in (header, *rows):
        # Unlike a string, a Text is not parsed as markup.
        table.add_row(*(Text(escape_control_characters(cell)) for cell in row))
    # An unlimited width prevents wrapping and truncation. With TERM=dumb, rich would ignore it on a terminal.
    for segments in Console(width=sys.maxsize, force_terminal=False).render_lines(table, pad=False):
        print_line("".join(segment.text for segment in segments).rstrip())


def print_json(content: dict[str, Any]) -> None:
    """Print `content` as one JSON object, with null for infinity and NaN."""
    print(json.dumps(_replace_non_finite(content), allow_nan=False))


def _replace_non_finite(content: Any) -> Any:
    if isinstance(content, dict):
        return {key: _replace_non_finite(value) for key, value in content.items()}
    if isinstance(content, list):
        return [_replace_non_finite(value) for value in content]
    return None if isinstance(content, float) and not math.isfinite(content) else content


def compute_significant_digits(numbers: Sequence[float], threshold: float) -> int:
    """Return how many significant digits, at least 5, show on which side of `threshold` each number lies."""
    # A difference beyond 14 digits is floating-point error from summation.
    gaps = [(number, max(abs(number - threshold), 1e-14 * abs(threshold))) for number in numbers]
    for digit_count in range(5, 15):
        errors = ((abs(float(f"{number:.{digit_count}g}") - number), gap) for number, gap in gaps)
        if not any(error > gap / 4 for error, gap in errors):
            return digit_count
    return 15
