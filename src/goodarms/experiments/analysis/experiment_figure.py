"""The figure of a user's experiment: curves over its variables, sized for a journal page."""

import math
from collections.abc import Mapping
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from goodarms.experiments.analysis.error_rates import add_rate_columns
from goodarms.experiments.analysis.experiment_layout import (
    FigureLayout,
    expand_parameters,
    format_algorithm_labels,
    format_assignment,
    resolve_layout,
)
from goodarms.experiments.analysis.labels import get_family_label
from goodarms.methods.registry import load_named_algorithms
from goodarms.plotting import theme
from goodarms.plotting.styles import get_plot_style
from goodarms.plotting.theme import LineStyle

type CurveStyles = dict[str, LineStyle]  # by curve label

COLUMN_WIDTH_INCHES, PAGE_WIDTH_INCHES = 3.4, 7.0
MAX_PANELS = 24
_SMALL_FONTS: Any = dict.fromkeys(["axes.labelsize", "axes.titlesize", "figure.labelsize"], 8)
_SMALL_FONTS |= dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 7)
_COLORS = ("#0077BB", "#EE7733", "#009988", "#AA3377", "#33BBEE", "#997700", "#222255", "#EE3377", "#225522")
_MARKERS = ("o", "s", "^", "v", "P", "X", "d")
_X_LABELS = {
    "K": "Arms, K",
    "L": "Good arms asked for, L",
    "M": "Good arms, M",
    "delta": "Error level, δ",
    "budget": "Budget (pulls)",
    "lower_bound": "Lower bound (pulls)",
    "family": "",
}
_CAPPED_STYLE: LineStyle = {"ls": "none", "mfc": "white", "mew": 0.7, "zorder": 6}
_CONSTANT_STYLE: LineStyle = {"marker": "", "linestyle": "--"}


@theme.use_theme()
def plot_experiment(cells: pd.DataFrame, experiment: Mapping[str, Any]) -> Figure:
    """Plot `cells`, the summary rows of one experiment, as its config entry `experiment` specifies."""
    layout = resolve_layout(cells, experiment)
    points = _compute_points(cells, layout)
    all_panels = _split_into_panels(points, layout.panel_variables)
    visible_panels, styles = list(all_panels.items())[:MAX_PANELS], _assign_curve_styles(points)
    panel_count = len(visible_panels)
    default_width = COLUMN_WIDTH_INCHES if panel_count == 1 else PAGE_WIDTH_INCHES
    width = experiment.get("figure", {}).get("width") or default_width
    column_count = _count_panel_columns(points, layout, panel_count, width)
    row_count = math.ceil(panel_count / column_count)
    legend_column_count = max(1, int(width / (0.5 + 0.055 * max(14, *map(len, styles)))))
    legend_height = 0.16 * math.ceil((len(styles) + 2) / legend_column_count)
    height = row_count * min(2.1, 0.72 * width / column_count + 0.15, 8 / row_count) + 0.4 + legend_height
    with matplotlib.rc_context(_SMALL_FONTS):
        figure = Figure(figsize=(width, height), layout="constrained")
        all_axes = figure.subplots(row_count, column_count, squeeze=False).ravel()
        for axes, (title, panel_points) in zip(all_axes, visible_panels, strict=False):
            _draw_panel(axes, panel_points, points["x"].dropna(), layout, styles)
            axes.set_title(title)
        for axes in all_axes[panel_count:]:
            axes.remove()
        x_label = _X_LABELS.get(layout.x, layout.x)
        if panel_count < len(all_panels):
            x_label += f" (the first {panel_count} of {len(all_panels)} panels; the table has all)"
        y_label = "Mean pulls" if layout.y == "pulls" else "Wrong answers or guesses"
        if panel_count == 1:
            all_axes[0].set(xlabel=x_label, ylabel=y_label)
        else:
            figure.supxlabel(x_label)
            figure.supylabel(y_label)
        handles = [Line2D([], [], **style) for style in _list_legend_styles(points, layout, styles)]
        labels = [str(handle.get_label()) for handle in handles]
        figure.legend(
            handles, labels, loc="outside upper center", ncols=legend_column_count, columnspacing=1.2
        )
        figure.draw_without_rendering()  # ticks are created at draw time, with the font size then in effect
    return figure


def _compute_points(cells: pd.DataFrame, layout: FigureLayout) -> pd.DataFrame:
    """Add each cell's `curve`, `x` and `y`, and the limits `low` and `high` of its 95% band."""
    points = cells.join(expand_parameters(cells).drop(columns=cells.columns, errors="ignore"))
    curves = format_algorithm_labels(cells, hidden_parameters=[layout.x, *layout.panel_variables])
    for name in layout.curve_variables:
        curves += [f", {format_assignment(name, value)}" for value in points[name].tolist()]
    points = points.assign(
        curve=curves, x=points[layout.x], is_capped=(cells["undecided"] > 0) & (layout.y == "pulls")
    )
    if layout.y == "error":
        rates = add_rate_columns(cells, "guess_wrong")
        return points.assign(y=rates["rate"], low=rates["low"], high=rates["high"])
    means, margins = cells["mean"], 2 * cells["se"].fillna(0)
    # With few trials the lower limit can be negative, which a log axis cannot show.
    return points.assign(y=means, low=np.maximum(means - margins, means / 3), high=means + margins)


def _split_into_panels(points: pd.DataFrame, variables: list[str]) -> dict[str, pd.DataFrame]:
    """Group `points` by panel title. An algorithm that lacks a parameter appears in the panels of all its values."""
    groups = {"": points}
    for name in variables:
        subgroups = {}
        for title, rows in groups.items():
            for value in rows[name].dropna().unique().tolist():
                text = get_family_label(value) if name == "family" else format_assignment(name, value)
                is_included = rows[name].isna() | (rows[name] == value)
                subgroups[f"{title}, {text}" if title else text] = rows[is_included]
        groups = subgroups or groups
    return groups


