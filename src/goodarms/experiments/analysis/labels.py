"""Display names of questions, instance families and presets."""

from collections.abc import Iterable

import pandas as pd

from goodarms.experiments.suite_registry import list_suites
from goodarms.plotting.styles import get_plot_style
from goodarms.questions import QUESTIONS

QUESTION_LABELS = {name: QUESTIONS[name].__name__ for name in ["find_one", *QUESTIONS]}
_FAMILY_LABELS = {name: label for suite in list_suites() for name, label in suite.labels.items()}


def get_family_label(family: str) -> str:
    """Return the display name of `family`. A user-defined name is returned unchanged."""
    return _FAMILY_LABELS.get(family, family)


def sort_families(family_names: Iterable[str]) -> list[str]:
    """Return the distinct `family_names` in the order that their suites define."""
    ranks = {name: rank for rank, name in enumerate(_FAMILY_LABELS)}
    return sorted(set(family_names), key=lambda name: (ranks.get(name, len(ranks)), name))


def format_instance_label(cell: pd.Series) -> str:
    """Format the instance of `cell` for a table."""
    counts = f"L = {cell['L']}, M = {cell['M']}, " if QUESTIONS[cell["question"]].accepts_L() else ""
    return rf"{get_family_label(cell['family'])}, K = {cell['K']}, {counts}$\delta$ = {cell['delta']:.2g}"


def format_label_with_author(algorithm: str) -> str:
    """Label a preset with its paper's author, for figures that mix the papers: both have an HDoC."""
    authors = [suite.author for suite in list_suites() if algorithm.startswith(f"{suite.directory.name}/")]
    return get_plot_style(algorithm).label + "".join(f" ({author})" for author in authors)
