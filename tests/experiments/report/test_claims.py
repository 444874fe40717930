import math

import numpy as np
import pandas as pd
import pytest

from goodarms.experiments.analysis.checks import Check, check_at_least, check_probability_above
from goodarms.experiments.analysis.verdicts import (
    create_fixed_test,
    evaluate_cell_checks,
    evaluate_checks,
    illustrate_claim,
)
from goodarms.experiments.planning.notebooks import get_notebooks
from goodarms.experiments.report.claims import evaluate_claims
from goodarms.experiments.suites.li2025 import claims as li
from goodarms.experiments.suites.tabata2023 import claims as tabata

CLAIMS = tabata.CLAIMS | li.CLAIMS
UNFALSIFIABLE_CLAIMS = {"T4", "T5", "L9a", "L9b", "L9c", "L9d"}


def compute_verdicts(samples):
    return evaluate_claims(samples).set_index("claim")["verdict"].to_dict()


def compute_verdict(claim, samples):
    return CLAIMS[claim].evaluate(samples).verdict


def replace_values(cells, query, **values):
    cells = cells.copy()
    cells.loc[cells.eval(query), list(values)] = list(values.values())
    return cells


def create_cells(published_summary, **columns):
    """Return summary rows with the given `columns`, and all other columns from the first published cell."""
    return pd.DataFrame(published_summary.iloc[0].to_dict() | columns)


@pytest.mark.slow
def test_evaluate_claims_fails_claims_that_published_means_contradict(published_summary, create_samples):
    verdicts = compute_verdicts(create_samples(published_summary))
    assert {claim for claim in verdicts if verdicts[claim] == "fails"} == {"T1b", "L2a", "L2b", "L7c", "L8"}
    assert {claim for claim in verdicts if verdicts[claim] == "inconclusive"} == UNFALSIFIABLE_CLAIMS | {"T6"}
    assert "illustrated" not in verdicts.values()


def reverse_means(cells):
    """Reverse the sign of every difference between two means."""
    return cells.assign(mean=1e7 - cells["mean"])


def order_means_by_family(cells):
    """Make every line of Li and Cheung's Figure 2 decrease."""
    means = {"unique": 400, "one_quarter": 300, "half_good": 200, "all_good": 100}
    return cells.assign(mean=cells["family"].map(means).fillna(100))


# For each claim that can fail: the experiments that it reads, and a change to the published cells that contradicts it.
COUNTEREXAMPLES = {
    **dict.fromkeys(["T1a", "T1b"], ("tabata2023_fig1", reverse_means)),
    "T2a": ("tabata2023_fig3", reverse_means),
    "T2b": (
        "tabata2023_fig3",
        lambda cells: replace_values(cells, "algorithm == 'tabata2023/p_tracking'", mean=1e3),
    ),
    "T3a": ("tabata2023_fig5", reverse_means),
    "T3b": (
        "tabata2023_fig[15]",
        lambda cells: replace_values(cells, "algorithm == 'tabata2023/thompson_cb' and K == 20", mean=1e7),
    ),
    "T6": (
        "tabata2023_fig1",
        lambda cells: cells[:1].assign(
            experiment="fool_at_least_to_the_end", algorithm="p_tracking", stopping="kaufmann_koolen", wrong=1
        ),
    ),
    **dict.fromkeys(["L1a", "L1b", "L2a", "L2b", "L3", "L4", "L5", "L7b"], ("li2025_fig1", reverse_means)),
    "L6a": ("li2025_fig1", lambda cells: cells.assign(undecided=1)),
    "L6b": ("li2025_fig1", lambda cells: cells.assign(wrong=1)),
    **dict.fromkeys(["L7a", "L7c"], ("li2025_fig1", order_means_by_family)),
    "L8": ("li2025_tables", lambda cells: cells.assign(undecided=0)),
}


@pytest.mark.slow
@pytest.mark.parametrize("claim", [claim for claim in CLAIMS if claim not in UNFALSIFIABLE_CLAIMS])
def test_falsifiable_claim_fails_on_counterexample(published_summary, create_samples, claim):
    experiment_pattern, change_cells = COUNTEREXAMPLES[claim]
    cells = published_summary[published_summary["experiment"].str.fullmatch(experiment_pattern)].assign(
        trials=40
    )
    assert compute_verdict(claim, create_samples(change_cells(cells))) == "fails"