def _count_panel_columns(points: pd.DataFrame, layout: FigureLayout, panel_count: int, width: float) -> int:
    """Return the number of columns, preferably a multiple of the last panel variable's number of values."""
    max_columns = max(1, min(panel_count, int(width / 1.7)))
    period = points[layout.panel_variables[-1]].nunique() if len(layout.panel_variables) > 1 else 0
    if 1 < period <= max_columns:
        return period * (max_columns // period if panel_count > 3 * period else 1)
    return math.ceil(panel_count / math.ceil(panel_count / max_columns))


def _assign_curve_styles(points: pd.DataFrame) -> CurveStyles:
    """Assign each built-in algorithm's style to its first curve, and unused styles to all other curves."""
    bases = points.drop_duplicates("curve").set_index("curve")["base"]
    builtin_styles = {
        curve: get_plot_style(base)
        for curve, base in bases.drop_duplicates().items()
        if base in load_named_algorithms()
    }
    colors, markers, styles = cycle(_COLORS), cycle(_MARKERS), {}
    for curve in bases.index:
        _, color, marker, weight = builtin_styles.get(curve) or ("", next(colors), next(markers), 1.0)
        styles[curve] = {"label": curve, "color": color, "marker": marker, "ms": 3.2 * weight, "lw": 1.0}
    return styles


def _draw_panel(
    axes: Axes, points: pd.DataFrame, all_x: pd.Series, layout: FigureLayout, styles: CurveStyles
) -> None:
    is_numeric = all(type(value) in (int, float) for value in all_x.tolist())
    is_connected = is_numeric and layout.x != "lower_bound"
    x_values = all_x.unique().tolist()
    category_indices = {value: index for index, value in enumerate(x_values)}
    coordinates = points["x"].astype(float) if is_numeric else points["x"].map(category_indices)
    points = points.assign(x=-np.log(coordinates) if layout.x == "delta" else coordinates)
    points = points.sort_values("x", kind="stable")
    for index, (curve, style) in enumerate(styles.items()):
        rows = points[points["curve"] == curve]
        x = rows["x"].to_numpy(float) + (0 if is_numeric else 0.7 * ((index + 0.5) / len(styles) - 0.5))
        y, low, high = (rows[name].to_numpy(float) for name in ("y", "low", "high"))
        if len(rows) and np.isnan(x).all():  # the algorithm lacks the parameter on the x axis
            axes.axhline(y[0], **style | _CONSTANT_STYLE)
            axes.axhspan(low[0], high[0], color=style["color"], alpha=0.15, linewidth=0)
            continue
        axes.plot(x, y, linestyle="-" if is_connected else "none", **style)
        if is_connected and len(rows) > 1:
            axes.fill_between(x, low, high, color=style["color"], alpha=0.2, linewidth=0)
        else:
            axes.vlines(x, low, high, color=style["color"], linewidth=0.8)
        axes.plot(x[rows["is_capped"]], y[rows["is_capped"]], **style | _CAPPED_STYLE)
    if layout.y == "pulls":
        _draw_lower_bound(axes, points, layout, is_numeric)
        theme.configure_log_axis(axes, "y")
    else:
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    _configure_x_axis(axes, x_values, layout.x, is_numeric)


def _draw_lower_bound(axes: Axes, points: pd.DataFrame, layout: FigureLayout, is_numeric: bool) -> None:
    finite = points[points["lower_bound"].between(0, math.inf, inclusive="neither")].dropna(subset="x")
    style: LineStyle = theme.LOWER_BOUND_STYLE | {"linewidth": 1.0}
    for _, rows in finite.groupby(layout.curve_variables) if layout.curve_variables else [("", finite)]:
        x, bound = rows.drop_duplicates("x")[["x", "lower_bound"]].to_numpy(float).T
        if is_numeric:
            axes.plot(x, bound, **style)
        else:
            axes.hlines(bound, x - 0.4, x + 0.4, **style)


def _configure_x_axis(axes: Axes, values: list[Any], name: str, is_numeric: bool) -> None:
    if not is_numeric:
        labels = [get_family_label(value) if name == "family" else str(value) for value in values]
        is_rotated = len(labels) * max(map(len, labels)) > 36
        rotation, alignment = (40, "right") if is_rotated else (0, "center")
        axes.set_xticks(range(len(labels)), labels, rotation=rotation, ha=alignment)
        axes.grid(False, axis="x")
    elif name == "delta":
        theme.configure_delta_axis(axes, sorted(values)[:: math.ceil(len(values) / 4)])
        axes.set_xlabel("")
    elif name == "lower_bound" or 0 < 20 * min(values) <= max(values):
        theme.configure_log_axis(axes, "x")
    else:
        axes.locator_params(axis="x", nbins=4, integer=all(type(value) is int for value in values))


def _list_legend_styles(points: pd.DataFrame, layout: FigureLayout, styles: CurveStyles) -> list[LineStyle]:
    is_constant = points["x"].isna().groupby(points["curve"]).all()
    entries = [style | _CONSTANT_STYLE if is_constant[curve] else style for curve, style in styles.items()]
    if layout.y == "pulls" and points["lower_bound"].between(0, math.inf, inclusive="neither").any():
        entries.append(theme.LOWER_BOUND_STYLE)
    if points["is_capped"].any():
        marker = {"color": theme.FOREGROUND_COLOR, "marker": "o", "markersize": 3.2}
        entries.append(_CAPPED_STYLE | marker | {"label": "Some trials capped"})
    return entries
