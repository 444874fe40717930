"""A verdict on rounded numbers claims no more than the verdict on the exact ones would."""

import numpy as np
import pandas as pd
import pytest

import goodarms as ga
from goodarms.data import fit_reward_model, read_table
from goodarms.decision.evaluation import evaluate_table

RATES = {"arm": "arm", "rate": "mean", "total": "n"}
MEANS = {"arm": "arm", "mean": "mean", "sd": "sd", "total": "n"}
CASES = {
    "rates": (RATES, ga.Bernoulli()),
    "rates in blocks": (RATES | {"block": "day"}, ga.Bernoulli()),
    "rates against a control": (RATES | {"block": "day", "control": "a0"}, ga.Bernoulli()),
    "bounded means": (MEANS, ga.Bounded(0, 1)),
    "normal means": (MEANS, ga.Gaussian()),
    "means with a known sd": (MEANS, ga.Gaussian(0.3)),
    "normal means in blocks": (MEANS | {"block": "day"}, ga.Gaussian()),
    "bounded means against a control": (MEANS | {"block": "day", "control": "a0"}, ga.Bounded(0, 1)),
}


def generate_summaries(rng, options):
    row_count = 40 if "block" in options else rng.integers(1, 3)
    rows = []
    for arm, mean in enumerate(rng.uniform(0.35, 0.65, 3)):
        for day in range(row_count):
            size = 5000 // row_count
            values = (
                rng.binomial(1, mean, size) if "rate" in options else rng.beta(5 * mean, 5 - 5 * mean, size)
            )
            rows.append((f"a{arm}", day, values.mean(), values.std(ddof=1), size))
    return pd.DataFrame(rows, columns=["arm", "day", "mean", "sd", "n"])


def decide_rounded_table(path, frame, case, question, good, decimals):
    options, rewards = CASES[case]
    frame.to_csv(path, index=False, float_format=f"%.{decimals}f")
    table = read_table(path, trust_rows=True, **options)
    if table.uneven_batches:
        return None
    threshold = 0.003 if "control" in options else 0.503
    problem = ga.Problem(question, threshold, rewards=fit_reward_model(table, rewards), good=good)
    return evaluate_table(table, problem, missing_at_random=False, batch_size=1)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("case", CASES)
def test_rounded_table_has_smaller_e_values_and_wider_intervals(tmp_path, case):
    rng, label_count = np.random.default_rng(0), 0
    for question in [ga.Classify(), ga.FindOne(), ga.Find(2)] * 2:
        frame, good = generate_summaries(rng, CASES[case][0]), rng.choice(["above", "below"])
        exact, rounded = (
            decide_rounded_table(tmp_path / "t.csv", frame, case, question, good, decimals)
            for decimals in (12, rng.integers(1, 3))
        )
        if exact is None or rounded is None:
            continue
        for side in ("evidence_good", "evidence_bad"):
            assert (rounded.table[side] <= exact.table[side].clip(lower=0) + 1e-6).all()
        assert (rounded.table["low"] <= exact.table["low"] + 1e-6).all()
        assert (rounded.table["high"] >= exact.table["high"] - 1e-6).all()
        assert rounded.answer in ("undecided", exact.answer)
        label_count += len(rounded.good) + len(rounded.bad)
    assert label_count


@pytest.mark.parametrize(
    ("cell", "options", "expected"),
    [
        ("0.04", {}, (3500, 4500)),
        ("4.0%", {}, (3950, 4050)),
        ("4e-2", {}, (3500, 4500)),
        ("0,040", {}, (3950, 4050)),
        ("0", {}, (0, 500)),
        ("0.04", {"precision": 0.001}, (3950, 4050)),
    ],
)
def test_rate_bounds_cover_counts_that_round_to_it(tmp_path, cell, options, expected):
    (path := tmp_path / "t.tsv").write_text(f"arm\tmean\tn\na\t{cell}\t100000\n")
    bounds = read_table(path, **RATES, **options).rounding
    assert (bounds.min_sums[0], bounds.max_sums[0]) == expected


def test_rate_that_determines_count_is_exact(tmp_path):
    (path := tmp_path / "t.csv").write_text("arm,mean,n\na,0.67,30\n")
    table = read_table(path, **RATES)
    assert (table.sums[0], table.rounding) == (20, None)


@pytest.mark.parametrize("question", [ga.Classify(), ga.FindOne(), ga.AtLeast(1)])
def test_tolerance_wider_than_rounding_decides(tmp_path, question):
    (path := tmp_path / "t.csv").write_text("arm,mean,n\na,90%,2000000\n")
    table = read_table(path, **RATES)
    answers = [
        evaluate_table(
            table, ga.Problem(question, 0.9, rewards=ga.Bernoulli(), tolerance=tolerance), False, 0
        ).answer
        for tolerance in (0.004, 0.03)
    ]
    assert answers[0] == "undecided" != answers[1]
