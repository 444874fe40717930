"""The theme that all figures share: fonts, panel grids, legends and number formats."""

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import matplotlib
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullLocator

from goodarms.plotting.styles import format_label_with_stopping, get_plot_style, is_preset

type LineStyle = dict[str, Any]  # keyword arguments for `Axes.plot`

STANDARD_ERROR_COUNT = 3  # the half-width of an error bar, as in Li and Cheung's figures
FOREGROUND_COLOR = "#222222"
MUTED_COLOR = "#666666"
PUBLISHED_MARKER_STYLE: LineStyle = {
    "label": "Published mean",
    "linestyle": "none",
    "marker": "D",
    "markersize": 3.2,
    "markerfacecolor": "white",
    "markeredgecolor": FOREGROUND_COLOR,
    "markeredgewidth": 0.8,
    "zorder": 6,
}
LOWER_BOUND_STYLE: LineStyle = {
    "label": "Lower bound",
    "color": FOREGROUND_COLOR,
    "linestyle": ":",
    "linewidth": 1.3,
}

_RC_PARAMS: Any = {
    **sns.axes_style("whitegrid"),
    **sns.plotting_context("paper"),
    # DejaVu ships with matplotlib, so the output does not depend on the machine's fonts.
    "font.sans-serif": ["DejaVu Sans"],
    "axes.edgecolor": MUTED_COLOR,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "axes.titley": 1.0,  # a fixed position avoids measuring every tick label
    "grid.color": "#E6E6E6",
    "legend.fontsize": 9.5,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # many venues reject Type 3 fonts
    "savefig.dpi": 130,
    # Names come from users and may contain dollar signs. The package's formulas pass parse_math=True.
    "text.parse_math": False,
}


@contextmanager
def use_theme() -> Iterator[None]:
    """Apply the theme to a block or, as a decorator, to a function. Restore the caller's rcParams after it."""
    with matplotlib.rc_context(_RC_PARAMS):
        yield


def save_figure(figure: Figure, path: Path) -> bool:
    """Save `figure` with the theme. Return whether the font has a glyph for every character."""
    with use_theme(), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph")
        figure.savefig(path)
    return not any("Glyph" in str(warning.message) for warning in caught)


def create_panels(
    panel_count: int,
    column_count: int,
    title: str,
    size: tuple[float, float] = (2.15, 1.9),
    gap: tuple[float, float] = (0.55, 0.8),
    left: float = 0.8,
    top: float = 1.0,
    right: float = 0.25,
) -> tuple[Figure, list[Axes]]:
    """Create a figure with a row-major grid of panels, and margins for a title, a legend and a footer.

    Lengths are in inches. Fixed margins are used because a layout engine draws the figure an extra time.
    """
    column_count = max(1, min(column_count, panel_count))
    row_count = max(1, math.ceil(panel_count / column_count))
    bottom, min_width = 0.8, 9.0
    grid_width = column_count * size[0] + (column_count - 1) * gap[0]
    width = max(left + grid_width + right, min_width)
    height = top + row_count * size[1] + (row_count - 1) * gap[1] + bottom
    figure = Figure(figsize=(width, height))
    figure.suptitle(title, y=1 - 0.12 / height, fontsize=11.5)
    if panel_count == 0:
        figure.text(0.5, 0.5, "This run has no data for this figure.", ha="center", color=MUTED_COLOR)
    grid = figure.add_gridspec(
        row_count,
        column_count,
        left=left / width,
        right=1 - right / width,
        bottom=bottom / height,
        top=1 - top / height,
        wspace=gap[0] / size[0],
        hspace=gap[1] / size[1],
    )
    return figure, [figure.add_subplot(grid[index]) for index in range(panel_count)]


def add_legend(figure: Figure, entries: Iterable[Artist | LineStyle]) -> None:
    """Put a legend of artists or line styles under the title, in one row, or in two if that would be too wide."""
    handles = [entry if isinstance(entry, Artist) else Line2D([], [], **entry) for entry in entries]
    labels = [str(handle.get_label()) for handle in handles]
    width = sum(0.4 + 0.07 * len(label) for label in labels)  # inches: the handle and padding, plus the text
    if handles:
        figure.legend(
            handles,
            labels,
            loc="center",
            bbox_to_anchor=(0.5, 1 - 0.53 / figure.get_figheight()),
            ncols=len(handles) if width < figure.get_figwidth() else math.ceil(len(handles) / 2),
            columnspacing=1.2,
            handlelength=1.5,
            handletextpad=0.5,
        )


def get_line_style(algorithm: str) -> LineStyle:
    """Return the `Axes.plot` keyword arguments for a line of `algorithm`."""
    style = get_plot_style(algorithm)
    return {
        "label": style.label,
        "color": style.color,
        "marker": style.marker,
        "markersize": 5 * style.weight,
        "markeredgewidth": 0.0,
        "linewidth": 1.2 * style.weight,
        "zorder": 2 + style.weight,
    }


def get_line_style_with_stopping(algorithm: str, stopping: str) -> LineStyle:
    """Extend `get_line_style` by the stopping rule: a solid line for `evalue`, and hollow markers for a preset."""
    line_style = get_line_style(algorithm) | {"label": format_label_with_stopping(algorithm, stopping)}
    if is_preset(algorithm):
        return line_style | {"linestyle": "-.", "markerfacecolor": "white", "markeredgewidth": 0.8}
    return line_style | {"linestyle": "-" if stopping == "evalue" else "--"}


def draw_curve(axes: Axes, x: Any, rows: pd.DataFrame, style: LineStyle) -> None:
    """Draw the column `mean` of `rows` against `x`, with error bars of STANDARD_ERROR_COUNT times `se`."""
    errors = STANDARD_ERROR_COUNT * rows["se"].to_numpy(float)
    axes.errorbar(np.asarray(x, float), rows["mean"].to_numpy(), errors, elinewidth=0.9, **style)


def format_short_count(value: float, _position: float = 0) -> str:
    """Format `value` with three significant digits, as in 950, 12.3k and 1.5M. Usable as a tick formatter."""
    rounded = float(f"{value:.3g}")
    for unit, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(rounded) >= unit:
            return f"{rounded / unit:g}{suffix}"
    return f"{rounded:g}"


def configure_count_axis(axes: Axes) -> None:
    """Configure the y axis for pull counts, starting at zero."""
    axes.set_ylim(bottom=0)
    axes.locator_params(axis="y", nbins=5)
    axes.yaxis.set_major_formatter(format_short_count)


def configure_log_axis(axes: Axes, name: Literal["x", "y"]) -> None:
    """Make an axis logarithmic, with decimal labels. Call this after plotting: the ticks depend on the range."""
    axes.set(**{f"{name}scale": "log"})
    axis = axes.xaxis if name == "x" else axes.yaxis
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(format_short_count)


def configure_delta_axis(axes: Axes, deltas: Iterable[float]) -> None:
    """Configure the x axis for values of log(1/δ), with ticks labelled by δ."""
    ticks = sorted(set(deltas))
    axes.set(xscale="log", xlabel="δ")
    axes.set_xticks([-math.log(delta) for delta in ticks], [f"{delta:g}" for delta in ticks], fontsize=7)
    axes.minorticks_off()


def label_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Label the y values 0, 1, … from top to bottom."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)


def format_range(values: Any) -> str:
    """Format the range of `values`, or their only value, for a title."""
    if len(values) == 0:
        return "–"
    low, high = (f"{value:,}" for value in (min(values), max(values)))
    return low if low == high else f"{low} to {high}"
