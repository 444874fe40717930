"""Figure 2 of Tabata et al.: which arm each run pulls, over time."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from goodarms.experiments.analysis.results import Trace
from goodarms.plotting import theme
from goodarms.plotting.styles import get_plot_style, sort_for_legend

_DEFAULT_COLUMN_COUNT = 600  # just under a panel's width in pixels, so that none is lost in the PNG


def downsample_pulled_means(trace: Trace, column_count: int = _DEFAULT_COLUMN_COUNT) -> NDArray[np.float64]:
    """Return the pulled arm's mean by trial and time bin, with NaN after the trial has stopped.

    Each entry is one pull, sampled uniformly from its bin. Averaging would make a mix of good and bad arms look like
    arms near the threshold, and a fixed stride would alias with round-robin rules.
    """
    lengths = trace.lengths.astype(np.int64)[:, None]
    max_length = int(lengths.max())
    column_count = min(column_count, max_length)
    edges = np.arange(column_count + 1) * max_length // column_count
    times = np.random.default_rng(0).integers(edges[:-1], edges[1:], size=(len(lengths), column_count))
    starts = np.cumsum(lengths, axis=0) - lengths
    arms = trace.arms[starts + np.minimum(times, lengths - 1)]
    return np.where(times < lengths, trace.means[arms], np.nan)


@theme.use_theme()
def plot_heat_maps(traces: dict[str, Trace]) -> Figure:
    """Plot Figure 2: which arms each algorithm pulls, over time."""
    title = "The arm pulled at each step (white: the run has stopped; each panel has its own time axis)"
    figure, all_axes = theme.create_panels(len(traces), 2, title, size=(4.7, 1.55), gap=(0.6, 0.75), top=1.25)
    for index, (axes, algorithm) in enumerate(zip(all_axes, sort_for_legend(traces), strict=True)):
        trace = traces[algorithm]
        image = axes.imshow(
            downsample_pulled_means(trace),
            cmap="coolwarm",
            vmin=0,
            vmax=1,
            extent=(0, float(trace.lengths.max()), 0.5, len(trace.lengths) + 0.5),
            origin="lower",
            aspect="auto",
            interpolation="none",
        )
        axes.set_title(get_plot_style(algorithm).label)
        axes.set(xlabel="Time (pulls)", ylabel="" if index % 2 else "Run")
        axes.grid(False)
        axes.tick_params(bottom=True, left=True, length=2.5)
        axes.locator_params(nbins=6, integer=True, steps=[1, 2, 5, 10])
        axes.xaxis.set_major_formatter(theme.format_short_count)
    if traces:
        height = figure.get_figheight()
        colorbar_axes = figure.add_axes((0.42, 1 - 0.62 / height, 0.32, 0.13 / height))
        figure.colorbar(image, cax=colorbar_axes, orientation="horizontal")
        label = "True mean of the pulled arm"
        colorbar_axes.text(-0.03, 0.5, label, transform=colorbar_axes.transAxes, ha="right", va="center")
    return figure
