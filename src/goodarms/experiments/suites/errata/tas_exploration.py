"""Describe how TaS's exploration rate affects Li and Cheung's ranking of SEE and TaS at K = 200."""

from goodarms.experiments.analysis.checks import MIN_TRIAL_COUNT
from goodarms.experiments.analysis.ratios import evaluate_ratio, summarize_ratios
from goodarms.experiments.analysis.results import Results
from goodarms.experiments.suites.errata.conclusions import (
    SEE_BEFORE_TAS_AT_200_ARMS,
    SEE_BEFORE_TAS_ON_ALL_WORSE,
    pair_conclusion_cells,
)
from goodarms.experiments.suites.scout.suite import LI_GRID_EXPERIMENTS
from goodarms.simulation.estimates import CONFIDENCE

_REVERSED_HEADING = (
    "With its textbook exploration rate, Track-and-Stop (TaS) beats SEE on the instances with K = 200 "
    "where Li and Cheung report the reverse."
)
_NEUTRAL_HEADING = "Li and Cheung compare SEE with a TaS that has twice the textbook exploration rate."
_CAUSE = (
    "The authors' TaS gives each arm a weight of at least 1/√(K² + t), twice Garivier and Kaufmann's, so it "
    "samples almost uniformly while t is far below K² (lzt68/1-identification-ICML2025-Camera-Ready on GitHub, "
    "commit 51e8423, source/agent_AdaptedTaS_new.py, line 53). The paper's theorems do not depend on this "
    "comparison."
)


def describe_tas_exploration(results: Results) -> str:
    """Return the caveat to claim L3, or "" if `results` lacks the published comparison at K = 200.

    The ratios are those of the table `errata_conclusions`, over the cells that have at least `MIN_TRIAL_COUNT` trials
    and no capped trial. The heading reports a reversal only if both confidence intervals exclude 1.
    """
    cells = results.read_paired_cells("li2025_fig1", *LI_GRID_EXPERIMENTS)
    cells = cells[cells["published"].notna() | (cells["algorithm"] == "tas")]
    if pair_conclusion_cells(cells, SEE_BEFORE_TAS_AT_200_ARMS)["as published"].empty:
        return ""
    cells = cells[(cells["trials"] >= MIN_TRIAL_COUNT) & (cells["undecided"] == 0)]
    pairs = pair_conclusion_cells(cells, SEE_BEFORE_TAS_AT_200_ARMS)
    published, textbook = summarize_ratios(pairs["as published"]), summarize_ratios(pairs["corrected"])
    if not (published.cells and textbook.cells):
        return (
            f"{_NEUTRAL_HEADING} {_CAUSE} This run has too few trials to measure the effect on their ranking; "
            "docs/results.md gives it for the full run."
        )
    is_reversed = (evaluate_ratio(published, 1), evaluate_ratio(textbook, 1)) == ("holds", "fails")
    sentences = [
        _REVERSED_HEADING if is_reversed else _NEUTRAL_HEADING,
        f"When a quarter or more of the 200 arms are above the threshold, textbook TaS takes {textbook} times SEE's "
        f"pulls over {textbook.cells} cells, and TaS as the authors ran it {published} times over "
        f"{published.cells}. These are geometric means with {CONFIDENCE:.0%} intervals.",
        _CAUSE,
    ]
    all_worse = summarize_ratios(pair_conclusion_cells(cells, SEE_BEFORE_TAS_ON_ALL_WORSE)["corrected"])
    if evaluate_ratio(all_worse, 1) == "holds":
        sentences.append(
            f"When no arm is good, SEE stays ahead: textbook TaS takes {all_worse} times its pulls."
        )
    return " ".join(sentences)
