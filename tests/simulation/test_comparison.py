"""Paired ratios, checked by their coverage and against SciPy's bootstrap."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import goodarms as ga
from goodarms.exceptions import InvalidArgumentError
from goodarms.simulation.comparison import apply_holm_correction, is_dominated
from goodarms.simulation.estimates import LogRatio, average_log_ratios, estimate_paired_log_ratio

PROBLEM = ga.Problem(ga.FindOne(), 0.5, rewards=ga.Gaussian(1))


def sample_paired_pulls(rng, ratio, trial_count=60):
    shared_effect = rng.gamma(2, size=trial_count)
    return ratio * shared_effect * rng.gamma(20, 1 / 20, trial_count), shared_effect


@pytest.mark.slow
def test_paired_log_ratio_interval_has_nominal_coverage_and_matches_bootstrap():
    rng = np.random.default_rng(0)
    intervals = np.array(
        [estimate_paired_log_ratio(*sample_paired_pulls(rng, 1.3)).interval for _ in range(2000)]
    )
    assert 0.92 < np.mean((intervals[:, 1] < 1.3) & (intervals[:, 2] > 1.3)) < 0.97
    numerator, denominator = sample_paired_pulls(rng, 1.3, 2000)
    resampled = stats.bootstrap(
        (numerator, denominator), lambda a, b: a.mean() / b.mean(), paired=True, n_resamples=2000, rng=rng
    )
    assert estimate_paired_log_ratio(numerator, denominator).interval[1:] == pytest.approx(
        resampled.confidence_interval, rel=3e-3
    )


def test_paired_log_ratio_uses_only_shared_trials():
    assert estimate_paired_log_ratio(np.array([2, np.nan, 6]), np.array([1, 50, 3, 900])) == LogRatio(
        np.log(2), 0, 1
    )


def test_average_log_ratios_treats_shared_stream_as_correlated():
    ratios = [LogRatio(0.1, 0.2, 9)] * 2
    assert average_log_ratios(ratios, "aa", is_random=False) == pytest.approx((0.1, 0.2, 9))
    assert average_log_ratios(ratios, "ab", is_random=False) == pytest.approx((0.1, 0.2 / 2**0.5, 18))


def test_holm_correction_adjusts_p_values_and_keeps_nan():
    assert apply_holm_correction([0.04, np.nan, 0.01, 0.03, 0.9]) == pytest.approx(
        [0.09, np.nan, 0.04, 0.09, 0.9], nan_ok=True
    )


def test_is_dominated_flags_outlier_but_not_exponential_tail():
    pulls = np.random.default_rng(0).exponential(100, 200)
    assert is_dominated(np.append(pulls, 5000)) and not is_dominated(pulls)


@pytest.mark.slow
def test_compare_pairs_two_stopping_rules_of_one_sampler():
    trials = ga.simulate(PROBLEM, [0, 0.2, 0.9], ["tas", "scout", "tas[stopping=evalue]"], trials=300)
    pulls = trials.pivot(index="trial", columns="algorithm", values="pulls")
    assert pulls["tas"].corr(pulls["tas[stopping=evalue]"]) > 0.7
    table = ga.compare(trials.sample(frac=1, random_state=0), baseline="tas").set_index("algorithm")
    assert list(table)[:5] == ["mean", "ratio", "low", "high", "p"]
    pd.testing.assert_series_equal(
        table.ratio, (pulls.mean() / pulls["tas"].mean())[table.index], check_names=False
    )
    assert table.high["scout"] < 1 and table.p["scout"] < 1e-6 and np.isnan(table.p["tas"])
    assert ga.compare(trials).set_index("algorithm").ratio["scout"] == 1
    for invalid_trials, message in (
        (pd.concat([trials] * 2), "one instance"),
        (trials[["pulls"]], "list of algorithms"),
    ):
        with pytest.raises(InvalidArgumentError, match=message):
            ga.compare(invalid_trials)
    with pytest.raises(InvalidArgumentError, match=r"baseline must be one of .* got 'apt'"):
        ga.compare(trials, baseline="apt")


@pytest.mark.slow
@pytest.mark.parametrize("question", [ga.FindOne(), ga.AtLeast(2), ga.Find(2), ga.Classify()])
def test_simulate_best_guess_matches_trace(question):
    problem, means = ga.Problem(question, 0.5, 1e-30, rewards=ga.Gaussian(1)), np.array([0.2, 0.4, 0.6, 0.8])
    trials = ga.simulate(problem, means, "uniform", 40, max_pulls=20, per_arm=True)
    for trial in trials.itertuples():
        rewards_by_arm = ga.trace(problem, means, "uniform", trial.trial, max_pulls=20).groupby("arm").reward
        empirically_good = (
            rewards_by_arm.mean()[rewards_by_arm.mean() >= 0.5].sort_values(ascending=False).index.to_numpy()
        )
        identified = empirically_good[: problem.create_decision_rule(4).max_identified]
        is_complete = question != ga.Classify() or len(identified) == 2
        assert trial.guess_correct == (
            len(empirically_good) >= question.L and (means[identified] > 0.5).all() and is_complete
        )
        assert trial.counts.tolist() == rewards_by_arm.size().tolist()
    assert not trials.correct.any() and trials.guess_correct.nunique() == 2
