"""The plot of a study's table of arms."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from goodarms.plotting.theme import FOREGROUND_COLOR, MUTED_COLOR, label_rows, use_theme
from goodarms.problem import Problem
from goodarms.rewards.messages import describe_caveat

MAX_ROWS = 60
_GOOD_COLOR, _BAD_COLOR = "#0072B2", "#D55E00"


@use_theme()
def plot_arm_table(table: pd.DataFrame, problem: Problem, title: str) -> Figure:
    """Plot each arm's mean, interval, count and log e-values, for the `MAX_ROWS` arms with the largest e-values."""
    shown = table.sort_values("evidence_good", ascending=False, kind="stable").head(MAX_ROWS)
    shown = shown.sort_values("mean", ascending=problem.good == "below", kind="stable")
    if len(shown) < len(table):
        title += f" Shown: the {len(shown)} of {len(table):,} arms with the most evidence of being good."
    rows = np.arange(len(shown))
    figure = Figure(figsize=(10, 2.2 + 0.22 * len(shown)), layout="constrained")
    figure.suptitle(textwrap.fill(_sanitize_label(title), 115), fontsize=10.5)
    figure.supxlabel(textwrap.fill(_describe_guarantees(problem), 150), fontsize=8.5)
    mean_axes, count_axes, e_value_axes = figure.subplots(1, 3, sharey=True, width_ratios=[3, 1, 1.6])

    finite = np.array([x for x in (*shown["low"], *shown["high"], problem.threshold) if np.isfinite(x)])
    margin = 0.05 * (np.ptp(finite) or 1.0)
    left, right = finite.min() - margin, finite.max() + margin
    mean_axes.hlines(rows, shown["low"].clip(lower=left), shown["high"].clip(upper=right), color=MUTED_COLOR)
    mean_axes.plot(shown["mean"], rows, "o", color=FOREGROUND_COLOR, markersize=4)
    mean_axes.axvline(problem.threshold, color=_GOOD_COLOR, linestyle="--")
    mean_axes.set_xlim(left, right)
    mean_axes.set_xlabel("Mean and interval; dashed: the threshold")
    label_rows(mean_axes, [_sanitize_label(str(name), 32) for name in shown["arm"]])

    count_axes.barh(rows, shown["count"], color=MUTED_COLOR)
    count_axes.set_xlabel("Results")
    count_axes.locator_params(axis="x", nbins=3, integer=True)
    e_value_axes.barh(rows, shown["evidence_good"].clip(lower=0), color=_GOOD_COLOR)
    e_value_axes.barh(rows, -shown["evidence_bad"].clip(lower=0), color=_BAD_COLOR)
    e_value_axes.xaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
    e_value_axes.set_xlabel("Log evidence: ← not good, good →")
    return figure


def _describe_guarantees(problem: Problem) -> str:
    """State the error probabilities of the verdict and of the intervals, and the reward model's caveat."""
    verdict = f"The verdict is wrong with probability at most δ = {problem.delta:g}. {describe_caveat(problem.rewards)}"
    return (
        f"{verdict.strip()} Separately, some interval misses its mean with probability at most δ. "
        "The probability of either error is at most 2δ."
    )


def _sanitize_label(text: str, max_length: int = 600) -> str:
    """Replace unprintable characters with spaces, and truncate to `max_length`."""
    text = "".join(character if character.isprintable() else " " for character in text).strip()
    return text if len(text) <= max_length else text[: max_length - 1] + "…"
