"""Find the variables of a user's experiment, and assign them to the axes, panels and curves of its figure."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from goodarms.methods.algorithm_spec import format_with_settings
from goodarms.methods.registry import load_named_algorithms
from goodarms.plotting.styles import get_plot_style, is_preset

_GRID_COLUMNS = ["budget", "K", "L", "M", "delta"]
_DISPLAY_NAMES = {"delta": "δ", "family": "Instance", "budget": "Budget"}


class FigureLayout(NamedTuple):
    """The role of each variable in the figure. An algorithm parameter without a role distinguishes curves."""

    x: str
    y: str
    panel_variables: list[str]
    curve_variables: list[str]  # the grid columns that appear in the curves' labels


def expand_parameters(cells: pd.DataFrame) -> pd.DataFrame:
    """Return one column per algorithm parameter, with NaN for the cells that do not set it."""
    return pd.DataFrame(list(cells["params"].map(json.loads)), index=cells.index, dtype=object)


def list_varying_columns(cells: pd.DataFrame) -> list[str]:
    """Return the columns that distinguish instances, omitting any that the preceding ones determine."""
    columns: list[str] = []
    for name in ["family", *_GRID_COLUMNS]:
        distinct_count = len(cells[columns].drop_duplicates()) if columns else 1
        if len(cells[[*columns, name]].drop_duplicates()) > distinct_count:
            columns.append(name)
    return columns


def resolve_layout(cells: pd.DataFrame, experiment: Mapping[str, Any]) -> FigureLayout:
    """Apply the `figure` options of `experiment`, a config entry.

    By default, x is the first available of: the lower bound (for random instances), the budget, a swept parameter,
    the grid column with the most values, and the family.
    """
    options, grid = experiment.get("figure", {}), list_varying_columns(cells)
    swept = [name for name, values in expand_parameters(cells).items() if _is_numeric_sweep(values.dropna())]
    y = options.get("y") or ("error" if "budget" in grid else "pulls")
    ranked = sorted((name for name in grid if name != "family"), key=lambda name: -cells[name].nunique())
    preferred = ["lower_bound"] * ("random" in experiment) + ["budget"] * ("budget" in grid)
    candidates = [*preferred, *swept, *ranked, "family"]
    x = options.get("x") or next(name for name in candidates if name not in options.get("panels", ()))
    remaining = [name for name in grid if name != x and not (x == "lower_bound" and name != "budget")]
    if "family" in remaining and x in _GRID_COLUMNS and cells.groupby(x)["family"].nunique().max() == 1:
        remaining.remove("family")  # x determines the instance
    panel_variables = options.get("panels", remaining)
    curve_variables = [name for name in remaining if name not in panel_variables]
    return FigureLayout(str(x), y, panel_variables, curve_variables)


def format_algorithm_labels(cells: pd.DataFrame, hidden_parameters: Iterable[str] = ()) -> pd.Series:
    """Label each cell's algorithm, without `hidden_parameters`, and with its stopping rule if that is ambiguous."""
    hidden = set(hidden_parameters)
    stopping_counts = cells.groupby("algorithm")["stopping"].transform("nunique")
    labels = []
    for cell, stopping_count in zip(cells.to_dict("records"), stopping_counts, strict=True):
        params, base, label = json.loads(cell["params"]), cell["base"], cell["algorithm"]
        if hidden & params.keys() or label == format_with_settings(base, params):
            visible = {name: value for name, value in params.items() if name not in hidden}
            label = format_with_settings(get_plot_style(base).label, visible)
            label += " as published" * is_preset(base)
        builtin = load_named_algorithms().get(base)
        has_other_rules = builtin is not None and builtin.stopping_names != [cell["stopping"]]
        is_ambiguous = stopping_count > 1 or has_other_rules
        labels.append(label + f" + {cell['stopping']}" * (is_ambiguous and cell["stopping"] != "own"))
    series = pd.Series(labels, index=cells.index)
    # Two presets, or a user's label and a built-in algorithm, can have the same display name.
    return series.where(cells.groupby(series)["base"].transform("nunique") == 1, cells["algorithm"])


def format_variable_value(value: object) -> str:
    """Format the value of a grid column or a parameter."""
    return f"{value:.3g}" if isinstance(value, float) else f"{value:,}" if type(value) is int else str(value)


def format_assignment(name: str, value: object) -> str:
    """Format a variable with its value, as in "K = 20"."""
    text = format_variable_value(value)
    return text if name == "family" else f"{_DISPLAY_NAMES.get(name, name)} = {text}"


def _is_numeric_sweep(values: pd.Series) -> bool:
    return values.nunique() > 2 and all(type(value) in (int, float) for value in values)
