"""The errata whose effects can be computed without additional simulation."""

import math

import pandas as pd

from goodarms.experiments.analysis.ratios import select_algorithm
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.experiments.suite_registry import compute_family_means, list_published_cells
from goodarms.methods.stopping.glr import compute_glr_threshold

_TABLE_3_TRIAL_COUNT = next(
    cell.runs for cell in list_published_cells() if cell.experiment == "li2025_tables"
)


def tabulate_computed_errata(cells: pd.DataFrame) -> TypesetTable:
    """Tabulate the range of each affected quantity over the papers' cells."""
    spaced = select_algorithm(cells[cells["family"] == "spaced"], "tabata2023/p_tracking")
    bad_counts = (spaced["K"] - spaced["M"]).astype(float)
    simulated_means = [
        compute_family_means("spaced", K, M)[K - M - 1] for K, M in zip(spaced["K"], spaced["M"], strict=True)
    ]
    apgai = select_algorithm(cells[cells["family"] == "all_worse"], "li2025/apgai")
    printed_means = 0.45 * bad_counts / (bad_counts - 1)
    spread_ratios = apgai["published_se"] / apgai["sd"]
    quantities = [
        ("Tabata's means", "The highest bad arm, by the printed formula", printed_means),
        ("Tabata's means", "The highest bad arm, in the runs", simulated_means),
        (
            "Li's GLR critical value",
            "Proven squared critical value / the one used, at TaS's mean stopping time",
            _compute_critical_value_ratios(select_algorithm(cells, "li2025/tas")),
        ),
        ("Li's Table 3", "Published spread / our 3 standard deviations", spread_ratios),
        (
            "Li's Table 3",
            "Published spread / our 3 standard errors, at the paper's number of trials",
            spread_ratios * math.sqrt(_TABLE_3_TRIAL_COUNT),
        ),
    ]
    rows = [(*labels, *pd.Series(values, dtype=float).agg(["min", "max"])) for *labels, values in quantities]
    data = pd.DataFrame(rows, columns=["slip", "quantity", "least", "greatest"])
    body = data.round(4).set_axis(["Erratum", "Quantity", "Least", "Greatest"], axis="columns")
    caption = "Errata that can be computed, over the papers' cells."
    return TypesetTable(data, (TableBlock(caption, body, "lp{8cm}rr"),))


def _compute_critical_value_ratios(cells: pd.DataFrame) -> list[float]:
    return [
        compute_glr_threshold(int(K), delta, int(mean), True)
        / compute_glr_threshold(int(K), delta, int(mean), False)
        for K, delta, mean in zip(cells["K"], cells["delta"], cells["mean"], strict=True)
    ]
