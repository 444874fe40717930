"""The comparison with the published cells."""

import math

import pandas as pd
import pytest

from goodarms.experiments.execution.reproduction import compare_with_published


def create_summary(mean, sd, **overrides):
    cell = {"experiment": "tabata2023_fig1", "family": "spaced", "K": 100, "L": 20, "M": 30, "delta": 1e-16}
    results = {"algorithm": "tabata2023/apt", "trials": 25, "mean": mean, "sd": sd, "se": sd / 5}
    return pd.DataFrame([cell | results | overrides])


@pytest.mark.parametrize(
    ("mean", "sd", "larger_sd", "agrees"),
    [(80_000, 100, 12_914, True), (60_000, 100, 12_914, False), (60_000, 20_000, 20_000, True)],
)
def test_z_uses_larger_standard_deviation(mean, sd, larger_sd, agrees):
    # Published: a mean of 74,686 and a standard deviation of 12,914 over 100 runs, read to within 172.
    [row] = compare_with_published(create_summary(mean, sd)).itertuples()
    assert row.z == pytest.approx(
        (mean - 74_686) / math.sqrt(larger_sd**2 / 25 + larger_sd**2 / 100 + 172**2 / 3)
    )
    assert (row.published_se, row.sd_ratio) == pytest.approx((1291.4, sd / 12_914))
    assert row.agrees == agrees


@pytest.mark.parametrize("overrides", [{"M": 31}, {"delta": 1e-15}, {"experiment": "mine"}])
def test_unpublished_cell_is_not_compared(overrides):
    assert compare_with_published(create_summary(1, 1, **overrides)).empty
