"""Stopping time over log(1/δ) as δ → 0, against Q*, the lower bound on its limit for δ-correct algorithms."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from goodarms.experiments.analysis.labels import QUESTION_LABELS
from goodarms.experiments.analysis.ratios import select_algorithm
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.plotting import theme
from goodarms.plotting.styles import format_label_with_stopping, list_algorithm_stopping_pairs
from goodarms.plotting.theme import STANDARD_ERROR_COUNT

_KEY_COLUMNS = ["question", "family", "algorithm", "stopping"]


def compute_pulls_per_nat(cells: pd.DataFrame) -> pd.DataFrame:
    """Add `per_nat`, the mean over log(1/δ), and `complexity`, which is Q* as recovered from the lower bound."""
    cells = cells[cells["delta"] < 0.5]  # the lower bound is 0 for δ ≥ 0.5
    delta, nats = cells["delta"], -np.log(cells["delta"])
    return cells[[*_KEY_COLUMNS, "delta", "trials", "mean", "se", "wrong", "undecided"]].assign(
        per_nat=cells["mean"] / nats,
        per_nat_se=cells["se"] / nats,
        complexity=cells["lower_bound"] / ((1 - 2 * delta) * np.log((1 - delta) / delta)),
    )


def tabulate_small_delta(cells: pd.DataFrame) -> TypesetTable:
    """Tabulate each algorithm's mean and slope relative to Q* at the smallest δ."""
    data, rows = compute_pulls_per_nat(cells), []
    for (question, family, *pair), curve in data.sort_values("delta").groupby(_KEY_COLUMNS):
        if len(curve) < 2:
            continue
        last, previous = curve.iloc[0], curve.iloc[1]
        optimal_growth = np.log(previous["delta"] / last["delta"]) * last["complexity"]
        level = _format_estimate(last["per_nat"], last["per_nat_se"], last["complexity"])
        growth_se = np.hypot(last["se"], previous["se"])
        slope = _format_estimate(last["mean"] - previous["mean"], growth_se, optimal_growth)
        labels = QUESTION_LABELS[str(question)], family, format_label_with_stopping(*map(str, pair))
        rows.append([*labels, f"{last['delta']:g}", level, slope, curve["wrong"].sum()])
    headings = ["Question", "Instance", "Algorithm", r"$\delta$", "Level", "Slope", "Wrong"]
    caption = (
        r"Level: the mean stopping time over $Q^* \log(1/\delta)$ at the smallest $\delta$. Slope: its growth "
        rf"between the two smallest, over that of $Q^* \log(1/\delta)$. Both $\pm$ {STANDARD_ERROR_COUNT} standard "
        r"errors; 1 is optimal. Wrong counts the wrong answers at every $\delta$."
    )
    return TypesetTable(data, (TableBlock(caption, pd.DataFrame(rows, columns=headings), "lllrrrr"),))


@theme.use_theme()
def plot_small_delta(cells: pd.DataFrame) -> Figure:
    """Plot the mean stopping time over log(1/δ) against δ."""
    instances = list(compute_pulls_per_nat(cells).groupby(["question", "family"], sort=False))
    title = f"Stopping time over log(1/δ): mean ± {STANDARD_ERROR_COUNT} standard errors"
    figure, all_axes = theme.create_panels(len(instances), 2, title, size=(3.7, 2.7), top=0.8, right=2.8)
    for index, ((question, family), instance_rows) in enumerate(instances):
        axes, pairs = all_axes[index], list_algorithm_stopping_pairs(instance_rows)
        styles = [theme.get_line_style_with_stopping(*pair) for pair in pairs]
        for pair, style in zip(pairs, styles, strict=True):
            curve = select_algorithm(instance_rows, *pair).sort_values("delta")
            errors = STANDARD_ERROR_COUNT * curve["per_nat_se"].to_numpy()
            axes.errorbar(-np.log(curve["delta"]).to_numpy(), curve["per_nat"].to_numpy(), errors, **style)
        limit_style: theme.LineStyle = theme.LOWER_BOUND_STYLE | {"label": "Q*"}
        axes.axhline(instance_rows["complexity"].iloc[0], **limit_style)
        theme.configure_log_axis(axes, "y")
        theme.configure_delta_axis(axes, instance_rows["delta"])
        axes.set_title(f"{QUESTION_LABELS[str(question)]}: {family}")
        if index % 2 == 0:
            axes.set_ylabel("Pulls / log(1/δ)")
        if index % 2 or index == len(instances) - 1:
            handles = [Line2D([], [], **style) for style in [*styles, limit_style]]
            axes.legend(handles=handles, loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def _format_estimate(value: float, se: float, scale: float) -> str:
    return rf"{value / scale:.2f}$\pm${STANDARD_ERROR_COUNT * se / scale:.2f}"
