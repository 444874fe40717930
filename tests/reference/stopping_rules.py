"""The stopping rules. Each is called after every pull, and may set the trial's answer."""

import math

import numpy as np

from reference import formulas


def _check_joint_statistic(trial, statistics, compute_beta):
    """Apply Algorithm 3 of Tabata et al. to both sides."""
    sides = ("positive", 1, trial.K - trial.L + 1), ("negative", -1, trial.L)
    for answer, side, R in sides:
        one_sided_statistics = np.where(side * (trial.means - trial.threshold) > 0, statistics, 0)
        if np.sort(one_sided_statistics)[:R].sum() >= compute_beta(R):
            trial.answer = answer
            return


def check_tabata_joint(trial):
    _check_joint_statistic(
        trial, trial.compute_glr_statistics(), lambda R: formulas.compute_tabata_beta(trial)
    )


def check_kaufmann_koolen(trial):
    penalties = 3 * np.log(1 + np.log(np.maximum(trial.counts, 1)))
    statistics, x = np.maximum(trial.compute_glr_statistics() - penalties, 0), math.log(1 / trial.delta)
    _check_joint_statistic(trial, statistics, lambda R: R * formulas.compute_kaufmann_koolen_c(x / R))


def _classify_arm(trial, arm, is_good):
    trial.active[arm] = False
    trial.good_count += is_good
    trial.bad_count += not is_good
    if trial.good_count == trial.L:
        trial.answer, trial.identified_arm = "positive", arm
    elif trial.bad_count == trial.K - trial.L + 1:
        trial.answer = "negative"


def check_tabata_elimination(trial):
    arm = trial.pulled_arms[-1]
    if trial.t >= trial.K and trial.compute_glr_statistics()[arm] > formulas.compute_tabata_beta(trial):
        _classify_arm(trial, arm, is_good=trial.means[arm] > trial.threshold)


def _check_interval(trial, arm, radius):
    if trial.means[arm] + radius < trial.threshold:
        _classify_arm(trial, arm, is_good=False)
    elif trial.means[arm] - radius >= trial.threshold:
        _classify_arm(trial, arm, is_good=True)


def check_radius(trial):
    arm = trial.pulled_arms[-1]
    _check_interval(trial, arm, formulas.compute_kano_radius(trial, trial.counts[arm]))


def check_lil_radius(trial, offset):
    arm = trial.pulled_arms[-1]
    if trial.n >= 200 * trial.K:
        _check_interval(trial, arm, formulas.compute_lil_radius(trial, trial.counts[arm], offset))


def check_glr(trial, is_exact):
    """Apply the GLR test, with the critical value √W(x) if `is_exact`, else √(x + log x)."""
    x = 2 * math.log(trial.K / trial.delta) + 4 * math.log(math.log(trial.n) + 4) + 1 / 2
    critical_value = math.sqrt(formulas.compute_lambert_w(x) if is_exact else x + math.log(x))
    z_scores = np.sqrt(trial.counts) * (trial.means - trial.threshold) / trial.sigma
    if z_scores.max() > critical_value:
        trial.answer, trial.identified_arm = "positive", int(z_scores.argmax())
    elif (-z_scores).min() > critical_value:
        trial.answer = "negative"


def skip_check(trial):
    """Do nothing. Use it with a sampling rule that sets the answer itself."""
