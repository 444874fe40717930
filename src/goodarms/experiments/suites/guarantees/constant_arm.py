"""Appendix A.3 of Li and Cheung: one good arm, and one whose reward always equals the threshold."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from goodarms.experiments.analysis.error_rates import add_rate_columns
from goodarms.experiments.analysis.ratios import select_algorithm
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.plotting import theme
from goodarms.plotting.styles import format_label_with_stopping, list_algorithm_stopping_pairs
from goodarms.simulation.estimates import CONFIDENCE


def tabulate_capped_trials(cells: pd.DataFrame) -> TypesetTable:
    """Tabulate how often each algorithm reaches the cap."""
    columns = ["algorithm", "stopping", "delta", "trials", "median", "max_pulls", "wrong", "undecided"]
    data = add_rate_columns(cells[columns], "undecided")
    rows = [
        [
            format_label_with_stopping(cell["algorithm"], cell["stopping"]),
            f"{cell['delta']:g}",
            f"{cell['median']:,.0f}",
            cell["wrong"],
            f"{cell['undecided']:,} of {cell['trials']:,}",
            f"{cell['low']:.2%} to {cell['high']:.2%}",
        ]
        for _, cell in data.iterrows()
    ]
    headings = ["Algorithm", r"$\delta$", "Median pulls", "Wrong", "Still running", "Chance of that"]
    caption = (
        f"Trials still running after {theme.format_range(data['max_pulls'])} pulls, "
        f"with exact {CONFIDENCE:.0%} intervals."
    )
    return TypesetTable(data, (TableBlock(caption, pd.DataFrame(rows, columns=headings), "lrrrrr"),))


@theme.use_theme()
def plot_survival_curves(trials: pd.DataFrame) -> Figure:
    """Plot the fraction of trials still running. A plateau indicates nontermination."""
    deltas = sorted(trials["delta"].unique(), reverse=True)
    title = "A good arm beside a constant arm on the threshold: trials still running after so many pulls"
    figure, all_axes = theme.create_panels(len(deltas), 2, title, size=(4.2, 2.9), gap=(0.95, 0.8))
    styles: dict[tuple[str, str], theme.LineStyle] = {
        pair: theme.get_line_style_with_stopping(*pair) | {"marker": "", "linestyle": "-"}
        for pair in list_algorithm_stopping_pairs(trials)
    }
    for axes, delta in zip(all_axes, deltas, strict=True):
        delta_trials = trials[trials["delta"] == delta]
        for pair, style in styles.items():
            rows = select_algorithm(delta_trials, *pair)
            stopping_times = np.sort(rows.loc[rows["answer"] != "undecided", "pulls"])
            times = np.unique([1, *stopping_times, rows["pulls"].max()])
            running_fractions = 1 - np.searchsorted(stopping_times, times, side="right") / len(rows)
            axes.step(times, running_fractions, where="post", **style)
        theme.configure_log_axis(axes, "x")
        axes.set(title=f"δ = {delta:g}", xlabel="Pulls", ylabel="Share of trials", yscale="log")
        axes.set_ylim(0.5 / delta_trials.groupby("algorithm").size().max(), 1.3)
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("")
    theme.add_legend(figure, styles.values())
    return figure
