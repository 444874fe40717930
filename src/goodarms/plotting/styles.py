"""Each algorithm's label, style and legend order, which are the same in every figure."""

from collections.abc import Iterable

import pandas as pd

from goodarms.methods.definitions import PlotStyle, create_fallback_style
from goodarms.methods.registry import DEFAULT_ALGORITHM, load_named_algorithms, load_presets


def get_plot_style(algorithm: str) -> PlotStyle:
    """Return the style of `algorithm`. A preset has the style of the algorithm that it configures."""
    registered = load_named_algorithms().get(algorithm)
    return registered.style if registered else create_fallback_style(algorithm)


def format_label_with_stopping(algorithm: str, stopping: str) -> str:
    """Return the label of `algorithm`, with the stopping rule unless it has only one."""
    label = get_plot_style(algorithm).label
    if is_preset(algorithm):
        return f"{label} as published"
    return label if algorithm == "scout" or stopping == "own" else f"{label} + {stopping}"


def is_preset(algorithm: str) -> bool:
    """Return whether `algorithm` names an algorithm as a paper configured it."""
    return algorithm in load_presets()


def list_algorithm_stopping_pairs(cells: pd.DataFrame) -> list[tuple[str, str]]:
    """Return the distinct (algorithm, stopping) pairs of `cells`, in legend order."""
    order = sort_for_legend(cells["algorithm"])
    pairs = set(zip(cells["algorithm"], cells["stopping"], strict=True))
    return sorted(pairs, key=lambda pair: (order.index(pair[0]), pair[1] == "evalue", pair[1]))


def sort_for_legend(algorithms: Iterable[str]) -> list[str]:
    """Return the distinct `algorithms`: Scout first, then the others in the given order, which is the config's."""
    return sorted(dict.fromkeys(algorithms), key=lambda name: name != DEFAULT_ALGORITHM)
