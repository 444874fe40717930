"""The scheduler for order-invariant rules, such as Scout's. It takes any number of results, in any order."""

from collections.abc import Iterable, Set

import numpy as np

from goodarms.engine.state import floats, get_hypothesis, integers
from goodarms.inference.boundary import create_boundary
from goodarms.inference.confidence_sequences import compute_log_e_values
from goodarms.inference.mixture import ABOVE, BELOW
from goodarms.questions.decision_rule import POSITIVE, UNDECIDED
from goodarms.study.arm_set import ArmSet
from goodarms.study.batch_kernel import BatchState, create_batch_kernel
from goodarms.study.definition import StudyDefinition
from goodarms.study.events import Event, Request
from goodarms.study.sample_size_estimates import compute_max_remaining
from goodarms.study.totals import ArmTotals
from goodarms.utils.arrays import Integers

# In plain Python. The first selection may sort every arm, and a decision may scan them all.
_SECONDS_PER_UPDATE, _SECONDS_PER_SORTED_ARM, _SECONDS_PER_SCANNED_ARM = 1e-3, 2e-4, 5e-6
_MAX_SELECTIONS_PER_CALL = 10_000  # Python handles signals only between kernel calls
_RESULTS_PER_OVERDUE_REQUEST = 50  # a lower ratio slows studies whose results arrive with a steady lag


class BatchScheduler:
    """A `Scheduler` that updates the rules lazily, and only for the arms that have changed."""

    def __init__(self, definition: StudyDefinition, totals: ArmTotals) -> None:
        algorithm, run = definition.algorithm, definition.create_run()
        if run.states.size:
            run = run._replace(states=totals.update_states())
        self._totals, self._run, self._kernel = totals, run, create_batch_kernel(algorithm.steps)
        # The setup stays in Python, which must own the views into the workspace.
        self._state = BatchState(
            algorithm.sampling_rule.init(run, *algorithm.sampling_rule.arguments),
            algorithm.stopping_rule.init(run, *algorithm.stopping_rule.arguments),
            create_boundary(
                run.workspace, get_hypothesis(run, BELOW), run.decision_rule.log_critical_value_good
            ),
            definition.problem.rewards.is_bounded,
            totals.counts,
            totals.sums,
            totals.pending,
            totals.missing,
            overdue=floats(run, run.K),
            labels=integers(run, run.K),
            expected_state=floats(run, run.states.shape[1]),
        )
        self._stale_arms = ArmSet()
        self._requested_arms: set[int] = set()  # includes every arm with a pending or an overdue request
        self._answer, self._has_selected, self._has_overdue = UNDECIDED, False, False

    def validate_event(self, event: Event) -> None:
        """Every event is valid."""

    def observe_event(self, event: Event, changed_arms: Iterable[int] | Integers) -> None:
        self._stale_arms.add_arms(changed_arms)
        if isinstance(event, Request):
            self._requested_arms.update(changed_arms)

    def select_arms(self, count: int, available: Set[int] | None, required: list[int]) -> tuple[int, ...]:
        self._update_overdue_requests()
        # Each selection must see the earlier ones as pending. The caller's Request then makes that permanent.
        for arm in required:
            self._totals.pending[arm] += 1
            self._stale_arms.add_arms((arm,))
        self._refresh_stale_arms()
        if available:
            unavailable = np.setdiff1d(np.arange(self._run.K), list(available))
            self._set_active(unavailable, False)
        selected = np.empty(count - len(required), np.int64)
        for start in range(0, len(selected), _MAX_SELECTIONS_PER_CALL):
            self._call_kernel(selected[start : start + _MAX_SELECTIONS_PER_CALL], is_selecting=True)
            self._has_selected = True
        if available:
            self._set_active(unavailable, True)
        np.subtract.at(self._totals.pending, selected, 1.0)
        for arm in required:
            self._totals.pending[arm] -= 1
        return (*required, *selected.tolist()) if required else tuple(selected.tolist())

    def decide(self) -> tuple[int, list[int]]:
        """If more arms are labeled good than the question asks for, those with the largest e-values are identified."""
        self._refresh_stale_arms()
        run, totals = self._run, self._totals
        if self._answer != POSITIVE or not run.decision_rule.max_identified:
            return self._answer, []
        arms = np.flatnonzero(run.labels == POSITIVE)
        if len(arms) > 1:
            rows = totals.compute_sum_bounds()[arms], totals.update_states()[arms]
            log_e_values = compute_log_e_values(
                totals.problem.rewards, *rows, get_hypothesis(run, ABOVE).null_mean
            )
            arms = arms[np.argsort(-log_e_values[:, 0], kind="stable")]
        return POSITIVE, arms[: run.decision_rule.max_identified].tolist()

    def get_labels(self, arms: Integers) -> Integers:
        return self._state.labels[arms]

    def compute_max_remaining(self) -> float:
        return compute_max_remaining(self._totals)

    def _update_overdue_requests(self) -> None:
        """Mark the pending requests as overdue while they are few relative to the results, and else unmark them.

        The sampling rule skips an arm that its pending results are expected to classify. If they never arrive, it
        would do so forever. The condition depends only on the totals, so a restored study makes the same choices.
        """
        totals, overdue = self._totals, self._state.overdue
        is_overdue = totals.pending_count * _RESULTS_PER_OVERDUE_REQUEST <= totals.result_count
        if self._state.is_bounded and (is_overdue or self._has_overdue):
            for arm in self._requested_arms:
                if (count := totals.pending.item(arm) * is_overdue) != overdue.item(arm):
                    overdue[arm] = count
                    self._stale_arms.add_arms((arm,))
            self._requested_arms = {arm for arm in self._requested_arms if totals.pending.item(arm)}
        self._has_overdue = is_overdue

    def _set_active(self, arms: Integers, is_active: bool) -> None:
        """Set whether the sampling rule may select `arms`."""
        self._run.active[arms] = is_active
        self._call_kernel(arms, is_selecting=False)

    def _refresh_stale_arms(self) -> None:
        if self._stale_arms:
            self._totals.update_states()
            self._answer = self._call_kernel(self._stale_arms.pop_all(), is_selecting=False)

    def _call_kernel(self, arms: Integers, is_selecting: bool) -> int:
        seconds_per_arm = (
            _SECONDS_PER_SORTED_ARM * (not self._has_selected) if is_selecting else _SECONDS_PER_SCANNED_ARM
        )
        seconds = len(arms) * _SECONDS_PER_UPDATE + self._run.K * seconds_per_arm
        return self._kernel(self._run, self._state, arms, is_selecting, estimated_seconds=seconds)
