"""Figures 1, 3 and 5 of Tabata et al.: bar charts of mean stopping time."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from goodarms.plotting import theme
from goodarms.plotting.styles import get_plot_style, sort_for_legend

_FIRST_ROW_ALGORITHMS = [
    f"tabata2023/{name}" for name in ("p_tracking", "c_tracking", "d_tracking", "thompson_cb")
]
_AXIS_LABELS = {"L": "Good arms required, L", "M": "Good arms present, M"}
_GROUP_WIDTH = 0.86


def plot_by_required_count(cells: pd.DataFrame) -> Figure:
    """Plot Figure 1 or 5, with one column per L. A second row has the slower algorithms and P-Tracking."""
    is_first_row = cells["algorithm"].isin(_FIRST_ROW_ALGORITHMS)
    rows = [cells[is_first_row]]
    if not is_first_row.all():
        rows.append(cells[~cells["algorithm"].isin(_FIRST_ROW_ALGORITHMS[1:])])
    return _plot_bar_grid(cells, [row for row in rows if len(row)], panel="L", x="M", size=(2.3, 2.0))


def plot_by_good_count(cells: pd.DataFrame) -> Figure:
    """Plot Figure 3, with one panel per M."""
    return _plot_bar_grid(cells, [cells], panel="M", x="L", size=(3.2, 2.6))


@theme.use_theme()
def _plot_bar_grid(
    cells: pd.DataFrame, rows: list[pd.DataFrame], panel: str, x: str, size: tuple[float, float]
) -> Figure:
    levels = sorted(cells[panel].unique())
    title = (
        f"Pulls until stopping: mean ± 1 standard deviation over {theme.format_range(cells['trials'])} runs "
        f"(K = {theme.format_range(cells['K'])}, δ = {theme.format_range(cells['delta'])})"
    )
    figure, all_axes = theme.create_panels(len(rows) * len(levels), len(levels), title, size=size)
    for index, axes in enumerate(all_axes):
        row, level = rows[index // len(levels)], levels[index % len(levels)]
        _draw_bars(axes, row[row[panel] == level], x)
        axes.set(title=f"{panel} = {level}", xlabel=_AXIS_LABELS[x])
        axes.set_ylabel("Stopping time (pulls)" if level == levels[0] else "")
    styles = map(get_plot_style, sort_for_legend(cells["algorithm"]))
    patches = [Patch(facecolor=style.color, label=style.label) for style in styles]
    published = [theme.PUBLISHED_MARKER_STYLE] if cells["published"].notna().any() else []
    theme.add_legend(figure, [*patches, *published])
    return figure


def _draw_bars(axes: Axes, cells: pd.DataFrame, x: str) -> None:
    if cells.empty:
        return
    groups, algorithms = sorted(cells[x].unique()), sort_for_legend(cells["algorithm"])
    sns.barplot(
        cells,
        x=x,
        y="mean",
        hue="algorithm",
        order=groups,
        hue_order=algorithms,
        palette={name: get_plot_style(name).color for name in algorithms},
        saturation=1,
        width=_GROUP_WIDTH,
        dodge=True,
        errorbar=None,
        legend=False,
        linewidth=0.4,
        ax=axes,
    )
    offsets = (cells["algorithm"].map(algorithms.index).to_numpy(float) + 0.5) / len(algorithms) - 0.5
    centers = cells[x].map(groups.index).to_numpy(float) + _GROUP_WIDTH * offsets
    means, sds = cells["mean"].to_numpy(), cells["sd"].fillna(0).to_numpy()
    axes.errorbar(centers, means, sds, fmt="none", ecolor=theme.FOREGROUND_COLOR, elinewidth=0.7, capsize=1.5)
    axes.plot(centers, cells["published"], **theme.PUBLISHED_MARKER_STYLE)
    # Label each bar: heights can differ 100-fold, so the axis alone is not precise enough.
    tops = np.fmax(means + sds, cells["published"].to_numpy())
    for center, top, mean in zip(centers, tops, means, strict=True):
        label = theme.format_short_count(mean)
        axes.text(center, top + 0.03 * tops.max(), label, rotation=90, ha="center", va="bottom", fontsize=7)
    axes.set_ylim(top=1.22 * tops.max())
    theme.configure_count_axis(axes)
