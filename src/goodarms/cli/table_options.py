"""Derive a command's options from the fields of `TableOptions`."""

import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from functools import wraps
from typing import Annotated, Any

from typer import Option

from goodarms.cli.options import parse_number
from goodarms.cli.parsing import format_cli_option
from goodarms.data.options import TableOptions


def expand_table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the parameter `table_options` of `command` by one Typer option per field of `TableOptions`."""

    @wraps(command)
    def run_command(**arguments: Any) -> None:
        values = {field.name: arguments.pop(field.name) for field in fields(TableOptions)}
        command(table_options=TableOptions(**values), **arguments)

    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        is_expanded = parameter.name == "table_options"
        parameters += map(_create_parameter, fields(TableOptions)) if is_expanded else [parameter]
    run_command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run_command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run_command


def _create_parameter(field: Field) -> inspect.Parameter:
    value_type, default = (list[str] | None, None) if field.default == () else (field.type, field.default)
    parser: dict[str, Any] = {"parser": parse_number} if field.type == float | None else {}
    option = Option(format_cli_option(field.name), **field.metadata, **parser)
    return inspect.Parameter(
        field.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[value_type, option]
    )
