import pytest

from goodarms.experiments.suites.li2025.apgai import tabulate_failures, tabulate_stopping_times
from goodarms.experiments.suites.li2025.bounds import tabulate_bounds
from goodarms.experiments.suites.li2025.curves import plot_by_arm_count, plot_by_good_fraction


def extract_curves(figure, title):
    """Return the (x, y, error bar half-length) points of each curve in the panel `title`."""
    (axes,) = (axes for axes in figure.axes if axes.get_title() == title)
    return {
        curve.get_label(): [
            (x, y, (high[1] - low[1]) / 2)
            for (x, y), (low, high) in zip(curve[0].get_xydata(), curve[2][0].get_segments(), strict=True)
        ]
        for curve in axes.containers
    }


def test_plot_by_arm_count_draws_means_and_three_standard_errors(results):
    cells = results.read_cells("li2025_fig1")
    curves = extract_curves(plot_by_arm_count(cells), "Unique, δ = 0.0001")
    see = cells.query("family == 'unique' and delta == 1e-4 and algorithm == 'li2025/see'").sort_values("K")
    assert list(curves) == ["SEE", "TaS", "HDoC"]
    assert curves["SEE"] == list(zip([10, 50], see["mean"], 3 * see["se"], strict=True))


def test_plot_by_good_fraction_orders_families_from_one_to_all(results):
    cells = results.read_cells("li2025_fig1")
    figure = plot_by_good_fraction(cells)
    curves = extract_curves(figure, "K = 50, δ = 0.001")
    tas = cells.query("K == 50 and delta == 1e-3 and algorithm == 'li2025/tas'").set_index("family")["mean"]
    assert len(figure.axes) == 2
    assert set(curves) == {"SEE", "TaS"}
    assert [point[:2] for point in curves["TaS"]] == [(0, tas["unique"]), (3, tas["all_good"])]


def test_tabulate_bounds_has_hardness_row_per_instance(results):
    table = tabulate_bounds(results.read_cells("li2025_fig1", "li2025_tables"))
    terms = table.data.query("part == 'hardness'").set_index(["family", "K"])
    assert len(terms) == 7
    assert terms.loc[("all_worse", 20), "H1_neg"] == pytest.approx(20 * 2 / 0.25**2)
    assert terms.loc[("unique", 50), "H1_pos"] == pytest.approx(50 * 2 / 0.15**2)
    assert list(table.blocks[1].cells.iloc[2, :4]) == ["Unique", 10, "89", r"$\infty$"]


def test_tabulate_failures_groups_by_family_and_arm_count(results):
    (block,) = tabulate_failures(results.read_cells("li2025_tables")).blocks
    cells = block.cells
    assert list(cells.columns[2:]) == ["$K = 10$", "$K = 20$"]
    assert cells[2:].to_numpy().tolist() == [["Unique", "ours", "39", "40"], ["", "paper", "373", "449"]]
    assert "out of 100 trials" in block.caption and "out of 1,000." in block.caption


def test_tabulate_stopping_times_lists_simulated_above_published(results):
    cells = tabulate_stopping_times(results.read_cells("li2025_tables")).blocks[0].cells
    assert cells.iloc[2:, :3].to_numpy().tolist() == [
        ["Unique", "ours", r"39,000$\pm$117"],
        ["", "paper", r"39,050$\pm$21"],
    ]
