"""The figure and the table of a user's experiment."""

import json
import re
import shutil
import subprocess
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from goodarms.experiments.analysis.experiment_figure import plot_experiment
from goodarms.experiments.analysis.experiment_layout import resolve_layout
from goodarms.experiments.analysis.experiment_table import tabulate_experiment

NO_COMPARISONS = pd.DataFrame()
SWEEP = {f"mine.py[beta={beta}]": 1 + beta for beta in (0.1, 0.5, 0.9)} | {"scout": 1}


def create_grid(algorithms, family=("linear",), K=(10,), L=(1,), delta=(0.05,), budget=(10**8,)):
    """Return cells whose pulls are the algorithm's factor times a shared random effect times independent noise."""
    rng, rows = np.random.default_rng(0), []
    for instance in product(family, K, L, delta, budget):
        shared_effect = rng.gamma(2, 50 * instance[1], 50)
        for name, factor in algorithms.items():
            pulls, beta = shared_effect * factor * rng.normal(1, 0.05, 50), re.search(r"=(.*)\]", name)
            rows.append(
                dict(zip(["family", "K", "L", "delta", "budget"], instance, strict=True))
                | {
                    "algorithm": name,
                    "base": name.partition("[")[0],
                    "params": json.dumps({"beta": float(beta[1])} if beta else {}),
                }
                | {
                    "M": instance[1] // 2,
                    "mean": pulls.mean(),
                    "se": pulls.std() / 7,
                    "pulls": pulls,
                    "guess_correct": pulls < 900,
                }
                | {"guess_wrong": (pulls >= 900).sum(), "lower_bound": 20.0 * instance[1], "q90": 0, "q99": 0}
            )
    constant_columns = {
        "question": "at_least",
        "rewards": "gaussian",
        "threshold": 0.5,
        "stopping": "evalue",
        "trials": 50,
    }
    return pd.DataFrame(rows).assign(**constant_columns, wrong=0, undecided=0, dominated=False)


LARGE_GRID = create_grid({"scout": 1, "β_1 & $co": 2}, K=(10, 20, 40), L=range(1, 8), delta=(0.1, 0.01, 1e-6))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "figure_options", "expected"),
    [
        (LARGE_GRID, {}, ("L", "pulls", ["K", "delta"], [])),
        (LARGE_GRID, {"x": "K", "panels": ["delta"]}, ("K", "pulls", ["delta"], ["L"])),
        (create_grid(SWEEP, K=(10, 20)), {}, ("beta", "pulls", ["K"], [])),
        (create_grid(SWEEP, K=(10, 20)), {"panels": ["beta"]}, ("K", "pulls", ["beta"], [])),
        (create_grid(SWEEP, budget=(10, 20)), {}, ("budget", "error", [], [])),
        (create_grid({"scout": 1}, family="ab"), {}, ("family", "pulls", [], [])),
        (create_grid({"scout": 1}), {}, ("family", "pulls", [], [])),
    ],
)
def test_plot_experiment_fits_page_without_overlapping_labels(cells, figure_options, expected):
    assert resolve_layout(cells, {"figure": figure_options}) == expected
    figure = plot_experiment(cells, {"figure": figure_options})
    assert figure.get_figwidth() == (7 if expected[2] else 3.4) and figure.get_figheight() < 9.5
    boxes = [part.get_tightbbox() for part in (*figure.axes, *figure.legends)]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(figure.bbox.padded(1).contains(*corner) for box in boxes for corner in box.corners())


def test_plot_experiment_draws_sweep_with_constant_baseline_and_lower_bound():
    cells = create_grid(SWEEP)
    lines = {line.get_label(): line for line in plot_experiment(cells, {}).axes[0].lines[::-1]}
    assert (
        lines["mine.py"].get_xydata().tolist()
        == np.column_stack([[0.1, 0.5, 0.9], cells["mean"][:3]]).tolist()
    )
    assert set(lines["Scout"].get_ydata()) == {cells["mean"][3]} and set(
        lines["Lower bound"].get_ydata()
    ) == {200}


def test_tabulate_experiment_bolds_best_and_ties_except_capped_or_invalid():
    cells = create_grid({"capped": 0.5, "invalid": 0.5, "best": 1, "tie": 1.001, "near": 1.08})
    cells.loc[0, "undecided"], cells.loc[1, "wrong"] = 1, 20
    [block] = tabulate_experiment("mine", cells, NO_COMPARISONS, {}).blocks
    assert [name for name, text in block.cells.iloc[0].items() if "**" in text] == ["best", "tie"]
    assert cells["mean"][4] - cells["mean"][2] < cells["se"][2]  # only a paired test distinguishes these two


def test_tabulate_experiment_paginates_long_and_wide_tables(results):
    wide_grid = create_grid({f"algorithm number {index}": index for index in range(1, 13)})
    tables = [tabulate_experiment("mine_1", cells, NO_COMPARISONS, {}) for cells in (LARGE_GRID, wide_grid)]
    assert [len(table.blocks) for table in tables] == [1, 3]
    for index, table in enumerate(tables):
        results.save_table(str(index), table)
    assert r"\begin{longtable}" in (results.directory / "tables/0.tex").read_text(encoding="utf-8")
    if not shutil.which("pdflatex"):
        return
    preamble = r"\documentclass{article}\usepackage{amsmath, booktabs, longtable}\usepackage[margin=0.75in]{geometry}"
    (results.directory / "all.tex").write_text(
        preamble + r"\begin{document}\input{tables/0}\input{tables/1}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    process = subprocess.run(command, cwd=results.directory, capture_output=True, text=True)
    assert process.returncode == 0 and "Overfull" not in process.stdout, process.stdout
