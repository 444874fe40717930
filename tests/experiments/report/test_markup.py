import html
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodarms.experiments.analysis.typesetting import (
    TableBlock,
    escape_latex,
    escape_markup,
    render_latex,
    render_markdown,
)
from goodarms.experiments.planning.notebooks import find_caption_files, get_notebooks
from goodarms.experiments.report.markup import convert_to_html


def render_table(text):
    return convert_to_html(
        render_markdown(TableBlock("A caption.", pd.DataFrame({"Name": [text], "Last": ["end"]}), "ll"))
    )


@pytest.mark.parametrize(
    "text",
    ["<img src=x>", r"$\text{<img src=x>}$", "![a](x)", "[a](x)", r"$\href{x}{a}$", r"$\left<img$", "a|b"],
)
def test_convert_to_html_escapes_markup_and_preserves_columns(text):
    page = render_table(text)
    assert "<img" not in page
    assert "href=" not in page
    assert "<td>end</td>" in page


@pytest.mark.slow
@settings(derandomize=True, max_examples=300)
@given(st.text("a1_$`*<>[]()&#;~|\\{}", min_size=1, max_size=12))
def test_typeset_table_preserves_literal_name(name):
    assert f"<td>{html.escape(name)}</td>" in render_table(escape_markup(name))
    latex = render_latex(TableBlock("", pd.DataFrame({"Name": [escape_markup(name)]}), "l"), "")
    assert f"\\midrule\n{escape_latex(name)} \\\\" in latex


def test_convert_to_html_renders_formulas_as_mathml():
    assert "<msub><mi>μ</mi><mi>i</mi></msub>" in render_table(r"$\mu_i$")


def test_every_figure_and_table_has_caption():
    notebooks = get_notebooks().values()
    captions = find_caption_files(Path(__file__).parents[3] / "workflow/report").keys()
    assert {name for notebook in notebooks for name in notebook.figures + notebook.tables} <= captions
