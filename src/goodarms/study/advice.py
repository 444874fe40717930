"""Warnings about what keeps a study from finishing."""

import math
import os
import warnings
from collections.abc import Hashable, Sequence

import numpy as np

from goodarms.engine.state import create_run, get_hypothesis
from goodarms.inference.e_processes.t_test import estimate_tail_length, is_constant, studentize_sum
from goodarms.inference.mixture import ABOVE, BELOW, create_mixture, is_significant
from goodarms.inference.summary import COUNT, MEAN, SCATTER, ArmSummary
from goodarms.rewards.messages import format_model_option
from goodarms.study.sample_size_estimates import estimate_remaining_pulls, estimate_sds
from goodarms.study.state import StudyState
from goodarms.study.totals import ArmTotals

# A tolerance is suggested for an arm with this many results that seems to need this many more, and this multiple.
_MIN_RESULTS, _MIN_REMAINING, _MIN_REMAINING_RATIO = 300, 5000, 3
_MIN_EQUAL_RESULTS = 5
_MIN_SKEW = 1.0
_MAX_EXAMINED_ARMS = 50


class ToleranceWarning(UserWarning):
    """A study without a tolerance may never end."""


def warn_caller(message: str, category: type[UserWarning] = UserWarning) -> None:
    """Issue a warning at the caller's line outside this package."""
    warnings.warn(message, category, skip_file_prefixes=(os.path.dirname(__file__) + os.sep,))


class Advisor:
    """Issues each kind of warning at most once, when measurements are requested."""

    def __init__(self) -> None:
        self._checks = {_suggest_bounds: UserWarning, _suggest_tolerance: ToleranceWarning}
        self._next_result_count = 1  # checking only as the results double keeps an ask cheap
        self._has_run = self._has_reported_withheld_answer = False

    def issue_warnings(self, state: StudyState) -> None:
        """Warn of anything new that holds up `state`."""
        self._warn_about_pending_requests(state)
        if state.totals.result_count >= self._next_result_count:
            self._next_result_count = 2 * state.totals.result_count
            for check in list(self._checks):
                if message := check(state.totals, state.definition.arms):
                    warn_caller(message, self._checks.pop(check))

    def _warn_about_pending_requests(self, state: StudyState) -> None:
        """They are never issued again: a fast new result would then replace a slow failure that is still running."""
        pending_count, cause = state.totals.pending_count, ""
        if state.evaluator.verdict.awaits_pending and not self._has_reported_withheld_answer:
            self._has_reported_withheld_answer = True
            cause = "the answer is withheld only because asks are pending, and further asks cannot release it"
        elif pending_count and not self._has_run:
            cause = "pending asks were restored from the record, and " + (
                "count as the worst case for either answer, which costs extra pulls"
                if state.definition.problem.rewards.is_bounded
                else "there can be no verdict while any is pending"
            )
        self._has_run = True
        if cause:
            warn_caller(
                f"{cause}. For each arm in study.list_pending() ({pending_count:,} in all), call tell(arm, reward) "
                "when its result arrives, or cancel(arm) if it was never measured"
            )


def _suggest_tolerance(totals: ArmTotals, names: Sequence[Hashable]) -> str | None:
    """Suggest a tolerance, if there is none and an arm is so near the threshold that the study may never end."""
    problem, counts = totals.problem, totals.counts
    if problem.tolerance or counts.max() < _MIN_RESULTS:
        return None
    remaining = estimate_remaining_pulls(totals)
    is_slow = (counts >= _MIN_RESULTS) & (
        remaining >= np.maximum(_MIN_REMAINING, _MIN_REMAINING_RATIO * counts)
    )
    if not is_slow.any():
        return None
    arm, threshold = int((remaining * is_slow).argmax()), problem.standard_threshold
    # Three standard errors classify that arm after about as many results again.
    width = 3 * estimate_sds(totals)[arm] / math.sqrt(counts[arm])
    lowest, highest = problem.rewards.standard_range
    width = min(width, (threshold - lowest) / 2, (highest - threshold) / 2)
    tolerance = float(f"{np.ptp(problem.unstandardize(np.array([threshold, threshold + width]))):.1g}")
    return (
        f"arm {names[arm]!r} is so near the threshold that it may take {float(f'{remaining[arm]:.2g}'):,.0f} more "
        f"results, or never be classified. If an arm within {tolerance:g} of the threshold may get either label, "
        f"set a tolerance of {tolerance:g}. The results so far still count."
    )


def _suggest_bounds(totals: ArmTotals, names: Sequence[Hashable]) -> str | None:
    """Under `Gaussian()`, suggest bounds if an arm's results are constant, or would classify it but for their skew."""
    if totals.problem.rewards.has_known_scale:
        return None
    states = totals.update_states()
    remedy = f"If the values have limits, state those instead: {format_model_option('Bounded(low, high)')}."
    if (is_stuck := (states[:, COUNT] >= _MIN_EQUAL_RESULTS) & is_constant(states.T)).any():
        arm = int(is_stuck.argmax())
        return (
            f"the {states[arm, COUNT]:,.0f} results of arm {names[arm]!r} are all equal. That says nothing about "
            f"their sd, so the arm cannot be classified under a normal model. {remedy}"
        )
    if (skewed_arm := _find_skewed_arm(totals)) is not None:
        return (
            f"arm {names[skewed_arm]!r} is not classified yet: its {states[skewed_arm, COUNT]:,.0f} results look "
            f"skewed, and a few extreme values that have not occurred yet could reverse its sign. {remedy}"
        )
    return None


def _find_skewed_arm(totals: ArmTotals) -> int | None:
    """Return an arm whose e-value is significant without the allowance for skew, but not with it."""
    states, run = totals.update_states(), create_run(totals.problem, len(totals.counts))
    arms = np.flatnonzero(~is_constant(states.T))
    arms = arms[
        np.argsort(-np.abs(states[arms, MEAN]) * states[arms, COUNT] / np.sqrt(states[arms, SCATTER]))
    ]
    rule = run.decision_rule
    for side, log_critical_value in (
        (ABOVE, rule.log_critical_value_good),
        (BELOW, rule.log_critical_value_bad),
    ):
        hypothesis = get_hypothesis(run, side)
        mixture, gaps = create_mixture(run.workspace, hypothesis), states[:, MEAN] - hypothesis.null_mean
        for arm in arms[side * gaps[arms] > 0][:_MAX_EXAMINED_ARMS].tolist():
            count, variance = states[arm, COUNT], states[arm, SCATTER] / states[arm, COUNT]
            if (tail_length := estimate_tail_length(side, states[arm])) < _MIN_SKEW * variance**0.5:
                continue
            summary = ArmSummary(arm, count, totals.sums[arm], totals.sums[arm], states[arm])
            without_allowance, with_allowance = (
                is_significant(
                    mixture,
                    summary,
                    studentize_sum(count, count * gaps[arm], variance, length),
                    log_critical_value,
                )
                for length in (0.0, tail_length)
            )
            if without_allowance and not with_allowance:
                return arm
    return None
