"""Render report.html."""

from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from goodarms.experiments.analysis.checks import MIN_TRIAL_COUNT
from goodarms.experiments.analysis.results import Results, read_result_table
from goodarms.experiments.analysis.samples import LOOK_GROWTH_FACTOR
from goodarms.experiments.analysis.verdicts import LOOK_COUNT, SIGNIFICANCE_LEVEL
from goodarms.experiments.execution.reproduction import MAX_AGREEING_Z
from goodarms.experiments.report.exhibits import group_exhibits_by_section
from goodarms.experiments.report.expected.comparison import SIGNIFICANCE_LEVEL as EXPECTED_RUN_LEVEL
from goodarms.experiments.report.headlines import format_headlines
from goodarms.experiments.report.jobs import Job
from goodarms.experiments.report.provenance import Provenance
from goodarms.experiments.suite_registry import list_published_cells


class Page(NamedTuple):
    """The report's HTML, and its summary lines."""

    html: str
    headlines: list[str]


def render_page(
    results_directory: Path, jobs_by_output: dict[str, Job], captions: dict[str, str], provenance: Provenance
) -> Page:
    """Render the report as one HTML document, with its figures embedded."""
    results = Results(results_directory)
    claims, expected = (
        read_result_table(results_directory / "tables" / f"{name}.csv") for name in ("claims", "expected")
    )
    environment = Environment(
        loader=PackageLoader("goodarms.experiments.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = "{:,.0f}".format
    headlines = format_headlines(results, claims, expected)
    html = environment.get_template("page.html.jinja").render(
        headlines=headlines,
        run_label=results.stamp,
        is_reduced=results.reduced,
        provenance=provenance,
        claims=claims.to_dict("records"),
        expected=expected.to_dict("records"),
        reproduction=results.read_reproduction().to_dict("records"),
        published_count=len(list_published_cells()),
        sections=group_exhibits_by_section(
            results_directory, expected["experiment"].unique(), jobs_by_output, captions
        ),
        max_z=MAX_AGREEING_Z,
        claim_test={
            "min_trials": MIN_TRIAL_COUNT,
            "level": SIGNIFICANCE_LEVEL,
            "look_count": LOOK_COUNT,
            "growth_factor": LOOK_GROWTH_FACTOR,
        },
        significance_level=EXPECTED_RUN_LEVEL,
    )
    return Page(html, headlines)
