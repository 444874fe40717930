"""Plot Scout, the baselines and the lower bound, on both papers' grids and on random instances."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from goodarms.experiments.analysis.labels import get_family_label, sort_families
from goodarms.experiments.analysis.ratios import select_algorithm, summarize_ratios
from goodarms.experiments.suites.scout.baselines import (
    pair_with_scout,
    select_fastest,
    select_published,
    select_strongest,
)
from goodarms.experiments.suites.scout.groups import InstanceGroup, group_random_instances
from goodarms.plotting import theme
from goodarms.plotting.styles import format_label_with_stopping, list_algorithm_stopping_pairs
from goodarms.plotting.theme import STANDARD_ERROR_COUNT, LineStyle
from goodarms.simulation.estimates import CONFIDENCE

type Curves = list[tuple[pd.DataFrame, LineStyle]]

_SUBTITLE = f"mean ± {STANDARD_ERROR_COUNT} standard errors (a capped trial counts at the cap)"
_PUBLISHED_LINE = {"linestyle": "-", "linewidth": 0.8, "color": theme.FOREGROUND_COLOR}
_PUBLISHED_STYLE = theme.PUBLISHED_MARKER_STYLE | _PUBLISHED_LINE
# The strongest baseline differs between cells, so it uses no algorithm's color.
_STRONGEST_STYLE: LineStyle = {"color": "#004488", "marker": "o", "markersize": 3.5, "linewidth": 1.2}
_OWN_RULE_STYLE = _STRONGEST_STYLE | {"color": "#DDAA33", "marker": "s", "linestyle": "--"}
_OWN_RULE_STYLE["label"] = "Strongest, own stopping rule"
_BASELINE_MARKER: LineStyle = {
    "label": "Strongest baseline",
    "color": theme.MUTED_COLOR,
    "marker": "o",
    "ls": "",
    "ms": 4,
}
_CAPPED_MARKER = _BASELINE_MARKER | {"label": "Baseline capped", "marker": "4", "ms": 6, "mew": 0.7}


@theme.use_theme()
def plot_li_grid(cells: pd.DataFrame) -> Figure:
    """Plot Scout and the strongest baselines against K, with one panel per family and δ."""
    curves = _list_curves(cells, select_fastest(select_published(cells)), "Best published")
    deltas = sorted(cells["delta"].unique(), reverse=True)
    keys = [(family, delta) for family in sort_families(cells["family"]) for delta in deltas]
    title = f"Scout on Li and Cheung's grid: {_SUBTITLE}"
    figure, all_axes = theme.create_panels(len(keys), 4, title, size=(2.25, 2.15))
    for index, (axes, (family, delta)) in enumerate(zip(all_axes, keys, strict=True)):
        _draw_panel(axes, cells, curves, "K", {"family": family, "delta": delta})
        axes.set(title=f"{get_family_label(family)}, δ = {delta:g}", xlabel="Arms, K", xlim=(0, None))
        axes.set_ylabel("" if index % 4 else "Stopping time (pulls)")
    theme.add_legend(figure, [*(style for _, style in curves), theme.LOWER_BOUND_STYLE])
    return figure


@theme.use_theme()
def plot_tabata_grid(cells: pd.DataFrame) -> Figure:
    """Plot Scout and the strongest baselines against L, with one panel per instance."""
    published = select_algorithm(select_published(cells), "tabata2023/p_tracking")
    curves = _list_curves(cells, published, "Published P-Tracking (no guarantee)")
    keys = cells[["family", "K", "M"]].drop_duplicates().to_numpy()
    title = f"Scout on Tabata's grids: {_SUBTITLE}"
    figure, all_axes = theme.create_panels(len(keys), 3, title, size=(3.1, 2.0))
    for index, (axes, (family, K, M)) in enumerate(zip(all_axes, keys, strict=True)):
        _draw_panel(axes, cells, curves, "L", {"family": family, "K": K, "M": M})
        axes.set(title=f"{get_family_label(family)}, K = {K}, M = {M}", xlabel="Good arms asked for, L")
        axes.set_xticks(cells.loc[cells["K"] == K, "L"].unique().astype(int))
        axes.set_ylabel("" if index % 3 else "Stopping time (pulls)")
    theme.add_legend(figure, [*(style for _, style in curves), theme.LOWER_BOUND_STYLE])
    return figure


@theme.use_theme()
def plot_random_instances(cells: pd.DataFrame) -> Figure:
    """Plot one row per group of instances: means against the lower bound, and each baseline's ratio to Scout."""
    groups = group_random_instances(cells)
    title = "Scout on random instances (a capped trial counts at the cap)"
    height = min(3.7, 1.2 + 0.2 * len(list_algorithm_stopping_pairs(cells)))
    figure, all_axes = theme.create_panels(
        2 * len(groups), 2, title, size=(3.9, height), gap=(2.4, 0.85), top=1.1
    )
    scout_marker = theme.get_line_style("scout") | {"linestyle": "none"}
    for group, left_axes, right_axes in zip(groups, all_axes[::2], all_axes[1::2], strict=True):
        _draw_against_bound(left_axes, group.cells, scout_marker)
        _draw_ratios(right_axes, group)
        left_axes.set_title(f"{group.name}: {group.cells['family'].nunique()} instances")
    mean_label = f"Geometric mean, {CONFIDENCE:.0%} interval"
    mean_marker = {"color": theme.FOREGROUND_COLOR, "marker": "|", "label": mean_label}
    styles = [scout_marker, _BASELINE_MARKER, theme.LOWER_BOUND_STYLE, mean_marker, _CAPPED_MARKER]
    theme.add_legend(figure, styles)
    return figure


