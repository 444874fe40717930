"""`goodarms check`."""

from pathlib import Path
from typing import Annotated

import typer

import goodarms as ga
from goodarms.cli.terminal import print_line


def check_plugin(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A Python file with sample(run).")],
) -> None:
    """Check your own algorithm file against the plug-in contract."""
    violations = ga.check(file)
    for line in "\n".join(violations).splitlines():
        print_line(line)
    if violations:
        raise typer.Exit(1)
    print_line(f"{file} satisfies the contract on every instance tested.")
