import time

import matplotlib
import pandas as pd
import pytest

from goodarms.experiments.analysis.typesetting import TableBlock, TypesetTable
from goodarms.plotting import theme


@theme.use_theme()
def create_figure(title="A title"):
    return theme.create_panels(1, 1, title, size=(1, 0.3))[0]


def create_table():
    cells = pd.DataFrame({"Share %": ["a_b & $x_1$"], "Code": ["`f_g`"]})
    return TypesetTable(pd.DataFrame({"x": [1]}), (TableBlock("Caption", cells, "ll"),))


def test_read_cells_joins_published_means(results):
    cells = results.read_cells("li2025_fig1")
    assert len(cells) == 24
    assert (cells["published"] == cells["mean"] + 50).all()


def test_read_cells_keeps_unpublished_cells(results_factory):
    cells = results_factory(published=False).read_cells("tabata2023_fig1")
    assert len(cells) == 12
    assert cells["published"].isna().all()


@pytest.mark.parametrize("reduced", [False, True])
def test_saved_files_contain_run_id_and_reduced_flag(results_factory, reduced):
    results = results_factory(reduced=reduced)
    results.save_figure("f", create_figure())
    results.save_table("t", create_table())
    for name in ["figures/f.pdf", "figures/f.png", "tables/t.csv", "tables/t.tex"]:
        content = (results.directory / name).read_bytes().replace(rb"\_", b"_")
        assert b"run_42" in content, name
        assert (b"reduced" in content.lower()) == reduced, name


@pytest.mark.slow
def test_save_figure_renders_reduced_warning(results_factory):
    full, reduced = (
        matplotlib.image.imread(results_factory(reduced=flag).save_figure("f", create_figure()).png)
        for flag in (False, True)
    )
    assert (full[..., 0] - full[..., 1]).max() < 0.01
    assert (reduced[..., 0] - reduced[..., 1]).max() > 0.5  # red pixels


def test_save_figure_output_is_independent_of_time(results):
    def save_and_read_bytes():
        png = results.save_figure("f", create_figure()).png
        return png.read_bytes(), png.with_suffix(".pdf").read_bytes()

    first = save_and_read_bytes()
    time.sleep(1)
    assert save_and_read_bytes() == first


def test_save_figure_disables_mathtext_and_restores_rc_params(results):
    assert results.save_figure("f", create_figure(r"$\no_such_command$")).png.exists()
    assert matplotlib.rcParams["text.parse_math"]


def test_save_table_escapes_latex_text_but_not_math(results):
    results.save_table("t", create_table())
    latex = (results.directory / "tables/t.tex").read_text()
    assert r"Share \% & Code \\" in latex
    assert r"a\_b \& $x_1$ & \texttt{f\_g} \\" in latex
