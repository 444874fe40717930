"""Tables and a figure of the time to identify each good arm, and of the stopping time."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from goodarms.experiments.analysis.labels import get_family_label, sort_families
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.experiments.execution.reproduction import MAX_AGREEING_Z, compute_z_score
from goodarms.plotting import theme
from goodarms.plotting.styles import format_label_with_stopping, list_algorithm_stopping_pairs

STOP_EVENT = "stop"
_ALGORITHM_COLUMNS = ["algorithm", "stopping"]


def summarize_event_times(trials: pd.DataFrame) -> pd.DataFrame:
    """Summarize the time of the m-th identification, for m up to M, and the stopping time.

    The column `trials` counts the trials that reached the event.
    """
    rows = []
    cells = trials.groupby(["family", *_ALGORITHM_COLUMNS], sort=False, observed=True)
    for (family, algorithm, stopping), cell in cells:
        good_count = cell["M"].iloc[0]
        arm_times = [[times[m] for times in cell["times"] if len(times) > m] for m in range(good_count)]
        for event, pulls in [*enumerate(arm_times, start=1), (STOP_EVENT, cell["pulls"])]:
            sample = pd.Series(pulls, dtype=float)
            rows.append((family, algorithm, stopping, str(event), len(sample), sample.mean(), sample.sem()))
    return pd.DataFrame(rows, columns=["family", *_ALGORITHM_COLUMNS, "event", "trials", "mean", "se"])


def tabulate_event_times(times: pd.DataFrame) -> TypesetTable:
    """Tabulate the times: a block per instance, with a row per algorithm and a column per event."""
    blocks = []
    for family in sort_families(times["family"]):
        rows = times[times["family"] == family]
        cells = rows.assign(
            Algorithm=_format_labels(rows),
            event=rows["event"].map(_format_event),
            text=[rf"{row.mean:,.0f} $\pm$ {row.se:,.0f}" for row in rows.itertuples()],
        )
        grid = cells.pivot_table("text", "Algorithm", "event", aggfunc="first", sort=False).reset_index()
        caption = f"{get_family_label(family)}: mean pulls, with one standard error."
        blocks.append(TableBlock(caption, grid, "l" + "r" * (grid.shape[1] - 1)))
    return TypesetTable(times, tuple(blocks))


def tabulate_rerun_agreement(times: pd.DataFrame) -> TypesetTable:
    """Compare the times under Kano et al.'s stopping rule with the independent rerun in `rerun.csv`."""
    rerun = pd.read_csv(Path(__file__).with_name("rerun.csv"), dtype={"event": str})
    rerun = rerun.rename(columns={"instance": "family"})
    simulated = times[times["stopping"] == "radius"]
    merged = simulated.merge(rerun, on=["family", "algorithm", "event"], suffixes=("", "_rerun"))
    sds = merged["se"] * np.sqrt(merged["trials"]), merged["se_rerun"] * np.sqrt(merged["runs"])
    z = compute_z_score(merged["mean"] - merged["mean_rerun"], sds, (merged["trials"], merged["runs"]))
    data = merged.assign(z=z, agrees=z.abs() <= MAX_AGREEING_Z)
    body = pd.DataFrame(
        {
            "Instance": data["family"].map(get_family_label),
            "Algorithm": _format_labels(data),
            "Event": data["event"].map(_format_event),
            "Ours": data["mean"].map("{:,.0f}".format),
            "Rerun": data["mean_rerun"].map("{:,.0f}".format),
            "$z$": data["z"].map("{:+.1f}".format),
        }
    )
    caption = f"{data['agrees'].sum()} of {len(data)} cells agree within {MAX_AGREEING_Z} standard errors."
    return TypesetTable(data, (TableBlock(caption, body, "lllrrr"),))


def tabulate_baseline_ratios(times: pd.DataFrame) -> TypesetTable:
    """Tabulate each baseline's times over Scout's, across all instances and events, in increasing order."""
    is_scout = times["algorithm"] == "scout"
    scout_times = times.loc[is_scout, ["family", "event", "mean"]]
    merged = times[~is_scout].merge(scout_times, on=["family", "event"], suffixes=("", "_scout"))
    merged["ratio"] = merged["mean"] / merged["mean_scout"]
    ratios = merged.groupby(_ALGORITHM_COLUMNS, observed=True)["ratio"]
    summary = ratios.agg(
        events="count", geometric_mean=lambda values: np.exp(np.log(values).mean()), least="min", most="max"
    )
    data = pd.DataFrame(summary).reset_index().sort_values("geometric_mean")
    headings = {"geometric_mean": "Geometric mean", "least": "Least", "most": "Most"}
    body = data[list(headings)].map("{:.2f}".format).rename(columns=headings)
    body.insert(0, "Baseline", _format_labels(data))
    caption = "A baseline's mean time over Scout's, over every event of every instance."
    return TypesetTable(data, (TableBlock(caption, body, "lrrr"),))


@theme.use_theme()
def plot_event_times(times: pd.DataFrame) -> Figure:
    """Plot the mean time of each event, with one panel per instance and one curve per algorithm."""
    family_names, pairs = sort_families(times["family"]), list_algorithm_stopping_pairs(times)
    title = f"Pulls until each good arm is named: mean ± {theme.STANDARD_ERROR_COUNT} standard errors"
    figure, all_axes = theme.create_panels(len(family_names), 3, title, size=(2.7, 2.8), top=1.2)
    for axes, family in zip(all_axes, family_names, strict=True):
        rows = times[times["family"] == family]
        for pair, curve in rows.groupby(_ALGORITHM_COLUMNS, sort=False, observed=True):
            style = theme.get_line_style_with_stopping(*map(str, pair))
            theme.draw_curve(axes, range(len(curve)), curve.fillna({"se": 0}), style)
        events = rows["event"].unique()
        axes.set_xticks(range(len(events)), [event.replace(STOP_EVENT, "All\nlabelled") for event in events])
        axes.set(title=get_family_label(family), xlabel="Good arms named")
        axes.set_ylabel("Pulls" if family == family_names[0] else "")
        theme.configure_log_axis(axes, "y")
    theme.add_legend(figure, [theme.get_line_style_with_stopping(*pair) for pair in pairs])
    return figure


def _format_labels(rows: pd.DataFrame) -> list[str]:
    return [format_label_with_stopping(*pair) for pair in rows[_ALGORITHM_COLUMNS].to_numpy()]


def _format_event(event: str) -> str:
    return "Stop" if event == STOP_EVENT else f"Arm {event}"
