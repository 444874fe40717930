"""Test the papers' conclusions that depend on an erratum, as published and with the erratum corrected."""

from typing import NamedTuple

import pandas as pd

from goodarms.experiments.analysis.ratios import (
    evaluate_ratio,
    pair_cells,
    select_algorithm,
    summarize_ratios,
)
from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.simulation.estimates import CONFIDENCE

type AlgorithmSelector = tuple[str, str | None]  # an algorithm and its stopping rule, or None for any


class Conclusion(NamedTuple):
    """A statement that one algorithm is faster in the cells that `query` selects. Pairs are (faster, slower)."""

    statement: str
    query: str
    published: tuple[str, str]
    corrected: tuple[AlgorithmSelector, AlgorithmSelector]


def _create_see_conclusion(label: str, query: str, algorithm: str, stopping: str) -> Conclusion:
    published = ("li2025/see", f"li2025/{algorithm}")
    corrected = (("li2025/see", None), (algorithm, stopping))
    return Conclusion(f"SEE stops before {label}", query, published, corrected)


SEE_BEFORE_TAS_ON_ALL_WORSE = _create_see_conclusion(
    "TaS when all arms are worse", "family == 'all_worse'", "tas", "glr"
)
SEE_BEFORE_TAS_AT_200_ARMS = _create_see_conclusion(
    "TaS at K = 200 when a quarter or more are above the threshold",
    "K == 200 and family in ['one_quarter', 'half_good', 'all_good']",
    "tas",
    "glr",
)
CONCLUSIONS = (
    *(
        Conclusion(
            f"P-Tracking stops before {label}",
            "question == 'at_least'",
            ("tabata2023/p_tracking", f"tabata2023/{name}"),
            (("p_tracking", "evalue"), (name, "evalue")),
        )
        for name, label in [("apt", "APT"), ("hdoc", "HDoC")]
    ),
    SEE_BEFORE_TAS_ON_ALL_WORSE,
    SEE_BEFORE_TAS_AT_200_ARMS,
    _create_see_conclusion("lil'HDoC", "question == 'find_one'", "lil_hdoc", "radius"),
)


def pair_conclusion_cells(cells: pd.DataFrame, conclusion: Conclusion) -> dict[str, pd.DataFrame]:
    """Return the slower algorithm's mean over the faster one's in each cell, "as published" and "corrected"."""
    selected = cells.query(conclusion.query, engine="python")
    cells_by_form = {
        "as published": [select_algorithm(selected, name) for name in conclusion.published],
        "corrected": [select_algorithm(selected, *selector) for selector in conclusion.corrected],
    }
    return {form: pair_cells(slower, faster) for form, (faster, slower) in cells_by_form.items()}


def tabulate_conclusions(cells: pd.DataFrame) -> TypesetTable:
    """Tabulate the verdict on each conclusion, as published and in textbook form."""
    records, rows = [], []
    for conclusion in CONCLUSIONS:
        for form, pairs in pair_conclusion_cells(cells, conclusion).items():
            ratio, faster_count = summarize_ratios(pairs), (pairs["ratio"] > 1).sum()
            verdict = evaluate_ratio(ratio, 1)
            records.append(
                {"conclusion": conclusion.statement, "form": form, **ratio._asdict()}
                | {"cells_ahead": faster_count, "verdict": verdict}
            )
            statement = conclusion.statement if form == "as published" else ""
            rows.append([statement, form, str(ratio), f"{faster_count} of {ratio.cells}", verdict])
    headings = ["Conclusion", "Algorithms", "Loser's mean / winner's", "Cells ahead", "Verdict"]
    caption = (
        f"Does the conclusion survive? The verdict is on the geometric mean, with its {CONFIDENCE:.0%} interval. "
        "A capped trial counts at the cap."
    )
    block = TableBlock(caption, pd.DataFrame(rows, columns=headings), "p{5cm}llrl")
    return TypesetTable(pd.DataFrame(records), (block,))
