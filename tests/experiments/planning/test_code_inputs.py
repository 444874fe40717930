"""A rule's code inputs follow from its imports."""

from pathlib import Path

import goodarms
from goodarms.experiments.planning.code_inputs import list_module_code, list_notebook_code
from goodarms.experiments.project import PROJECT_DIRECTORY


def list_relative_paths(paths):
    return {path.relative_to(Path(goodarms.__file__).parent).as_posix() for path in paths}


def test_list_module_code_includes_discovered_modules_and_data_files():
    assert list_relative_paths(list_module_code("goodarms.experiments.report.claims")) >= {
        "experiments/suites/li2025/claims.py",
        "experiments/suites/guarantees/suite.py",
        "experiments/suites/tabata2023/published.csv",
        "experiments/analysis/checks.py",
        "methods/presets/li2025.py",
    }
    report_code = list_relative_paths(list_module_code("goodarms.experiments.report"))
    assert "experiments/report/page.html.jinja" in report_code


def test_list_module_code_follows_lazy_imports():
    assert "jit/compiler.py" in list_relative_paths(list_module_code("goodarms.engine.trials"))


def test_list_notebook_code_excludes_other_suites_figures():
    inputs = list_relative_paths(list_notebook_code(PROJECT_DIRECTORY / "notebooks/li2025.ipynb"))
    assert {"experiments/suites/li2025/curves.py", "plotting/theme.py", "theory.py"} <= inputs
    assert not {"experiments/suites/tabata2023/bar_charts.py", "study/study.py"} & inputs
