"""The notebooks of a run: each suite's, the comparison with the papers, and one for the user's experiments."""

from collections.abc import Iterable
from pathlib import Path

from goodarms.experiments.suite_registry import Notebook, Suite, list_suites


def list_paper_experiments() -> tuple[str, ...]:
    """Return the names of the experiments that the target `papers` runs."""
    return _list_experiments(suite for suite in list_suites() if suite.in_papers)


def list_user_experiments(names: Iterable[str]) -> list[str]:
    """Return those of `names` that belong to no suite."""
    built_in = _list_experiments(list_suites())
    return [name for name in names if name not in built_in]


def get_output_name(experiment: str) -> str:
    """Return the stem of a user experiment's figure and table. The prefix prevents a collision with summary.csv."""
    return f"experiment_{experiment}"


def get_notebooks(experiments: Iterable[str] = (), papers_only: bool = False) -> dict[str, Notebook]:
    """Return the notebooks by stem, in report order. The first is for the user's `experiments`, if there are any."""
    notebooks = {}
    if names := tuple(list_user_experiments(experiments)):
        outputs = tuple(map(get_output_name, names))
        notebooks["experiments"] = Notebook("Your own experiments", names, figures=outputs, tables=outputs)
    notebooks["reproduction"] = Notebook(
        "Ours against the published values", list_paper_experiments(), ("reproduction",)
    )
    for suite in list_suites():
        if suite.in_papers or not papers_only:
            notebooks |= suite.notebooks
    return notebooks


def get_caption_name(output_name: str) -> str:
    """Return the stem of the caption file of a figure or table. The user's experiments share one."""
    return "experiment" if output_name.startswith(get_output_name("")) else output_name


def find_caption_files(shared_directory: Path) -> dict[str, Path]:
    """Return the caption files by stem: each suite's, and those in `shared_directory` for the other outputs."""
    directories = [shared_directory, *(suite.directory / "captions" for suite in list_suites())]
    return {path.stem: path for directory in directories for path in sorted(directory.glob("*.rst"))}


def _list_experiments(suites: Iterable[Suite]) -> tuple[str, ...]:
    notebooks = [notebook for suite in suites for notebook in suite.notebooks.values()]
    return tuple(dict.fromkeys(name for notebook in notebooks for name in notebook.experiments))