def test_evaluate_claims_marks_exactly_the_unfalsifiable_claims(published_summary, create_samples):
    table = evaluate_claims(create_samples(published_summary[:1]))
    assert (
        set(table.loc[table["evidence"].str.contains("cannot fail, because"), "claim"])
        == UNFALSIFIABLE_CLAIMS
    )


def test_verdict_holds_only_if_every_check_can_fail():
    confirmed, constructed = check_probability_above(0.5, 40, 40, "tested"), Check("constructed", p_for=0)
    for checks, expected in [
        ([confirmed], "holds"),
        ([check_at_least(1, [confirmed, Check("no data")], "combined")], "holds"),
        ([constructed], "illustrated"),
        ([confirmed, constructed], "illustrated"),
        ([check_at_least(2, [confirmed, constructed], "combined")], "illustrated"),
    ]:
        tests = [create_fixed_test(check) for check in checks]
        assert evaluate_checks(tests, "").verdict == evaluate_cell_checks(tests, "{}", "").verdict == expected


@pytest.mark.parametrize(("success_count", "expected"), [(40, "illustrated"), (0, "inconclusive")])
def test_illustrate_claim_returns_neither_holds_nor_fails(success_count, expected):
    assert (
        illustrate_claim(
            [create_fixed_test(check_probability_above(0.5, success_count, 40, "tested"))], "", ""
        ).verdict
        == expected
    )


def test_appendix_e2_is_one_claim_over_all_steps_of_figure_2(published_summary, create_samples):
    samples = create_samples(published_summary.query("experiment == 'li2025_fig1'").assign(trials=40))
    [finding] = [claim.evaluate(samples) for claim in CLAIMS.values() if claim.section == "Appendix E.2"]
    assert finding.verdict == "fails"
    assert "rises at 24 of 36 steps, with 12 contradicted" in finding.found
    assert "fall at 12 of the 36: from unique to one_quarter." in finding.evidence


def test_claim_exhibits_are_pipeline_outputs():
    outputs = {name for notebook in get_notebooks().values() for name in notebook.figures + notebook.tables}
    assert {claim.exhibit for claim in CLAIMS.values()} <= outputs


@pytest.mark.slow
def test_evaluate_claims_is_inconclusive_with_few_trials_or_other_experiments(
    published_summary, create_samples
):
    assert set(compute_verdicts(create_samples(published_summary.assign(trials=5))).values()) == {
        "inconclusive"
    }
    assert set(
        compute_verdicts(create_samples(published_summary.assign(experiment="mine", trials=40))).values()
    ) == {"inconclusive"}


@pytest.mark.slow
def test_universal_claim_requires_all_cells_and_fails_on_one(published_summary, create_samples):
    cell = "algorithm == 'li2025/see' and family == 'all_good' and K == 200 and delta == 1e-3"
    published_summary = published_summary.query("K == 200")
    for cells, expected in [
        (published_summary.query(f"not ({cell})"), "inconclusive"),
        (replace_values(published_summary, cell, undecided=1), "inconclusive"),
        (replace_values(published_summary, cell, se=1e5), "inconclusive"),
        (replace_values(published_summary, cell, mean=1e6).query("family != 'half_good'"), "fails"),
    ]:
        assert compute_verdict("L3", create_samples(cells)) == expected


@pytest.mark.slow
@pytest.mark.parametrize(("slow_cells", "expected"), [("K == 10", "holds"), ("K < 200", "fails")])
def test_majority_claim_tolerates_few_exceptions(published_summary, create_samples, slow_cells, expected):
    cells = replace_values(
        published_summary.assign(trials=40), f"algorithm == 'li2025/see' and {slow_cells}", mean=1e7
    )
    assert compute_verdict("L5", create_samples(cells)) == expected


