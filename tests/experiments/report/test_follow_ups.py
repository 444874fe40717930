"""Follow-up trials decide close comparisons, and preserve the significance level of a verdict."""

import math
from functools import partial

import numpy as np
import pytest
from scipy import stats

import goodarms as ga
from goodarms.experiments.analysis.checks import Check, check_at_least, check_less_than
from goodarms.experiments.analysis.samples import LOOK_GROWTH_FACTOR, FollowUpUnavailableError
from goodarms.experiments.analysis.verdicts import SIGNIFICANCE_LEVEL, evaluate_cell_checks
from goodarms.experiments.suites.li2025.nontermination import compute_false_elimination_probability
from goodarms.simulation.estimates import create_constant, estimate_mean

EXPERIMENT = {"question": "find_one", "threshold": 0.5, "delta": 0.01, "rewards": "gaussian", "sigma": 1}
EXPERIMENT |= {"means": [0, 1.5], "algorithms": "hdoc", "trials": 40}


def compute_verdict(gaps, rng):
    """Test the claim that each normal mean in `gaps` is positive, with 30 draws at the first look."""

    def is_positive(draws, look):
        return check_less_than(
            create_constant(0), estimate_mean(draws[: 30 * LOOK_GROWTH_FACTOR**look], None), ""
        )

    return evaluate_cell_checks(
        [partial(is_positive, rng.normal(gap, 1, 30 * 64)) for gap in gaps], "{}", ""
    ).verdict


@pytest.mark.slow
@pytest.mark.parametrize(("gaps", "wrong_verdict"), [([0] * 3, "fails"), ([0, 2, 2], "holds")])
def test_verdict_keeps_significance_level_across_looks(gaps, wrong_verdict):
    rng, repeat_count = np.random.default_rng(0), 400
    wrong_count = [compute_verdict(gaps, rng) for _ in range(repeat_count)].count(wrong_verdict)
    assert 0 < wrong_count <= stats.binom.isf(0.001, repeat_count, SIGNIFICANCE_LEVEL)


@pytest.mark.parametrize(("gap", "expected"), [(0.15, "holds"), (-0.15, "fails")])
def test_verdict_decides_small_gap_with_follow_up_trials(gap, expected):
    rng = np.random.default_rng(0)
    assert {compute_verdict([gap, 2], rng) for _ in range(20)} == {expected}


def test_standard_error_is_paired_within_instance_and_unpaired_between_instances():
    rng = np.random.default_rng(0)
    first = rng.normal(size=50)
    second = first + rng.normal(0.02, 0.1, 50)
    paired = check_less_than(estimate_mean(first, "one"), estimate_mean(second, "one"), "")
    assert paired.p_for == pytest.approx(stats.ttest_rel(first, second, alternative="less").pvalue)
    unpaired = estimate_mean(first, "one") - estimate_mean(second, "another")
    assert unpaired.standard_error == pytest.approx(math.hypot(stats.sem(first), stats.sem(second)))


def test_at_least_corrects_p_values_for_selection():
    checks = [Check("", p, 1 - p) for p in (0.001, 0.002, 0.5, 0.999)]
    assert check_at_least(2, checks, "")[1:3] == pytest.approx((3 * 0.002, 1))
    assert check_at_least(4, checks, "")[1:3] == pytest.approx((0.999, 4 * 0.001))


def test_at_least_has_data_when_inconclusive():
    assert check_at_least(4, [Check("", 0.3, 0.7)] * 12, "").has_data


@pytest.mark.slow
def test_follow_up_trials_equal_those_of_larger_run(simulate_samples):
    samples = simulate_samples(experiments={"mine": EXPERIMENT})
    [row] = samples.list_rows("mine")
    problem = ga.Problem(ga.FindOne(), 0.5, 0.01, rewards=ga.Gaussian(1))
    expected = ga.simulate(problem, [0, 1.5], "hdoc", trials=640)["pulls"]
    assert samples.collect_trials(row, 2)[0].tolist() == expected.tolist()
    assert samples.estimate_mean_pulls(row, 1).value == expected[:160].mean()
    assert samples.summarize_follow_ups()[["trials", "mean"]].to_numpy().tolist() == [[640, expected.mean()]]
    with pytest.raises(FollowUpUnavailableError):
        samples.collect_trials(row, 12)


@pytest.mark.slow
def test_reduced_run_has_no_follow_up_trials(simulate_samples):
    samples = simulate_samples(experiments={"mine": EXPERIMENT}, trial_fraction=0.5)
    with pytest.raises(FollowUpUnavailableError):
        samples.collect_trials(samples.list_rows("mine")[0], 1)


@pytest.mark.slow
def test_nontermination_probability_matches_simulated_critical_value(simulate_samples):
    arms = {"two": [{"normal": [0.65, 1]}, {"values": 0.5}]}
    experiment = {key: value for key, value in EXPERIMENT.items() if key != "means"}
    experiment |= {"arms": arms, "algorithms": "lil_hdoc", "delta": 0.9, "trials": 2, "max_pulls": 5000}
    samples = simulate_samples(experiments={"mine": experiment})
    simulation = samples.get_cell(samples.list_rows("mine")[0]).simulation
    critical_value = stats.norm.ppf(2 * compute_false_elimination_probability(simulation), 0.65, 200**-0.5)
    boundary_trials = ga.simulate(simulation.problem, [critical_value] * 2, "lil_hdoc", 4000, max_pulls=401)
    # The first test is of one arm after 200 rewards, and the second of the other after 201.
    assert (boundary_trials["answer"] == "negative").mean() == pytest.approx(0.25, abs=0.03)
