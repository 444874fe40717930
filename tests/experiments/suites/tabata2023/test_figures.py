import numpy as np
import pytest
from matplotlib.colors import to_hex

from goodarms.experiments.analysis.results import Trace
from goodarms.experiments.suites.tabata2023.bar_charts import plot_by_good_count, plot_by_required_count
from goodarms.experiments.suites.tabata2023.heat_maps import downsample_pulled_means, plot_heat_maps
from goodarms.experiments.suites.tabata2023.lemma import compute_segment
from goodarms.plotting.styles import get_plot_style


def extract_bars(axes):
    """Return each bar's (group, color, height, error bar half-length, published mean), matched by x coordinate."""
    groups = [int(label.get_text()) for label in axes.get_xticklabels()]
    whiskers = {round(low[0], 6): (high[1] - low[1]) / 2 for low, high in axes.collections[0].get_segments()}
    markers = {round(x, 6): y for x, y in axes.lines[-1].get_xydata()}
    bars = {round(bar.get_center()[0], 6): bar for bar in axes.patches}
    return {
        (groups[round(x)], to_hex(bar.get_facecolor()), bar.get_height(), whiskers[x], markers[x])
        for x, bar in bars.items()
    }


def list_expected_bars(cells, x):
    colors = [to_hex(get_plot_style(name).color) for name in cells["algorithm"]]
    return set(zip(cells[x], colors, cells["mean"], cells["sd"], cells["published"], strict=True))


def test_plot_by_required_count_draws_cells_in_two_rows(results):
    cells = results.read_cells("tabata2023_fig1")
    panels = [("apt", 2), ("apt", 4), ("c_tracking", 2), ("c_tracking", 4)]
    for axes, (excluded, L) in zip(plot_by_required_count(cells).axes, panels, strict=True):
        panel_cells = cells[(cells["L"] == L) & (cells["algorithm"] != f"tabata2023/{excluded}")]
        assert axes.get_title() == f"L = {L}"
        assert extract_bars(axes) == list_expected_bars(panel_cells, "M")


def test_plot_by_good_count_aligns_error_bars_if_cell_is_missing(results):
    cells = results.read_cells("tabata2023_fig1").sort_values("mean")[1:]
    for axes, M in zip(plot_by_good_count(cells).axes, [3, 5], strict=True):
        assert extract_bars(axes) == list_expected_bars(cells[cells["M"] == M], "L")


def test_plot_heat_maps_draws_every_pull_of_short_trace():
    trace = Trace(np.array([0.1, 0.9]), np.array([2, 3]), np.array([0, 1, 1, 1, 0]))
    image = plot_heat_maps({"apt": trace}).axes[0].images[0].get_array()
    np.testing.assert_array_equal(image.filled(np.nan), [[0.1, 0.9, np.nan], [0.9, 0.9, 0.1]])


def test_downsample_pulled_means_neither_averages_nor_aliases_round_robin():
    trace = Trace(np.array([0.0, 1.0]), np.array([20_000, 10_000]), np.arange(30_000) % 2)
    long, short = downsample_pulled_means(trace, column_count=1000)
    assert set(long) == {0.0, 1.0}
    assert long.mean() == pytest.approx(0.5, abs=0.06)
    np.testing.assert_array_equal(np.isnan(short), np.arange(1000) >= 500)


@pytest.mark.parametrize(
    ("estimate", "pull_count", "expected"),
    [(0.2, 100, (0.4, 0.5)), (0.9, 100, (0.5, 0.6)), (0.45, 4, (0.45, 0.55)), (0.55, 2500, (0.53, 0.55))],
)
def test_compute_segment_matches_lemma_4(estimate, pull_count, expected):
    assert compute_segment(mean=0.5, estimate=estimate, margin=0.2, pull_count=pull_count) == pytest.approx(
        expected
    )
