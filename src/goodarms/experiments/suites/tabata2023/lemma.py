"""Figure 4 of Tabata et al.: the segment R in the two cases of the proof of Lemma 4."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from goodarms.plotting import theme

_MARGIN_COLOR, _SEGMENT_COLOR, _ESTIMATE_COLOR = "#DDDDDD", "#0072B2", "#882255"


def compute_segment(mean: float, estimate: float, margin: float, pull_count: int) -> tuple[float, float]:
    """Return the sorted endpoints of R, for μ = `mean`, μ̂ = `estimate`, D_min = `margin` and N = `pull_count`."""
    direction = math.copysign(1, mean - estimate)
    if abs(estimate - mean) >= margin / 2:
        endpoints = mean, mean - direction * margin / 2
    else:
        endpoints = estimate, estimate + direction * min(margin / 2, 1 / math.sqrt(pull_count))
    return min(endpoints), max(endpoints)


@theme.use_theme()
def plot_lemma_cases() -> Figure:
    """Plot two number lines, with the empirical mean far from the true mean and near it."""
    mean, margin, pull_count, far, near = 0.6, 0.1, 2000, 0.47, 0.56
    title = "Lemma 4: the segment R lies within the margin around the true mean"
    figure, all_axes = theme.create_panels(2, 2, title, size=(4.4, 1.15), gap=(0.4, 0), left=0.25, top=0.85)
    cases = [
        (far, r"Case 1: $|\hat\mu_i(t)-\mu_i| \geq D_{\min}/2$", r"D_{\min}/2"),
        (near, r"Case 2: $|\hat\mu_i(t)-\mu_i| < D_{\min}/2$", r"\min(D_{\min}/2,\ 1/\sqrt{N_i(t)})"),
    ]
    for axes, (estimate, heading, length) in zip(all_axes, cases, strict=True):
        _draw_number_line(axes, mean, margin)
        low, high = compute_segment(mean, estimate, margin, pull_count)
        axes.fill_between([low, high], 0, 0.3, color=_SEGMENT_COLOR, linewidth=0)
        axes.text((low + high) / 2, 0.14, "R", color="white", ha="center", va="center", fontsize=11)
        axes.plot([estimate] * 2, [0, 0.5], "o-", markevery=[0], color=_ESTIMATE_COLOR, clip_on=False)
        axes.text(
            estimate, 0.55, r"$\hat\mu_i(t)$", color=_ESTIMATE_COLOR, ha="center", size=11, parse_math=True
        )
        axes.set_title(heading, fontsize=11, parse_math=True)
        axes.set_xlabel(f"R has length ${length}$", color=_SEGMENT_COLOR, parse_math=True)
    return figure


def _draw_number_line(axes: Axes, mean: float, margin: float) -> None:
    axes.fill_between([mean - margin, mean + margin], 0, 0.3, color=_MARGIN_COLOR, linewidth=0)
    labels = [r"$\mu_i-D_{\min}$", r"$\mu_i$", r"$\mu_i+D_{\min}$"]
    axes.set_xticks([mean - margin, mean, mean + margin], labels, fontsize=11, parse_math=True)
    axes.set(xlim=(mean - 1.5 * margin, mean + 1.5 * margin), ylim=(0, 0.9), yticks=[])
    axes.tick_params(bottom=True)
    axes.spines["left"].set_visible(False)
    axes.grid(False)
