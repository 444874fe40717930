"""Plot each preset that contains an erratum against its textbook form."""

from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from goodarms.experiments.analysis.ratios import pair_cells, select_algorithm, summarize_ratios
from goodarms.plotting import theme
from goodarms.plotting.styles import format_label_with_stopping


class Erratum(NamedTuple):
    """A preset, and the (algorithm, stopping rule) of the textbook form from which it differs."""

    title: str
    preset: str
    textbook: tuple[str, str]


ERRATA = (
    Erratum("Tabata's APT: the largest index", "tabata2023/apt", ("apt", "evalue")),
    Erratum("Tabata's HDoC: no square root", "tabata2023/hdoc", ("hdoc", "evalue")),
    Erratum("Li's TaS: twice the exploration", "li2025/tas", ("tas", "glr")),
    Erratum("Li's lil'HDoC: a larger ε", "li2025/lil_hdoc", ("lil_hdoc", "radius")),
)


@theme.use_theme()
def plot_algorithm_errata(cells: pd.DataFrame) -> Figure:
    """Plot each erratum's mean stopping times against those of the textbook form."""
    title = "Mean pulls as published and in textbook form, a mark per cell (a capped trial counts at the cap)"
    figure, all_axes = theme.create_panels(len(ERRATA), 2, title, size=(3.7, 3.0), gap=(0.9, 1.0), top=1.0)
    for axes, erratum in zip(all_axes, ERRATA, strict=True):
        published = select_algorithm(cells, erratum.preset)
        pairs = pair_cells(published, select_algorithm(cells, *erratum.textbook))
        style = theme.get_line_style(erratum.preset)
        axes.plot(pairs["mean"], pairs["mean_denominator"], linestyle="none", **style)
        means = pairs[["mean", "mean_denominator"]]
        limits = [means.min().min(), means.max().max()]
        axes.plot(limits, limits, color=theme.MUTED_COLOR, linewidth=0.8)
        if len(pairs):
            theme.configure_log_axis(axes, "x")
            theme.configure_log_axis(axes, "y")
        axes.set_title(f"{erratum.title}\npublished / textbook: {summarize_ratios(pairs)}")
        axes.set_xlabel("As published (pulls)")
        axes.set_ylabel(f"{format_label_with_stopping(*erratum.textbook)} (pulls)")
    return figure
