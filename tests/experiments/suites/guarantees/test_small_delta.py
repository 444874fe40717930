import math

import pytest
from experiments.suites.summary_rows import create_cells

from goodarms.experiments.suites.guarantees.small_delta import compute_pulls_per_nat


def test_compute_pulls_per_nat_recovers_complexity_from_lower_bound():
    cells = create_cells(
        "scout", "evalue", [100.0], delta=0.1, trials=2, wrong=0, lower_bound=8 * 0.8 * math.log(9)
    )
    actual = compute_pulls_per_nat(cells).loc[0, ["per_nat", "complexity"]].tolist()
    assert actual == pytest.approx([100 / math.log(10), 8])
