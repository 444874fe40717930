"""Each arm's running totals and pending requests, as a fold over the events."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from goodarms.inference.e_processes import E_PROCESSES, get_e_process, update_state
from goodarms.inference.sub_gaussian_test import find_model_violation, is_testable
from goodarms.inference.summary import bound_sums
from goodarms.jit.tiered import TieredKernel
from goodarms.problem import Problem
from goodarms.study.events import Batch, Cancellation, Request, Result, Samples
from goodarms.study.pending import PendingRequests
from goodarms.utils.arrays import Floats, Integers

_CHUNK_ROWS = 1 << 18  # bounds the temporary arrays of a batch
_SECONDS_PER_STATE_ENTRY = 5e-6  # for each result, in plain Python


class ArmTotals:
    """The statistics of every arm, on the standard scale."""

    def __init__(self, problem: Problem, arm_count: int) -> None:
        self.problem, self._e_process = problem, get_e_process(problem.rewards)
        self.counts, self.sums, self.pending, self.missing = np.zeros((4, arm_count))
        self.result_count = self.pending_count = self.request_count = 0  # over all arms
        # Each arm's single results in the user's units, if they can refute the model.
        self.samples: defaultdict[int, array[float]] = defaultdict(lambda: array("d"))
        self.is_testable = is_testable(problem.rewards)
        self._requests = PendingRequests(arm_count)
        self._states = np.zeros((arm_count, self._e_process.state_size))
        self._queued_groups: list[tuple[int, float, float, float]] = []  # single results not yet in `_states`
        self._queued_means: list[float] = []

    def apply_event(
        self, event: Request | Cancellation | Result | Batch | Samples
    ) -> Iterable[int] | Integers:
        """Update the totals, and return the arms that have changed, which may repeat."""
        match event:  # class patterns without arguments are several times faster
            case Request():
                return self._add_request(event)
            case Result():
                if event.request_id is not None:
                    self._close_request(event.arm, event.request_id)
                self._add_result(event.arm, event.reward)
                return (event.arm,)
            case Cancellation():
                self._close_request(event.arm, event.request_id)
                return (event.arm,)
            case Samples():
                self._add_samples(event)
            case Batch():
                for start in range(0, len(event.arms), _CHUNK_ROWS):
                    self._add_batch(event.select_rows(slice(start, start + _CHUNK_ROWS)))
        return event.arms

    def get_oldest_request(self, arm: int) -> int | None:
        """Return the id of the oldest pending request for `arm`, or None."""
        return self._requests.get_oldest(arm)

    def list_pending(self) -> list[int]:
        """Return the arm of each pending request, in ascending order."""
        return np.repeat(np.arange(len(self.pending)), self.pending.astype(np.int64)).tolist()

    def compute_sum_bounds(self) -> Floats:
        """Return a row per arm: its `pull_count`, `min_sum` and `max_sum`, given its pending and missing results."""
        is_bounded = self.problem.rewards.is_bounded
        return np.column_stack(bound_sums(self.counts, self.sums, self.pending + self.missing, is_bounded))

    def update_states(self) -> Floats:
        """Return the e-process's state of each arm, after adding the queued results in one call."""
        if self._queued_means:
            self._add_to_states(np.array(self._queued_groups, np.float64), np.array(self._queued_means))
            self._queued_groups, self._queued_means = [], []
        return self._states

    def find_violation(self, arms: Iterable[int]) -> str | None:
        """Describe how the single results of `arms` contradict the reward model, if they do."""
        return find_model_violation(
            self.problem.rewards, [np.array(self.samples.get(arm, ())) for arm in arms]
        )

    def _add_request(self, request: Request) -> Iterable[int]:
        arms = request.arms
        counts = Counter(arms) if len(arms) > 1 else {arms[0]: 1}
        for arm, count in counts.items():
            self.pending[arm] += count
        self._requests.add_request(request)
        self.pending_count += len(arms)
        self.request_count = request.first_id + len(arms)
        return counts.keys()

    def _close_request(self, arm: int, request_id: int) -> None:
        oldest_id = self._requests.pop_oldest(arm)
        assert request_id == oldest_id
        self.pending[arm] -= 1
        self.pending_count -= 1

    def _close_oldest_requests(self, arms: Integers, counts: Floats | Integers) -> None:
        """Close as many pending requests of each of `arms` as it has results in `counts`."""
        for row in np.flatnonzero(self.pending[arms]).tolist() if self.pending_count else ():
            arm = arms.item(row)
            count = int(min(counts.item(row), self.pending.item(arm)))
            for _ in range(count):
                self._requests.pop_oldest(arm)
            self.pending[arm] -= count
            self.pending_count -= count

    def _add_result(self, arm: int, reward: float) -> None:
        if math.isnan(reward):
            self.missing[arm] += 1
            return
        standard_reward = self.problem.standardize(reward)
        self.counts[arm] += 1
        self.sums[arm] += standard_reward
        self.result_count += 1
        if self._e_process.state_size:
            self._queued_groups.append((arm, 1.0, 1.0, 0.0))
            self._queued_means.append(standard_reward)
        if self.is_testable:
            self.samples[arm].append(reward)

    def _add_samples(self, samples: Samples) -> None:
        arms, counts, rewards = samples
        starts = counts.cumsum() - counts
        self._close_oldest_requests(arms, counts)
        self._add_sums(arms, counts.astype(np.float64), np.add.reduceat(rewards, starts))
        if self._e_process.state_size:
            self.update_states()
            groups = np.column_stack([arms, counts, np.ones(len(arms)), np.zeros(len(arms))])
            self._add_to_states(groups, self.problem.standardize(rewards))
        if self.is_testable:
            for arm, start, count in zip(arms.tolist(), starts.tolist(), counts.tolist(), strict=True):
                self.samples[arm].frombytes(rewards[start : start + count].tobytes())

    def _add_batch(self, batch: Batch) -> None:
        self._close_oldest_requests(batch.arms, batch.counts)
        if (is_missing := np.isnan(batch.sums)).any():
            np.add.at(self.missing, batch.arms[is_missing], batch.counts[is_missing])
            batch = batch.select_rows(~is_missing)
        arms, counts, sums, sds, is_total, _ = batch
        self._add_sums(arms, counts, sums)
        if self._e_process.state_size:
            self.update_states()
            scatters = self.problem.rewards.compute_scatters(sums, counts, sds)
            groups = np.column_stack([arms, np.ones(len(arms)), counts, scatters])
            self._add_to_states(groups, self.problem.standardize(sums / counts))
        if self.is_testable:
            for arm, reward in zip(arms[~is_total].tolist(), sums[~is_total].tolist(), strict=True):
                self.samples[arm].append(reward)

    def _add_sums(self, arms: Integers, counts: Floats, sums: Floats) -> None:
        problem = self.problem
        standard_sums = problem.rewards.standardize_sums(
            sums, counts, problem.threshold, problem.good == "above"
        )
        np.add.at(self.counts, arms, counts)
        np.add.at(self.sums, arms, standard_sums)
        self.result_count += int(counts.sum())

    def _add_to_states(self, groups: Floats, means: Floats) -> None:
        seconds = len(means) * self._e_process.state_size * _SECONDS_PER_STATE_ENTRY
        e_process, origin = E_PROCESSES.index(self._e_process), self.problem.standardize(0.0)
        _KERNEL(e_process, self._states, origin, groups, means, estimated_seconds=seconds)


def _update_arm_states(e_process: int, states: Floats, origin: float, groups: Floats, means: Floats) -> None:
    """Add `means` to the states. A row of `groups` is (arm, number of means, count and scatter of each)."""
    start = 0
    for group in groups:
        stop = start + int(group[1])
        for mean in means[start:stop]:
            update_state(e_process, states[int(group[0])], group[2], mean, group[3], origin)
        start = stop


_KERNEL = TieredKernel(_update_arm_states)
