"""The plot of `goodarms simulate`: the percentage of trials that are decided within each budget of pulls."""

import math

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from goodarms.plotting import theme


@theme.use_theme()
def plot_decisions_by_budget(trials: pd.DataFrame, lower_bound: float) -> Figure:
    """Plot one curve per algorithm in `trials`, the result of `simulate`."""
    figure, (axes,) = theme.create_panels(1, 1, "Studies decided within a budget", size=(7.9, 3.6))
    for name, group in trials.groupby("algorithm", sort=False):
        pulls = np.sort(group["pulls"][group["answer"] != "undecided"])
        budgets = np.concatenate([[group["pulls"].min()], pulls, [trials["pulls"].max()]])
        percentages = 100 * np.minimum(np.arange(len(budgets)), len(pulls)) / len(group)
        # The style's own label would not distinguish a preset from its base algorithm.
        style: theme.LineStyle = theme.get_line_style(str(name)) | {"label": name}
        axes.step(budgets, percentages, where="post", markevery=0.1, **style)
    if 0 < lower_bound < math.inf:
        axes.axvline(lower_bound, **theme.LOWER_BOUND_STYLE).set_label("Lower bound on the mean")
    axes.set(xlabel="Measurements", ylabel="Studies decided (%)", ylim=(-2, 102))
    theme.configure_log_axis(axes, "x")
    theme.add_legend(figure, axes.get_lines())
    return figure
