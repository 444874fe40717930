"""Extensions of Typer: error messages, the rejection of repeated options, and options that take a list."""

import shlex
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from goodarms.cli.terminal import print_stderr
from goodarms.data.options import list_option_values
from goodarms.exceptions import GoodarmsError, InvalidArgumentError, PluginError
from goodarms.utils.option_syntax import Placeholder, use_option_syntax

# The keyword arguments whose CLI form does not follow from their name.
_OPTION_BY_ARGUMENT = {
    ("rewards", "Bernoulli()"): "--bernoulli",
    ("rewards", "Bounded(low, high)"): "--bounds LOW HIGH",
    ("rewards", "Gaussian()"): "--normal",
    ("rewards", "Gaussian(sigma)"): "--sigma S",
    ("question", "Find(L)"): "--at-least L",
    ("question", "AtLeast(L)"): "--independent",
    ("good", "below"): "--below",
    ("batch_size", "None"): "--next",
}


def format_cli_option(name: str, value: object = None) -> str:
    """Format the Python keyword `name`, with `value` unless that is None or True, as a shell would take it."""
    if option := _OPTION_BY_ARGUMENT.get((name, str(value))):
        return option
    values = [] if value is True else list_option_values(value)
    words = (str(word) if isinstance(word, Placeholder) else shlex.quote(str(word)) for word in values)
    return " ".join([f"--{name.replace('_', '-')}", *words])


class ErrorHandlingGroup(TyperGroup):
    """A command group that reports a GoodarmsError or OSError in one line. Any other exception is a bug."""

    def invoke(self, ctx: Any) -> Any:
        try:
            with use_option_syntax(format_cli_option):
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Typer exits silently, as `| head` expects
        except (GoodarmsError, OSError) as error:
            print_stderr(f"Error: {error}")
            raise typer.Exit(1) from None


@contextmanager
def wrap_plugin_errors(runs_files: bool) -> Iterator[None]:
    """Convert a ValueError to PluginError if `runs_files`, that is, if the block runs a user's algorithm file."""
    try:
        yield
    except ValueError as error:
        if isinstance(error, GoodarmsError) or not runs_files:
            raise
        raise PluginError(f"running an algorithm file raised {error!r}") from error


class StrictCommand(TyperCommand):
    """A command that rejects a repeated single-value option, where Typer would keep only the last value.

    An option whose metavar ends in "..." takes a list: `--arms a b` is parsed as `--arms a --arms b`.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        args = self._expand_list_options(args)
        _, _, parsed_options = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(parsed_options).items():
            if count > 1 and isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
                frequency = "twice" if count == 2 else f"{count} times"
                raise InvalidArgumentError(f"{option.opts[0]} is given {frequency}, but only one can be used")
        return super().parse_args(ctx, args)

    def _expand_list_options(self, args: list[str]) -> list[str]:
        list_options = {param.opts[0] for param in self.params if str(param.metavar).endswith("...")}
        expanded: list[str] = []
        option = ""
        for argument in args:
            if argument.startswith("--"):
                option = argument
            elif option in list_options and expanded[-1] != option:
                expanded.append(option)
            expanded.append(argument)
        return expanded
