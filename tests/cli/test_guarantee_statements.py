"""`decide` states each guarantee as it is, and gives no advice that would void one."""

from pathlib import Path

import numpy as np
import pytest

from goodarms.data import Table
from goodarms.data.models.advice import describe_model_choices
from goodarms.data.table import Extreme

DECIDE = "decide t.csv --arm arm --value value --classify --threshold 0.5"


def write_table(rows, header="arm,value"):
    Path("t.csv").write_text("\n".join([header, *rows, ""]))


def test_decide_states_interval_and_sigma_guarantees_separately(cli):
    write_table(f"a,{value:.2f}" for value in np.random.default_rng(0).normal(3, 1, 20))
    output = cli.get_output(f"{DECIDE} --sigma 1")
    assert "a separate guarantee" in output and "rests on σ = 1" in output


def test_max_arms_keeps_stated_confidence(cli):
    write_table(["a,1"] * 40 + ["a,0"])
    report = cli.get_json(f"{DECIDE} --max-arms 100")
    assert report["statement"].startswith("With 95% confidence") and "100 arms" in report["caveats"]


def test_decide_rejects_confidence_as_delta(cli):
    result = cli.run(f"{DECIDE} --delta 95%")
    assert result.exit_code == 2 and "give --delta 5%" in result.stderr


def test_block_verdict_names_measure_and_counts_missing_results(cli):
    write_table((f"{day},a,{value}" for day in range(30) for value in ("0.9", "")), "day,arm,value")
    report = cli.get_json(f"{DECIDE} --block day --missing-at-random --bounds 0 1")
    assert "a mean per block of at least 0.5" in report["statement"]
    assert (report["missing"], report["table"][0]["missing"]) == (30, 30)


def test_decide_rejects_untested_parts_as_implicit_failures(cli):
    write_table(["a,fail"] * 5 + ["a,pass"] * 5 + ["a,not tested"] * 90)
    arguments = f"{DECIDE} --success fail --below"
    assert "'not tested' would count as 0" in cli.run(arguments).stderr
    assert cli.get_json(f"{arguments} --missing 'not tested'")["answer"] == "undecided"


@pytest.mark.parametrize("spelling", ["1", "1.0"])
def test_decide_rejects_pooled_test_on_shared_items(cli, spelling):
    write_table(["1,a,1", f"{spelling},b,0"], "item,arm,value")
    arguments = DECIDE.replace("--classify", "--at-least 1 --independent --item item")
    assert "share an item" in cli.get_error(arguments)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("draw_values", "shape", "expected_range"),
    [
        (lambda rng, shape: rng.normal(0, 1, shape) + 6 * rng.integers(2, size=shape), (1, 12), (0, 0)),
        (lambda rng, shape: rng.normal(0, 1, shape) + 6 * rng.integers(2, size=shape), (3, 40), (0, 0)),
        (lambda rng, shape: 100 + rng.lognormal(0, 1, shape), (50, 4), (0, 0)),
        (lambda rng, shape: 100 + rng.lognormal(0, 1, shape), (5, 20), (0, 0)),
        (lambda rng, shape: rng.normal(0, 1, shape), (5, 20), (25, 30)),
    ],
)
def test_describe_model_choices_recommends_normal_only_on_enough_normal_data(
    draw_values, shape, expected_range
):
    rng, recommendation_count = np.random.default_rng(0), 0
    for _ in range(30):
        values = np.sort(draw_values(rng, shape))
        table = Table((), None, None, None, tuple(values), False, extremes=(Extreme(values.max(), ""),))
        recommendation_count += "so rewards=Gaussian() suits" in describe_model_choices(table)
    assert expected_range[0] <= recommendation_count <= expected_range[1]
