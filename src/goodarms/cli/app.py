"""The `goodarms` command."""

from typing import Annotated

import typer

from goodarms.cli.algorithms import list_algorithms
from goodarms.cli.check import check_plugin
from goodarms.cli.decide import print_decision
from goodarms.cli.parsing import ErrorHandlingGroup, StrictCommand
from goodarms.cli.run import run_pipeline
from goodarms.cli.simulate import simulate_algorithms
from goodarms.cli.terminal import print_line
from goodarms.cli.trace import print_trace
from goodarms.cli.verify import verify_results
lazy from goodarms.version import __version__

app = typer.Typer(
    cls=ErrorHandlingGroup,
    help="Which arms have a mean above a threshold? Answers with error at most delta.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print_line(f"goodarms {__version__}")
        raise typer.Exit


@app.callback()
def _declare_global_options(
    show_version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


app.command("run", cls=StrictCommand, context_settings={"ignore_unknown_options": True})(run_pipeline)
app.command("decide", cls=StrictCommand)(print_decision)
app.command("simulate", cls=StrictCommand)(simulate_algorithms)
app.command("algorithms", cls=StrictCommand)(list_algorithms)
app.command("check", cls=StrictCommand)(check_plugin)
app.command("verify", cls=StrictCommand)(verify_results)
app.command("trace", cls=StrictCommand)(print_trace)
