"""The start of the report: the caveat on TaS's exploration rate, and the counts of verdicts."""

import html
import json
import re

import pandas as pd
import pytest

from goodarms.experiments.analysis.results import Results
from goodarms.experiments.report.claims import evaluate_claims
from goodarms.experiments.report.headlines import format_headlines
from goodarms.experiments.report.page import render_page
from goodarms.experiments.report.provenance import Provenance
from goodarms.experiments.suites.errata.tas_exploration import describe_tas_exploration


def create_tas_cells(published_summary, textbook_ratio, textbook_trials=40):
    """Return Figure 1 at K = 200, plus textbook TaS at `textbook_ratio` times SEE's mean (1.5 on all_worse)."""
    figure_cells = published_summary.query("experiment == 'li2025_fig1' and K == 200").assign(trials=40)
    see_cells = figure_cells.query("algorithm == 'li2025/see'")
    textbook_cells = see_cells.assign(
        experiment="field_li",
        algorithm="tas",
        stopping="glr",
        trials=textbook_trials,
        mean=see_cells["mean"] * see_cells["family"].map({"all_worse": 1.5}).fillna(textbook_ratio),
    )
    return pd.concat([figure_cells, textbook_cells], ignore_index=True)


@pytest.mark.parametrize(("textbook_ratio", "is_reversed"), [(0.5, True), (1.25, False)])
def test_caveat_reports_a_reversal_only_if_measured(
    published_summary, create_samples, textbook_ratio, is_reversed
):
    caveat = describe_tas_exploration(
        create_samples(create_tas_cells(published_summary, textbook_ratio)).results
    )
    assert ("report the reverse" in caveat) == is_reversed
    assert f"threshold, textbook TaS takes {textbook_ratio:.2f} (" in caveat
    assert "SEE stays ahead: textbook TaS takes 1.50 (" in caveat


@pytest.mark.parametrize(("trials", "capped_trials"), [(3, 0), (40, 1)])
def test_caveat_has_no_ratio_from_few_or_capped_trials(
    published_summary, create_samples, trials, capped_trials
):
    cells = create_tas_cells(published_summary, 0.5, trials)
    cells.loc[cells["experiment"] == "field_li", "undecided"] = capped_trials
    caveat = describe_tas_exploration(create_samples(cells).results)
    assert "too few trials" in caveat and "report the reverse" not in caveat and "takes" not in caveat


def test_caveat_is_empty_without_the_published_comparison(published_summary, create_samples):
    assert (
        describe_tas_exploration(create_samples(published_summary.query("K == 10").assign(trials=2)).results)
        == ""
    )


@pytest.mark.slow
def test_page_shows_the_caveat_before_the_counts(published_summary, create_samples):
    samples = create_samples(create_tas_cells(published_summary, 0.5))
    results = samples.results
    results.save_csv("claims", evaluate_claims(samples))
    results.save_csv("expected", results.read_summary().assign(match="identical"))
    provenance = Provenance(commit="", patch=None, packages={}, machine="", time="")
    page = html.unescape(render_page(results.directory, {}, {}, provenance).html)
    assert page.count('class="caveat"') == 1
    assert page.index("Li and Cheung report the reverse") < page.index("published cells agree")
    assert all(f'id="{anchor}"' in page for anchor in re.findall('href="#(.*?)"', page))


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        (["holds", "fails", "holds"], "2 of the papers' 3 claims hold, and 1 fail"),
        (
            ["holds", "illustrated", "illustrated", "inconclusive"],
            "1 of the papers' 4 claims hold, and 0 fail; 2 are only illustrated",
        ),
        (["illustrated", "inconclusive"], "This run decides no claim; 1 is only illustrated"),
    ],
)
def test_headline_counts_illustrated_claims_separately(published_summary, create_samples, verdicts, expected):
    results_directory = create_samples(published_summary[:1]).results.directory
    (results_directory / "run.json").write_text(json.dumps({"id": "run_7", "seed": 0, "reduced": False}))
    matches = pd.DataFrame({"match": ["identical"]})
    assert (
        format_headlines(Results(results_directory), pd.DataFrame({"verdict": verdicts}), matches)[1]
        == expected
    )
