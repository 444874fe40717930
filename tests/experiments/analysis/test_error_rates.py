import pandas as pd
import pytest
from scipy.stats import binomtest

from goodarms.experiments.analysis.error_rates import add_rate_columns


@pytest.mark.parametrize(("error_count", "trial_count"), [(0, 1), (1, 1), (0, 400), (7, 400), (400, 400)])
def test_add_rate_columns_matches_scipy_interval(error_count, trial_count):
    cells = pd.DataFrame({"wrong": [error_count], "trials": [trial_count]})
    [row] = add_rate_columns(cells, "wrong").itertuples()
    assert (row.low, row.high) == pytest.approx(binomtest(error_count, trial_count).proportion_ci())


def test_add_rate_columns_matches_closed_form_at_rates_0_and_1():
    rates = add_rate_columns(pd.DataFrame({"wrong": [0, 20], "trials": 20}), "wrong")
    limit = 0.025 ** (1 / 20)
    assert rates[["low", "high"]].to_numpy().ravel() == pytest.approx([0, 1 - limit, limit, 1])
