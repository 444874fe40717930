"""Scout's additional pulls when the reward model estimates a variance that could have been specified."""

import pandas as pd

from goodarms.experiments.analysis.ratios import (
    evaluate_ratio,
    pair_cells,
    select_algorithm,
    summarize_ratios,
)
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.simulation.estimates import CONFIDENCE

# By unknown-variance model: the known-variance model, the row's label, and the target for the ratio.
_MODEL_COMPARISONS = {
    "normal": ("gaussian", "`Gaussian()` / `Gaussian(1)`, on Li's grid", 1.12),
    "bounded": ("bernoulli", "`Bounded(0, 1)` / `Bernoulli()`, on Bernoulli arms", 1.15),
}


def tabulate_variance_overhead(cells: pd.DataFrame) -> TypesetTable:
    """Compare Scout's means under each pair of reward models, on the instances that ran under both."""
    scout, records, rows = select_algorithm(cells, "scout"), [], []
    for model, (reference_model, label, target) in _MODEL_COMPARISONS.items():
        numerators = scout[scout["rewards"] == model].assign(rewards=reference_model)
        pairs = pair_cells(numerators, scout[scout["rewards"] == reference_model])
        ratio, max_ratio = summarize_ratios(pairs), pairs["ratio"].max()
        verdict = evaluate_ratio(ratio, target, at_least=False)
        records.append(
            {"rewards": model, **ratio._asdict(), "worst": max_ratio, "target": target, "verdict": verdict}
        )
        rows.append([label, ratio.cells, str(ratio), f"{max_ratio:.2f}", rf"$\le$ {target:g}", verdict])
    headings = ["Scout's mean pulls", "Cells", "Geometric mean", "Worst cell", "Target", "Verdict"]
    caption = f"The overhead of estimating the variance, with {CONFIDENCE:.0%} intervals."
    block = TableBlock(caption, pd.DataFrame(rows, columns=headings), "lrlrll")
    return TypesetTable(pd.DataFrame(records), (block,))
