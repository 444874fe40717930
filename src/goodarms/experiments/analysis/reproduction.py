"""Tables and a figure that compare simulated means with the published ones."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from goodarms.experiments.analysis.labels import format_label_with_author
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.experiments.execution.reproduction import MAX_AGREEING_Z
from goodarms.plotting import theme
from goodarms.plotting.styles import sort_for_legend

_MARKER_STYLE: theme.LineStyle = {"linestyle": "none", "markersize": 4, "alpha": 0.75}


def tabulate_agreement(cells: pd.DataFrame) -> TypesetTable:
    """Tabulate each preset's mean z-score, which reveals bias, and its median ratio of standard deviations."""
    by_preset = cells.groupby("algorithm").agg(
        cells=("z", "size"),
        agree=("agrees", "sum"),
        mean_z=("z", "mean"),
        median_sd_ratio=("sd_ratio", "median"),
    )
    data = by_preset.loc[_list_presets(cells)].reset_index()
    body = data.round(2).set_axis(["Preset", "Cells", "Agree", "Mean z", "Median ratio of sd"], axis=1)
    return TypesetTable(data, (TableBlock("Agreement with the published cells, by preset.", body, "lrrrr"),))


def tabulate_disagreements(cells: pd.DataFrame) -> TypesetTable:
    """Tabulate the cells that disagree with the published mean, by decreasing |z|."""
    key_columns = ["experiment", "family", "algorithm", "K", "L", "M", "delta"]
    decimals = {"published": 0, "mean": 0, "z": 2, "sd_ratio": 2}
    data = cells.loc[~cells["agrees"].astype(bool), [*key_columns, *decimals]]
    data = data.sort_values("z", key=np.abs, ascending=False)
    caption = f"{len(data)} of {len(cells)} cells disagree."
    return TypesetTable(data, (TableBlock(caption, data.round(decimals), "lll" + "r" * 8),))


@theme.use_theme()
def plot_reproduction(cells: pd.DataFrame) -> Figure:
    """Plot simulated against published means, and the z-scores by preset over the agreement band."""
    title = f"{int(cells['agrees'].sum()):,} of {len(cells):,} published cells agree with this run"
    panel_count = 2 if len(cells) else 0
    figure, all_axes = theme.create_panels(panel_count, 2, title, size=(4.2, 4.2), gap=(1.9, 0), top=0.8)
    if all_axes:
        _draw_means(all_axes[0], cells)
        _draw_z_scores(all_axes[1], cells)
    return figure


def _list_presets(cells: pd.DataFrame) -> list[str]:
    """Return the presets grouped by paper, Tabata et al.'s first."""
    return sorted(sort_for_legend(cells["algorithm"]), key=lambda name: name.partition("/")[0], reverse=True)


def _draw_markers(axes: Axes, preset_name: str, x: pd.Series, y: pd.Series) -> None:
    axes.plot(x, y, **theme.get_line_style(preset_name) | _MARKER_STYLE)


def _draw_means(axes: Axes, cells: pd.DataFrame) -> None:
    for preset_name in _list_presets(cells):
        rows = cells[cells["algorithm"] == preset_name]
        _draw_markers(axes, preset_name, rows["published"], rows["mean"])
    means = cells[["published", "mean"]].to_numpy()
    limits = (10 ** np.floor(np.log10(means.min() / 1.1)), max(1.5 * means.max(), 10 * means.min()))
    (diagonal,) = axes.plot(
        limits, limits, color=theme.MUTED_COLOR, linewidth=0.7, zorder=1, label="Equal means"
    )
    axes.set(xscale="log", yscale="log", xlim=limits, ylim=limits)
    axes.set_title("Mean stopping time, one point per cell")
    axes.set(xlabel="Published (pulls)", ylabel="Ours (pulls)")
    axes.minorticks_off()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(theme.format_short_count)
    axes.legend(handles=[diagonal], loc="upper left")


def _draw_z_scores(axes: Axes, cells: pd.DataFrame) -> None:
    preset_names, z_limit = _list_presets(cells), MAX_AGREEING_Z
    rng = np.random.default_rng(0)  # seaborn's strip plot would jitter from the global state, irreproducibly
    for row_index, preset_name in enumerate(preset_names):
        z = cells.loc[cells["algorithm"] == preset_name, "z"]
        _draw_markers(axes, preset_name, z, pd.Series(row_index + rng.uniform(-0.28, 0.28, len(z))))
    style: theme.LineStyle = {"color": theme.FOREGROUND_COLOR, "markersize": 14, "markeredgewidth": 1.8}
    mean_z = tabulate_agreement(cells).data["mean_z"].to_numpy()
    (mean_markers,) = axes.plot(mean_z, range(len(preset_names)), "|", label="Mean z", zorder=5, **style)
    band = axes.axvspan(-z_limit, z_limit, color="#EEEEEE", zorder=0, label=f"Agrees: |z| ≤ {z_limit:g}")
    axes.axvline(0, color=theme.MUTED_COLOR, linewidth=0.7)
    x_limit = 1.08 * max([z_limit + 1, *cells["z"].abs()[np.isfinite(cells["z"])]])
    axes.set_yticks(range(len(preset_names)), [format_label_with_author(name) for name in preset_names])
    axes.set(xlim=(-x_limit, x_limit), ylim=(len(preset_names) - 0.4, -0.6))
    axes.set_xlabel("z: ours minus published, in standard errors")
    axes.grid(False)
    axes.legend(handles=[mean_markers, band], loc="lower center", bbox_to_anchor=(0.5, 0.99), ncols=2)
