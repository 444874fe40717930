"""The error rate of the stopping threshold in Tabata et al.'s experiments."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from goodarms.experiments.analysis.error_rates import INTERVAL_DESCRIPTION, compute_error_rates, format_rate
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.plotting import theme


def tabulate_threshold_errors(cells: pd.DataFrame) -> TypesetTable:
    """Tabulate the error rate by K and δ."""
    data = compute_error_rates(cells)
    texts = data.assign(text=[format_rate(row) for _, row in data.iterrows()])
    grid = texts.pivot(index="K", columns="delta", values="text").sort_index(axis="columns", ascending=False)
    grid.columns = pd.Index([rf"$\delta$ = {delta:g}" for delta in grid.columns])
    caption = (
        f"Wrong answers of P-Tracking as published, before the cap, with {INTERVAL_DESCRIPTION}. The whole interval is "
        rf"above $\delta$ in {data['above_delta'].sum()} of {len(data)} cells."
    )
    return TypesetTable(data, (TableBlock(caption, grid.reset_index(), "r" + "l" * grid.shape[1]),))


@theme.use_theme()
def plot_threshold_errors(cells: pd.DataFrame) -> Figure:
    """Plot the error rate against K with one curve per δ, and against δ with one curve per K."""
    rates = compute_error_rates(cells)
    trial_counts = theme.format_range(rates["trials"])
    title = f"Tabata's threshold: wrong answers before the cap, with {INTERVAL_DESCRIPTION} over {trial_counts} trials"
    figure, (arms_axes, delta_axes) = theme.create_panels(
        2, 2, title, size=(3.6, 3.0), gap=(1.9, 0), top=0.7, right=1.2
    )
    for axes, x, curve_column, symbol in (arms_axes, "K", "delta", "δ"), (delta_axes, "nats", "K", "K"):
        curves = list(rates.assign(nats=-np.log(rates["delta"])).sort_values(x).groupby(curve_column))
        colors = sns.color_palette("viridis" if curve_column == "delta" else "flare", len(curves))
        for (value, curve), color in zip(curves, colors, strict=True):
            x_values = curve[x].to_numpy(float)
            axes.plot(x_values, curve["rate"], "o-", color=color, markersize=4, label=f"{symbol} = {value:g}")
            axes.vlines(x_values, curve["low"], curve["high"], color=color, linewidth=0.9)
        axes.set(ylabel="Error rate", ylim=(-0.03, 1.03))
    theme.configure_log_axis(arms_axes, "x")
    arms_axes.set(xlabel="Arms, K")
    if len(rates):
        deltas = np.geomspace(rates["delta"].min(), rates["delta"].max(), 200)
        delta_axes.plot(-np.log(deltas), deltas, ":", color=theme.FOREGROUND_COLOR, label="Rate = δ")
        theme.configure_delta_axis(delta_axes, rates["delta"])
        for axes in arms_axes, delta_axes:
            axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1.5)
    return figure
