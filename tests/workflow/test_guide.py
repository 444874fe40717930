"""The two files and the command of docs/extending.md produce its table and a figure."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from pipeline_runs import PROJECT_DIRECTORY

pytestmark = pytest.mark.slow

GUIDE = (PROJECT_DIRECTORY / "docs/extending.md").read_text(encoding="utf-8")


def extract_code_block(language):
    return re.search(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1]


def test_guide_quotes_example_files_exactly():
    assert extract_code_block("py") == (PROJECT_DIRECTORY / "config/examples/top_two.py").read_text(
        encoding="utf-8"
    )
    assert extract_code_block("yaml") == (PROJECT_DIRECTORY / "config/examples/top_two.yaml").read_text(
        encoding="utf-8"
    )
    assert len(extract_code_block("py").splitlines()) <= 20


def test_guide_command_produces_quoted_table_and_figure(tmp_path):
    examples = tmp_path / "config/examples"
    examples.mkdir(parents=True)
    (examples / "top_two.py").write_text(extract_code_block("py"), encoding="utf-8")
    (examples / "top_two.yaml").write_text(extract_code_block("yaml"), encoding="utf-8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(
        shlex.split(extract_code_block("sh")), cwd=tmp_path, env=os.environ | {"PATH": path}, check=True
    )

    results = tmp_path / "results"
    assert (results / "figures/experiment_top_two.pdf").read_bytes().startswith(b"%PDF")
    assert r"\textbf{" in (results / "tables/experiment_top_two.tex").read_text(encoding="utf-8")
    assert pd.read_csv(results / "tables/summary.csv")["algorithm"].nunique() == 6
    quoted = re.search(r"sums them up:\n\n(.*?)\n\n", GUIDE, re.DOTALL)[1]
    assert quoted in (results / "tables/experiment_top_two.md").read_text(encoding="utf-8")
