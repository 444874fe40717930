import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from goodarms.experiments.planning.notebooks import get_notebooks
from goodarms.experiments.suites.li2025.apgai import tabulate_failures, tabulate_stopping_times
from goodarms.experiments.suites.li2025.bounds import tabulate_bounds
from goodarms.experiments.suites.tabata2023.notation import tabulate_notation

NOTEBOOKS = sorted((Path(__file__).parents[3] / "notebooks").glob("*.ipynb"))


def read_code_cells(notebook):
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    return [cell for cell in cells if cell["cell_type"] == "code"]


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_has_one_parameter_and_no_stored_output(notebook):
    parameters, *other_cells = read_code_cells(notebook)
    assert parameters["metadata"]["tags"] == ["parameters"]
    assert "".join(parameters["source"]).startswith("results = ")
    assert not any(cell["outputs"] for cell in [parameters, *other_cells])


@pytest.mark.slow
def test_paper_notebooks_run_on_single_unpublished_cells_and_missing_experiments(results_factory, summary):
    cells = summary.groupby("experiment").head(1).assign(trials=1, sd=np.nan, se=np.nan)
    results_directory = results_factory(cells, reduced=True, published=False).directory
    (results_directory / "traces").mkdir()
    np.savez(results_directory / "traces/tabata2023__apt.npz", means=[0.2, 0.8], lengths=[2], arms=[0, 1])
    for notebook in (path for path in NOTEBOOKS if path.stem in get_notebooks(papers_only=True)):
        namespace = {"results": str(results_directory)}
        for cell in read_code_cells(notebook)[1:]:
            exec("".join(cell["source"]), namespace)
    figures = [*(f"tabata2023_fig{n}" for n in range(1, 6)), "li2025_fig1", "li2025_fig2", "reproduction"]
    tables = ["tabata2023_tableA", "li2025_table1", "li2025_table2", "li2025_table3"]
    written = {path.name for path in results_directory.glob("*/*")}
    assert written >= {name + suffix for name in figures for suffix in (".pdf", ".png")}
    assert written >= {name + suffix for name in tables for suffix in (".csv", ".tex")}


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex")
def test_paper_tables_compile_with_pdflatex(results):
    cells = results.read_cells("li2025_tables")
    tables = [
        tabulate_notation(),
        tabulate_bounds(cells),
        tabulate_failures(cells),
        tabulate_stopping_times(cells),
    ]
    document = r"\documentclass{article}\usepackage{amsmath, booktabs}\begin{document}"
    for index, table in enumerate(tables):
        results.save_table(str(index), table)
        document += rf"\input{{tables/{index}}}"
    (results.directory / "all.tex").write_text(document + r"\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    process = subprocess.run(command, cwd=results.directory, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout
