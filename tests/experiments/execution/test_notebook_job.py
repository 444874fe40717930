"""The notebook job depends on neither the user's Jupyter setup nor TMPDIR, and saves no absolute path."""

import json
import os
import subprocess
import sys

import pytest

CELLS = [
    (["parameters"], "results = '../results'"),
    (
        [],
        "import pathlib, sys\nprint(sys.executable, file=sys.stderr)\npathlib.Path(results, 'input.txt').read_text()",
    ),
]


@pytest.mark.slow
def test_notebook_runs_with_foreign_kernel_and_long_tmpdir(tmp_path):
    kernel, tmpdir = tmp_path / "jupyter/kernels/python3", tmp_path / ("t" * 100)
    source, executed = tmp_path / "source.ipynb", tmp_path / "results/notebooks/executed.ipynb"
    for directory in (kernel, tmpdir, executed.parent):
        directory.mkdir(parents=True)
    (kernel / "kernel.json").write_text(
        json.dumps({"argv": ["false"], "display_name": "Other", "language": "python"})
    )
    (tmp_path / "results/input.txt").write_text("read from results")
    empty_cell = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells = [empty_cell | {"metadata": {"tags": tags}, "source": code} for tags, code in CELLS]
    metadata = {"language_info": {"name": "python"}}
    source.write_text(json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}))

    process = subprocess.run(
        [
            sys.executable,
            "-m",
            "goodarms.experiments.execution.notebook_job",
            source,
            executed,
            tmp_path / "results",
        ],
        env=os.environ | {"JUPYTER_PATH": str(tmp_path / "jupyter"), "TMPDIR": str(tmpdir)},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    assert sys.executable in process.stderr.splitlines()
    text = executed.read_text()
    assert "read from results" in text and "results = '..'" in text
    assert str(tmp_path) not in text and sys.executable not in text
