"""Decompose Scout's speedup into the factors due to its stopping rule and to its sampling rule."""

import pandas as pd
from matplotlib.figure import Figure

from goodarms.experiments.analysis.ratios import RatioSummary, pair_cells, select_algorithm, summarize_ratios
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.experiments.suites.scout.groups import InstanceGroup
from goodarms.plotting import theme
from goodarms.plotting.styles import format_label_with_stopping
from goodarms.simulation.estimates import CONFIDENCE

# The label, color and marker of each value of the column `gain`.
_FACTORS = {
    "stop": ("Stopping: own rule / evalue", "#0072B2", "o"),
    "sampling": ("Sampling: with evalue / Scout", "#E69F00", "s"),
    "both": ("Both: own rule / Scout", theme.FOREGROUND_COLOR, "D"),
}


def tabulate_speedups(groups: list[InstanceGroup]) -> TypesetTable:
    """Tabulate both factors and their product, for each baseline that ran with its own stopping rule and `evalue`."""
    records, rows = [], []
    for group in groups:
        scout = select_algorithm(group.cells, "scout")
        for algorithm, stopping in group.baselines:
            if stopping == "evalue" or (algorithm, "evalue") not in group.baselines:
                continue
            original = select_algorithm(group.cells, algorithm, stopping)
            with_evalue = select_algorithm(group.cells, algorithm, "evalue")
            operands = [(original, with_evalue), (with_evalue, scout), (original, scout)]
            ratios = [summarize_ratios(pair_cells(*pair), group.is_random) for pair in operands]
            labels = group.name, format_label_with_stopping(algorithm, stopping)
            rows.append([*labels, *map(str, ratios)])
            records += [(*labels, factor, *ratio) for factor, ratio in zip(_FACTORS, ratios, strict=True)]
    data = pd.DataFrame(records, columns=["instances", "peer", "gain", *RatioSummary._fields])
    caption = f"Geometric means of the ratio of mean pulls, with {CONFIDENCE:.0%} intervals."
    headings = ["Instances", "Baseline", *(label for label, _, _ in _FACTORS.values())]
    return TypesetTable(data, (TableBlock(caption, pd.DataFrame(rows, columns=headings), "lllll"),))


@theme.use_theme()
def plot_speedups(speedups: pd.DataFrame) -> Figure:
    """Plot the data of `tabulate_speedups`, with one panel per group of instances."""
    title = f"Where Scout's lead comes from: geometric means with {CONFIDENCE:.0%} intervals"
    groups = list(speedups.groupby("instances", sort=False))
    figure, all_axes = theme.create_panels(
        len(groups), 2, title, size=(3.2, 2.6), gap=(2.4, 0.85), left=2.0, top=1.1
    )
    for axes, (group_name, rows) in zip(all_axes, groups, strict=True):
        for offset, (factor, (_, color, marker)) in enumerate(_FACTORS.items(), start=-1):
            factor_rows = rows[rows["gain"] == factor]
            y = [index + 0.22 * offset for index in range(len(factor_rows))]
            axes.hlines(y, factor_rows["low"], factor_rows["high"], color=color, linewidth=1.2)
            axes.plot(factor_rows["geometric_mean"], y, marker, color=color, markersize=4)
        baselines = rows.loc[rows["gain"] == "both", "peer"]
        is_capped = rows.groupby("peer")["capped_cells"].any()
        theme.label_rows(axes, [baseline + " †" * int(is_capped[baseline]) for baseline in baselines])
        axes.axvline(1, color=theme.MUTED_COLOR, linewidth=0.8)
        theme.configure_log_axis(axes, "x")
        axes.set(title=str(group_name), xlabel="Ratio of mean pulls")
    styles = [
        {"label": label, "color": color, "marker": marker} for label, color, marker in _FACTORS.values()
    ]
    theme.add_legend(figure, [*styles, {"label": "† some trials count at the cap", "linestyle": "none"}])
    return figure
