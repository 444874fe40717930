import pytest

from goodarms.experiments.analysis.reproduction import (
    plot_reproduction,
    tabulate_agreement,
    tabulate_disagreements,
)


def test_tabulate_agreement_aggregates_by_preset(results):
    apgai = tabulate_agreement(results.read_reproduction()).data.set_index("algorithm").loc["li2025/apgai"]
    assert list(apgai) == pytest.approx([4, 2, -38.5 / 11, 38.5])


def test_tabulate_disagreements_sorts_by_absolute_z(results):
    assert list(tabulate_disagreements(results.read_reproduction()).data["mean"]) == [40_000, 39_000]


def test_plot_reproduction_draws_each_cell_in_its_preset_row(results):
    cells = results.read_reproduction()
    figure = plot_reproduction(cells)
    mean_axes, z_axes = figure.axes
    points = {tuple(point) for line in mean_axes.lines[:-1] for point in line.get_xydata()}
    assert points == set(zip(cells["published"], cells["mean"], strict=True))
    row_index = [label.get_text() for label in z_axes.get_yticklabels()].index("SEE (Li)")
    z_scores = {z for line in z_axes.lines[:-2] for z, y in line.get_xydata() if round(y) == row_index}
    assert z_scores == set(cells.query("algorithm == 'li2025/see'")["z"])
    assert figure.get_suptitle().startswith("38 of 40")