@pytest.mark.slow
@pytest.mark.parametrize(("wrong", "expected"), [(0, "holds"), (1, "holds"), (20, "fails")])
def test_claim_l6b_tests_error_count_against_published_zero(
    published_summary, create_samples, wrong, expected
):
    cell = "algorithm == 'li2025/see' and family == 'unique' and K == 10 and delta == 1e-3"
    assert (
        compute_verdict("L6b", create_samples(replace_values(published_summary, cell, wrong=wrong)))
        == expected
    )


@pytest.mark.parametrize(("capped", "expected"), [(400, "holds"), (355, "inconclusive"), (290, "fails")])
def test_claim_l8_tests_capped_count_against_published_rate(
    published_summary, create_samples, capped, expected
):
    cells = published_summary.query("experiment == 'li2025_tables'").assign(undecided=capped)
    assert compute_verdict("L8", create_samples(cells)) == expected


@pytest.mark.parametrize(
    ("sweep_start", "expected"), [(37, "illustrated"), (11, "inconclusive"), (60, "inconclusive")]
)
def test_claim_t4_reads_forced_exploration_start_from_traces(
    published_summary, create_samples, sweep_start, expected
):
    pulled_arms = np.zeros(80, int)
    pulled_arms[:10] = pulled_arms[sweep_start - 1 : sweep_start + 9] = range(10)
    samples = create_samples(published_summary[:1])
    (samples.results.directory / "traces").mkdir()
    trace = samples.results.directory / "traces/tabata2023__d_tracking.npz"
    np.savez(trace, means=np.zeros(10), lengths=[80] * 40, arms=np.tile(pulled_arms, 40))
    assert compute_verdict("T4", samples) == expected


@pytest.mark.parametrize(("slope", "expected"), [(1.02, "illustrated"), (1.3, "inconclusive")])
def test_claim_t5_uses_slope_and_ignores_intercept(published_summary, create_samples, slope, expected):
    nats = np.array([40, 100]) * math.log(10)
    cells = create_cells(
        published_summary,
        experiment="small_delta_at_least",
        algorithm="p_tracking",
        stopping="kaufmann_koolen",
        delta=np.exp(-nats),
        K=1,
        L=1,
        lower_bound=20 * nats,
        mean=5000 + slope * 20 * nats,
    )
    assert compute_verdict("T5", create_samples(cells)) == expected


@pytest.mark.parametrize(
    ("wrong", "capped", "expected"),
    [(0, 0, "holds"), (10, 0, "inconclusive"), (25, 0, "fails"), (0, 100, "fails")],
)
def test_claim_t6_tests_wrong_and_undecided_counts_against_delta(
    published_summary, create_samples, wrong, capped, expected
):
    cells = create_cells(
        published_summary,
        experiment="fool_at_least_to_the_end",
        algorithm=["p_tracking", "tabata2023/p_tracking"],
        stopping=["kaufmann_koolen", "tabata_joint"],
        delta=0.1,
        trials=100,
        wrong=[wrong, 90],
        undecided=[capped, 0],
    )
    assert compute_verdict("T6", create_samples(cells)) == expected


@pytest.mark.parametrize(
    ("undecided_count", "expected"),
    [
        (12, ["illustrated", "illustrated", "inconclusive"]),
        (0, ["inconclusive", "inconclusive", "illustrated"]),
    ],
)
def test_nontermination_claims_require_undecided_trials(
    published_summary, create_samples, undecided_count, expected
):
    samples = create_samples(
        create_cells(
            published_summary,
            experiment="constant_arm",
            algorithm=["hdoc", "apgai", "see"],
            undecided=undecided_count,
        )
    )
    assert [compute_verdict(claim, samples) for claim in ("L9a", "L9c", "L9d")] == expected


@pytest.mark.slow
def test_claim_l9b_is_only_illustrated_by_computed_probability(simulate_samples):
    experiment = {"question": "find_one", "threshold": 0.5, "delta": 0.9, "rewards": "gaussian", "sigma": 1}
    experiment |= {"arms": {"constant_arm": [{"normal": [0.65, 1]}, {"values": 0.5}]}}
    experiment |= {"algorithms": "lil_hdoc", "trials": 30, "max_pulls": 5000}
    assert compute_verdict("L9b", simulate_samples(experiments={"constant_arm": experiment})) == "illustrated"
