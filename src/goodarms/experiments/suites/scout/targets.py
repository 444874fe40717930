"""Compare Scout with the baselines, the strongest first, and evaluate its performance targets."""

from typing import Any

import pandas as pd

from goodarms.experiments.analysis.labels import format_instance_label
from goodarms.experiments.analysis.ratios import (
    evaluate_ratio,
    list_log_ratios,
    pair_cells,
    select_algorithm,
    summarize_ratios,
)
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.experiments.suites.scout.baselines import (
    pair_strongest_held_out,
    pair_with_scout,
    select_fastest,
    select_published,
    select_strongest,
)
from goodarms.experiments.suites.scout.groups import InstanceGroup
from goodarms.plotting.styles import format_label_with_stopping
from goodarms.simulation.estimates import CONFIDENCE

MIN_LI_RATIO, MIN_LI_CELL_RATIO = 3.5, 1.35  # Li and Cheung's best published mean / Scout
MIN_PROVEN_P_TRACKING_RATIO = 6.0  # P-Tracking with `kaufmann_koolen` / Scout
MAX_PUBLISHED_P_TRACKING_RATIO = 1.6  # Scout / published P-Tracking, which has no guarantee


def tabulate_targets(groups: list[InstanceGroup]) -> TypesetTable:
    """Tabulate Scout against the strongest baselines, the published means, and each baseline on random instances.

    `groups` is the result of `create_groups` on paired cells.
    """
    li, tabata, *random_groups = groups
    rows = [
        *(row for group in groups for row in _create_strongest_rows(group, exclude_evalue=False)),
        *(row for group in groups for row in _create_strongest_rows(group, exclude_evalue=True)),
        _create_baseline_row(tabata, ("p_tracking", "kaufmann_koolen"), MIN_PROVEN_P_TRACKING_RATIO),
        _create_published_li_row(li),
        _create_published_tabata_row(tabata),
    ]
    for group in random_groups:
        rows += [_create_baseline_row(group, baseline, 1.0) for baseline in group.baselines]
    data = pd.DataFrame([row for row in rows if row["cells"]])
    body = pd.DataFrame(
        {
            "Instances": data["instances"],
            "Ratio of mean pulls": data["comparison"],
            "Geometric mean": data["text"],
            "Target": data["target"].str.replace(">=", r"$\ge$").str.replace("<=", r"$\le$"),
            "Verdict": data["verdict"],
            "Worst cell": [
                f"{row.worst:.2f} ({row.worst_low:.2f} to {row.worst_high:.2f})" if row.worst_cell else "–"
                for row in data.itertuples()
            ],
            "Where": data["worst_cell"],
            "Capped": [f"{row.capped_cells} of {row.cells}" for row in data.itertuples()],
        }
    )
    caption = (
        f"Scout against the baselines on paired trials, with {CONFIDENCE:.0%} intervals. The worst cell is the one "
        "whose whole interval is least in Scout's favour. A capped trial counts at the cap. Where a baseline was "
        "capped, its true ratio is larger than shown, so that cell is not a candidate for the worst. The strongest "
        "baseline has the smallest mean in its cell, so its ratio is biased downwards. Held out, it is chosen on half "
        "of the trials and measured on the others, which errs the other way."
    )
    data = data.assign(worst_cell=data["worst_cell"].str.replace(r"$\delta$", "δ")).drop(columns="text")
    return TypesetTable(data, (TableBlock(caption, body, "lp{3cm}llllp{3cm}r"),))


def _create_strongest_rows(group: InstanceGroup, exclude_evalue: bool) -> list[dict[str, Any]]:
    """Compare Scout with each cell's best baseline, in sample and held out, and with the best overall."""
    scout = select_algorithm(group.cells, "scout")
    scope = "own stopping rule" if exclude_evalue else "any stopping rule"
    baselines = [baseline for baseline in group.baselines if not (exclude_evalue and baseline[1] == "evalue")]
    pairs_by_label = {
        f"strongest in each cell, {scope}": pair_cells(select_strongest(group.cells, exclude_evalue), scout),
        f"strongest in each cell, {scope}, held out": pair_strongest_held_out(group.cells, exclude_evalue),
    }
    if baselines:
        label = f"closest baseline, {scope}: {format_label_with_stopping(*baselines[0])}"
        pairs_by_label[label] = pair_with_scout(group.cells, baselines[0])
    return [_create_row(group, f"{label} / Scout", pairs, None) for label, pairs in pairs_by_label.items()]


def _create_baseline_row(group: InstanceGroup, baseline: tuple[str, str], target: float) -> dict[str, Any]:
    comparison = f"{format_label_with_stopping(*baseline)} / Scout"
    return _create_row(group, comparison, pair_with_scout(group.cells, baseline), target)


def _create_published_li_row(group: InstanceGroup) -> dict[str, Any]:
    pairs = pair_cells(select_fastest(select_published(group.cells)), select_algorithm(group.cells, "scout"))
    row = _create_row(group, "best published / Scout", pairs, MIN_LI_RATIO)
    row["target"] += f", no cell under {MIN_LI_CELL_RATIO:g}"
    cell_verdicts = [
        evaluate_ratio(summarize_ratios(cell), MIN_LI_CELL_RATIO) for _, cell in pairs.groupby(level=0)
    ]
    row["verdict"] = min([row["verdict"], *cell_verdicts], key=["fails", "inconclusive", "holds"].index)
    return row


def _create_published_tabata_row(group: InstanceGroup) -> dict[str, Any]:
    published = select_algorithm(select_published(group.cells), "tabata2023/p_tracking")
    pairs = pair_cells(select_algorithm(group.cells, "scout"), published)
    return _create_row(
        group, "Scout / published P-Tracking", pairs, MAX_PUBLISHED_P_TRACKING_RATIO, at_least=False
    )


def _create_row(
    group: InstanceGroup, comparison: str, pairs: pd.DataFrame, target: float | None, at_least: bool = True
) -> dict[str, Any]:
    ratio = summarize_ratios(pairs, group.is_random)
    limits = [log_ratio.interval for log_ratio in list_log_ratios(pairs)]
    intervals = pd.DataFrame(limits, pairs.index, ["ratio", "low", "high"])
    # Rank by the confidence limit that favors Scout, so that a cell is not the worst merely because it is noisy.
    optimistic_limits = intervals["high"] if at_least else -intervals["low"]
    candidates = optimistic_limits[~pairs["numerator_capped" if at_least else "denominator_capped"]].dropna()
    worst_index = candidates.sort_values(kind="stable").index[:1]
    worst = intervals.loc[worst_index].max()  # NaN if there is no candidate
    return {
        "instances": group.name,
        "comparison": comparison,
        **ratio._asdict(),
        "text": str(ratio),
        "target": "" if target is None else f"{'>=' if at_least else '<='} {target:g}",
        "verdict": "" if target is None else evaluate_ratio(ratio, target, at_least),
        "worst": worst["ratio"],
        "worst_cell": format_instance_label(pairs.loc[worst_index].iloc[0]) if len(candidates) else "",
        "worst_low": worst["low"],
        "worst_high": worst["high"],
    }
