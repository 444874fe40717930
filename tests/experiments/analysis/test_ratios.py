import math

import pytest
from experiments.suites.summary_rows import create_cells

from goodarms.experiments.analysis.ratios import RatioSummary, evaluate_ratio, pair_cells, summarize_ratios


def test_summarize_ratios_uses_trial_variance_on_grid_and_instance_variance_if_random():
    pairs = pair_cells(
        create_cells("a", "x", [200, 800], se=[6, 24]), create_cells("b", "x", [100, 100], se=4)
    )
    grid, random = summarize_ratios(pairs), summarize_ratios(pairs, is_random=True)
    assert grid.geometric_mean == random.geometric_mean == pytest.approx(4)
    assert grid.high == pytest.approx(4 * math.exp(1.96 * 0.05 / math.sqrt(2)), rel=1e-4)
    assert math.log(random.high / 4) == pytest.approx(12.706 * math.log(2), rel=1e-4)


@pytest.mark.parametrize(
    ("low", "high", "at_least", "expected"),
    [
        (2.1, 3, True, "holds"),
        (2.1, 3, False, "fails"),
        (1, 1.9, True, "fails"),
        (1, 1.9, False, "holds"),
        (1.9, 3, True, "inconclusive"),
        (math.nan, math.nan, True, "inconclusive"),
    ],
)
def test_evaluate_ratio_requires_whole_interval_on_one_side(low, high, at_least, expected):
    assert evaluate_ratio(RatioSummary(1, 2.5, low, high, 0), 2, at_least) == expected