def _draw_against_bound(axes: Axes, cells: pd.DataFrame, scout_marker: LineStyle) -> None:
    strongest, scout = select_strongest(cells), select_algorithm(cells, "scout")
    for rows, style in (strongest, _BASELINE_MARKER), (scout, scout_marker):
        axes.plot(rows["lower_bound"], rows["mean"], **style)
    limits = [cells["lower_bound"].min(), cells["lower_bound"].max()]
    axes.plot(limits, limits, **theme.LOWER_BOUND_STYLE)
    theme.configure_log_axis(axes, "x")
    theme.configure_log_axis(axes, "y")
    axes.set(xlabel="Lower bound (pulls)", ylabel="Mean stopping time (pulls)")


def _draw_ratios(axes: Axes, group: InstanceGroup) -> None:
    for index, baseline in enumerate(group.baselines):
        pairs = pair_with_scout(group.cells, baseline)
        color, ratio = theme.get_line_style(baseline[0])["color"], summarize_ratios(pairs, group.is_random)
        for is_capped, style in (False, _BASELINE_MARKER | {"ms": 3, "mew": 0}), (True, _CAPPED_MARKER):
            values = pairs.loc[pairs["numerator_capped"] == is_capped, "ratio"]
            axes.plot(values, np.full(len(values), index - 0.15), **style | {"color": color})
        axes.hlines(index + 0.2, ratio.low, ratio.high, color=theme.FOREGROUND_COLOR, linewidth=1.2)
        axes.plot(ratio.geometric_mean, index + 0.2, "|", color=theme.FOREGROUND_COLOR, markeredgewidth=1.5)
    theme.label_rows(axes, [format_label_with_stopping(*baseline) for baseline in group.baselines])
    axes.axvline(1, color=theme.get_line_style("scout")["color"], linewidth=1)
    theme.configure_log_axis(axes, "x")
    axes.set(title="A mark per instance, closest baseline first", xlabel="Baseline's mean / Scout's mean")


def _list_curves(cells: pd.DataFrame, published: pd.DataFrame, published_label: str) -> Curves:
    """Return the curves of Scout, the strongest baseline, the strongest with its own stopping rule, and `published`."""
    return [
        (select_algorithm(cells, "scout"), theme.get_line_style_with_stopping("scout", "evalue")),
        (select_strongest(cells), _STRONGEST_STYLE | {"label": "Strongest baseline"}),
        (select_strongest(cells, exclude_evalue=True), _OWN_RULE_STYLE),
        (published, _PUBLISHED_STYLE | {"label": published_label}),
    ]


def _draw_panel(axes: Axes, cells: pd.DataFrame, curves: Curves, x: str, panel_key: dict[str, Any]) -> None:
    def select_panel_rows(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[(rows[list(panel_key)] == pd.Series(panel_key)).all(axis="columns")].sort_values(x)

    for rows, style in curves:
        curve = select_panel_rows(rows)
        theme.draw_curve(axes, curve[x], curve, style)
    bounds = select_panel_rows(cells).drop_duplicates(x)
    axes.plot(bounds[x].to_numpy(float), bounds["lower_bound"], **theme.LOWER_BOUND_STYLE)
    theme.configure_log_axis(axes, "y")
    # With few trials an error bar can extend below zero, which a log axis cannot show.
    axes.set_ylim(bottom=0.7 * bounds["lower_bound"].min())
