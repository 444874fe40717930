"""Error rates on instances that are adversarial for the stopping rules."""

import math
from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from goodarms.experiments.analysis.error_rates import INTERVAL_DESCRIPTION, compute_error_rates, format_rate
from goodarms.experiments.analysis.labels import QUESTION_LABELS, get_family_label
from goodarms.experiments.analysis.ratios import select_algorithm
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.plotting import theme
from goodarms.plotting.styles import format_label_with_stopping, list_algorithm_stopping_pairs

_COLUMN_COUNT = 4
_DELTA_COLORS = ("#332288", "#E69F00", "#009E73")


def tabulate_error_rates(cells: pd.DataFrame) -> TypesetTable:
    """Tabulate the error rates. The data has every cell, and the typeset table aggregates by algorithm."""
    data, rows = compute_error_rates(cells), []
    for question, label in QUESTION_LABELS.items():
        question_rates = data[data["question"] == question]
        for pair in list_algorithm_stopping_pairs(question_rates):
            pair_rates = select_algorithm(question_rates, *pair)
            worst = pair_rates.iloc[int((pair_rates["rate"] / pair_rates["delta"]).argmax())]
            counts = pair_rates["within_delta"].sum(), pair_rates["above_delta"].sum()
            capped_fraction = pair_rates["undecided"].sum() / pair_rates["trials"].sum()
            rate = f"{format_rate(worst)} at {worst['delta']:g}"
            labels = label, format_label_with_stopping(*pair)
            rows.append([*labels, len(pair_rates), *counts, rate, f"{capped_fraction:.0%}"])
    headings = ["Question", "Algorithm", "Cells", "Within", "Above", r"Worst rate for its $\delta$", "Capped"]
    caption = (
        rf"Wrong answers before the cap, with {INTERVAL_DESCRIPTION}. Within and Above count the cells whose whole "
        r"interval lies on that side of $\delta$."
    )
    return TypesetTable(data, (TableBlock(caption, pd.DataFrame(rows, columns=headings), "llrrrlr"),))


@theme.use_theme()
def plot_error_rates(cells: pd.DataFrame) -> Figure:
    """Plot each algorithm's error rate and δ, with one panel per instance."""
    rates = compute_error_rates(cells)
    deltas = sorted(rates["delta"].unique())
    # Each question starts a row, since its algorithms are labeled only in the first column.
    instances_by_panel: dict[int, tuple[Any, pd.DataFrame]] = {}
    for _, question_rates in rates.groupby("question"):
        start = _COLUMN_COUNT * math.ceil((max(instances_by_panel, default=-1) + 1) / _COLUMN_COUNT)
        instances_by_panel |= enumerate(question_rates.groupby(["question", "family"], sort=False), start)
    title = f"Wrong answers before the cap: {INTERVAL_DESCRIPTION} over {theme.format_range(rates['trials'])} trials"
    panel_count = max(instances_by_panel, default=-1) + 1
    figure, all_axes = theme.create_panels(
        panel_count, _COLUMN_COUNT, title, size=(2.1, 3.9), gap=(0.3, 1.1), left=2.5, top=1.3
    )
    for index, axes in enumerate(all_axes):
        if index not in instances_by_panel:
            axes.remove()
            continue
        (question, family), instance_rates = instances_by_panel[index]
        pairs = list_algorithm_stopping_pairs(rates[rates["question"] == question])
        for delta_index, (delta, color) in enumerate(zip(deltas, cycle(_DELTA_COLORS))):
            rows = instance_rates[instance_rates["delta"] == delta]
            offset = 0.7 * ((delta_index + 0.5) / len(deltas) - 0.5)
            y = [pairs.index(pair) + offset for pair in zip(rows["algorithm"], rows["stopping"], strict=True)]
            axes.hlines(y, rows["low"], rows["high"], color=color, linewidth=1.2)
            axes.plot(rows["rate"], y, "o", color=color, markersize=3)
            axes.axvline(delta, color=color, linestyle="--", linewidth=0.9)
        theme.label_rows(axes, [format_label_with_stopping(*pair) for pair in pairs])
        axes.tick_params(labelleft=index % _COLUMN_COUNT == 0)
        heading = f"{QUESTION_LABELS[str(question)]}: {get_family_label(str(family)).lower()}"
        axes.set_title(f"{heading}\ncap {theme.format_range(instance_rates['max_pulls'])} pulls")
        axes.set_xlabel("Error rate")
        axes.set_xlim(-0.02, 1.05 * max(instance_rates["high"].max(), deltas[-1]))
    styles = [
        {"color": color, "marker": "o", "label": f"δ = {delta:g} (dashed: the guarantee)"}
        for delta, color in zip(deltas, cycle(_DELTA_COLORS))
    ]
    theme.add_legend(figure, styles)
    return figure
