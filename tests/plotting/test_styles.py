import os
import subprocess
import sys

import pytest

from goodarms.methods.registry import load_proven_algorithms
from goodarms.plotting import theme
from goodarms.plotting.styles import get_plot_style, sort_for_legend

STYLES = [algorithm.style for algorithm in load_proven_algorithms().values()]


def test_get_plot_style_gives_preset_the_base_algorithm_style():
    assert get_plot_style("tabata2023/hdoc") == get_plot_style("li2025/hdoc") == get_plot_style("hdoc")
    assert get_plot_style("mine/hdoc").label == "mine/hdoc"


def test_algorithm_colors_are_distinct():
    assert len({style.color for style in STYLES}) == len(STYLES)


@pytest.mark.slow
def test_get_plot_get_plot_style_unknown_name_is_stable_across_processes():
    script = "from goodarms.plotting.styles import get_plot_style; print(get_plot_style('my_rule'))"
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.strip() == str(get_plot_style("my_rule"))
    assert get_plot_style("my_rule").color not in {style.color for style in STYLES}


def test_sort_for_legend_puts_scout_first_and_preserves_order():
    assert sort_for_legend(["a_rule", "li2025/see", "scout", "scout"]) == ["scout", "a_rule", "li2025/see"]


@pytest.mark.parametrize(
    ("value", "expected"), [(0, "0"), (950, "950"), (12_345, "12.3k"), (999_900, "1M"), (1.5e6, "1.5M")]
)
def test_format_short_count_uses_three_digits_and_suffix(value, expected):
    assert theme.format_short_count(value) == expected
