"""Figures 1 and 2 of Li and Cheung: curves of mean stopping time."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from goodarms.experiments.analysis.labels import get_family_label, sort_families
from goodarms.plotting import theme
from goodarms.plotting.styles import sort_for_legend
from goodarms.plotting.theme import STANDARD_ERROR_COUNT

_FRACTION_LABELS = {"unique": "One", "one_quarter": "A quarter", "half_good": "Half", "all_good": "All"}
_FIGURE_2_ALGORITHMS = ["li2025/see", "li2025/tas", "li2025/murphy"]
_FIGURE_2_ARM_COUNTS = [50, 100, 150]


@theme.use_theme()
def plot_by_arm_count(cells: pd.DataFrame) -> Figure:
    """Plot Figure 1, with one panel per family and δ. A family's panels share a y axis, to show the effect of δ."""
    keys = [(family, delta) for family in sort_families(cells["family"]) for delta in _list_deltas(cells)]
    figure, all_axes = theme.create_panels(len(keys), 4, _format_title(cells), size=(2.25, 2.15))
    for index, (axes, (family, delta)) in enumerate(zip(all_axes, keys, strict=True)):
        family_cells = cells[cells["family"] == family]
        panel_cells = family_cells[family_cells["delta"] == delta]
        _draw_curves(axes, panel_cells, "K", y_max=_compute_y_max(family_cells))
        axes.set(title=f"{get_family_label(family)}, δ = {delta:g}", xlabel="Arms, K")
        axes.set_ylabel("" if index % 4 else "Stopping time (pulls)")
        axes.set_xlim(left=0)
        axes.locator_params(axis="x", nbins=5, integer=True)
    theme.add_legend(figure, _list_legend_styles(cells))
    return figure


@theme.use_theme()
def plot_by_good_fraction(cells: pd.DataFrame) -> Figure:
    """Plot Figure 2: the three fastest algorithms of Figure 1, against the fraction of arms above the threshold."""
    cells = cells[cells["family"].isin(_FRACTION_LABELS) & cells["algorithm"].isin(_FIGURE_2_ALGORITHMS)]
    available = sorted(cells["K"].unique())
    # A reduced grid may contain none of the paper's values of K.
    largest = available[-len(_FIGURE_2_ARM_COUNTS) :]
    arm_counts = [K for K in available if K in _FIGURE_2_ARM_COUNTS] or largest
    cells = cells[cells["K"].isin(arm_counts)]
    cells = cells.assign(fraction_index=cells["family"].map(list(_FRACTION_LABELS).index))
    keys = [(delta, K) for delta in _list_deltas(cells) for K in arm_counts]
    figure, all_axes = theme.create_panels(len(keys), len(arm_counts), _format_title(cells), size=(2.8, 2.0))
    for axes, (delta, K) in zip(all_axes, keys, strict=True):
        same_k_cells = cells[cells["K"] == K]
        panel_cells = same_k_cells[same_k_cells["delta"] == delta]
        _draw_curves(axes, panel_cells, "fraction_index", y_max=_compute_y_max(same_k_cells))
        # Offset the published means so that they do not hide the simulated ones.
        published_x = panel_cells["fraction_index"] + 0.12
        axes.plot(published_x, panel_cells["published"], **theme.PUBLISHED_MARKER_STYLE)
        axes.set_xticks(range(len(_FRACTION_LABELS)), list(_FRACTION_LABELS.values()))
        axes.set_xlim(-0.3, len(_FRACTION_LABELS) - 0.7)
        axes.set(title=f"K = {K}, δ = {delta:g}", xlabel="Arms above the threshold")
        axes.set_ylabel("Stopping time (pulls)" if arm_counts[0] == K else "")
    published = [theme.PUBLISHED_MARKER_STYLE] if cells["published"].notna().any() else []
    theme.add_legend(figure, _list_legend_styles(cells) + published)
    return figure


def _draw_curves(axes: Axes, cells: pd.DataFrame, x: str, y_max: float) -> None:
    for algorithm in sort_for_legend(cells["algorithm"]):
        curve = cells[cells["algorithm"] == algorithm].sort_values(x)
        theme.draw_curve(axes, curve[x], curve, theme.get_line_style(algorithm))
    axes.set_ylim(top=y_max)
    theme.configure_count_axis(axes)


def _compute_y_max(cells: pd.DataFrame) -> float:
    upper_limits = cells["mean"] + STANDARD_ERROR_COUNT * cells["se"].fillna(0)
    return 1.05 * float(pd.concat([upper_limits, cells["published"]]).max())


def _list_deltas(cells: pd.DataFrame) -> list[float]:
    return sorted(cells["delta"].unique(), reverse=True)


def _list_legend_styles(cells: pd.DataFrame) -> list[theme.LineStyle]:
    return [theme.get_line_style(name) for name in sort_for_legend(cells["algorithm"])]


def _format_title(cells: pd.DataFrame) -> str:
    trial_counts = theme.format_range(cells["trials"])
    return f"Pulls until stopping: mean ± {STANDARD_ERROR_COUNT} standard errors over {trial_counts} trials"
