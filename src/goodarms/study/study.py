"""`Study`: ask which arm to measure, tell the result, and read the verdict. docs/live-studies.md is the guide."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, SupportsFloat, overload

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd
lazy from matplotlib.figure import Figure

from goodarms.engine.instance import PerArm
from goodarms.exceptions import InvalidArgumentError, ModelViolationError, StudyStateError
from goodarms.methods.algorithm_spec import parse_algorithm_specs
from goodarms.methods.registry import list_proven_algorithms, load_proven_algorithms
from goodarms.problem import Problem, validate_problem
from goodarms.study.advice import Advisor, warn_caller
from goodarms.study.arm_index import ArmIndex
from goodarms.study.arm_table import create_arm_table
from goodarms.study.definition import StudyDefinition
from goodarms.study.events import Batch, Cancellation, Request, Result, Samples
from goodarms.study.frames import MAX_REQUESTS, parse_frame
from goodarms.study.inputs import parse_results, parse_reward, parse_totals
from goodarms.study.migrations.pickles import dump_state, load_state
from goodarms.study.migrations.records import restore_record
from goodarms.study.records import Record, export_record
from goodarms.study.sample_size_estimates import estimate_remaining_pulls
from goodarms.study.state import StudyState
from goodarms.study.transactions import Transactional, run_atomically
from goodarms.study.verdict import Verdict
from goodarms.utils.validation import validate_integer
lazy from goodarms.plotting.arm_table import plot_arm_table


class Study[Arm: Hashable](Transactional):
    """A sequential test on real measurements.

    A call that raises an exception, KeyboardInterrupt included, changes nothing. Several threads may share a study,
    and a copy or a pickle is the same study.

    Parameters
    ----------
    problem : Problem
    arms : iterable of hashable
        The name of every arm that is screened or planned, in a fixed order; at most 1,000,000.
    seed : int, default 0
        The seed of a randomized algorithm.
    algorithm : str, default "scout"
        Any algorithm with a proof. All but Scout take one requested result at a time.
    stopping : str, optional
        Another of the algorithm's stopping rules.
    data : pandas.DataFrame, optional
        Earlier results, or a record, as in `add_data`.

    Raises
    ------
    InvalidArgumentError, DataError
        If an argument, or `data`, is invalid.

    Examples
    --------
    >>> import goodarms as ga
    >>> study = ga.Study(ga.Problem(ga.FindOne(), 0.5, rewards=ga.Bernoulli()), ["a", "b"])
    >>> while study.verdict.answer == "undecided":
    ...     arm = study.ask()
    ...     study.tell(arm, arm == "b")
    >>> study.verdict.arm
    'b'
    """

    def __init__(
        self,
        problem: Problem,
        arms: Iterable[Arm],
        seed: int = 0,
        algorithm: str = "scout",
        *,
        stopping: str | None = None,
        data: pd.DataFrame | None = None,
    ) -> None:
        validate_problem(problem)
        self._index = ArmIndex(arms)
        self.problem, self.arms = problem, self._index.names
        problem.validate_arm_count(len(self.arms))
        spec, *other_specs = parse_algorithm_specs(algorithm)
        if other_specs or spec.name not in load_proven_algorithms():
            raise InvalidArgumentError(
                f"a live study needs an algorithm with a proof, got {algorithm!r}. "
                f"Use one of: {', '.join(list_proven_algorithms(problem))}"
            )
        resolved = replace(spec, stopping=spec.stopping or stopping).resolve_rules(problem)
        self._definition = StudyDefinition(problem, self.arms, resolved, validate_integer("seed", seed, 0))
        super().__init__(StudyState(self._definition))
        self._algorithm, self._stopping, self._advisor = algorithm, stopping, Advisor()
        if data is not None:
            self.add_data(data)
        if problem.delta > 0.5:
            warn_caller(
                f"delta = {problem.delta:g} allows a wrong verdict with probability {problem.delta:g}: delta is the "
                f"error probability, not the confidence. For that confidence, pass delta={1 - problem.delta:.6g}"
            )

    @run_atomically
    def __repr__(self) -> str:
        return f"<Study of {len(self.arms)} arms, with {self._state.totals.result_count} results>"

    @run_atomically
    def __reduce__(self) -> tuple:
        arguments = self.problem, self.arms, self._definition.seed, self._algorithm
        return (partial(Study, stopping=self._stopping), arguments, dump_state(self._state))

    @run_atomically
    def __setstate__(self, stored: dict[str, Any] | tuple) -> None:
        self._state = load_state(self._definition, self._index, stored)

    @property
    @run_atomically
    def verdict(self) -> Verdict:
        """The verdict on all the results so far. Reading it is a look, and an answer is final.

        It is wrong with probability at most δ. The intervals of `table` are a separate guarantee.

        Raises
        ------
        ModelViolationError
            If the results clearly contradict σ.
        """
        return self._read_verdict()

    @overload
    def ask(self, /, n: None = None, *, among: Iterable[Arm] | None = None) -> Arm: ...
    @overload
    def ask(self, /, n: int, *, among: Iterable[Arm] | None = None) -> list[Arm]: ...
    @run_atomically
    def ask(self, n: int | None = None, *, among: Iterable[Arm] | None = None) -> Arm | list[Arm]:
        """Read the verdict, and request measurements. Each is pending until it is told or cancelled.

        Parameters
        ----------
        n : int, optional
            The number of measurements, at most 1,000,000.
        among : iterable of hashable, optional
            The arms that can be measured now, if not all can.

        Returns
        -------
        hashable or list
            The arm to measure next or, given `n`, a list of `n` arms, which may repeat.

        Raises
        ------
        StudyStateError
            If the study has an answer, or the algorithm cannot serve this request.
        ModelViolationError
            As for `verdict`.
        """
        if (verdict := self._read_verdict()).answer != "undecided":
            raise StudyStateError(f"the study is over. {verdict.statement}")
        state, count = self._state, 1 if n is None else validate_integer("n", n, 0)
        if count > MAX_REQUESTS:
            raise InvalidArgumentError(f"n must be at most {MAX_REQUESTS:,}, got {count:,}")
        available = None if among is None else self._index.parse_among(among)
        required = state.evaluator.list_required_pulls()
        if available is not None:
            required = [arm for arm in required if arm in available]
        arms = state.scheduler.select_arms(count, available, required[:count])
        self._advisor.issue_warnings(state)
        if arms:
            state.append_event(Request(state.totals.request_count, arms))
        return self.arms[arms[0]] if n is None else [self.arms[arm] for arm in arms]

    @run_atomically
    def tell(self, arm: Arm, reward: SupportsFloat) -> None:
        """Record a result. It answers the oldest pending ask for `arm`, if there is one.

        Results are evaluated together, when the verdict is next read. Do not read it between unrequested results
        whose order depends on their values, as in a sorted sheet.

        Raises
        ------
        InvalidArgumentError, DataError
            If `arm` is unknown, or `reward` is invalid under the reward model.
        StudyStateError
            If the algorithm takes only requested results, and this is not the next one.
        """
        self._append_result(self._index.get_index(arm), parse_reward(self.problem, reward))

    @run_atomically
    def tell_missing(self, arm: Arm) -> None:
        """Record a measurement of `arm` whose result is lost. It counts as the worst case for either answer.

        Raises
        ------
        DataError
            Under a Gaussian model, which has no worst case.
        """
        self._append_result(self._index.get_index(arm), math.nan)

    @run_atomically
    def cancel(self, arm: Arm) -> None:
        """Withdraw the oldest pending ask for `arm`, which was never measured. For a lost result, use `tell_missing`.

        Raises
        ------
        StudyStateError
            If no ask for `arm` is pending.
        """
        index = self._index.get_index(arm)
        if (request_id := self._state.totals.get_oldest_request(index)) is None:
            raise StudyStateError(f"no ask for arm {arm!r} is pending")
        if not self._state.is_decided:  # the verdict fixes the pending asks
            self._state.append_event(Cancellation(index, request_id))

    @run_atomically
    def list_pending(self) -> list[Arm]:
        """Return the arm of each ask that has not been told or cancelled, in the order of `arms`."""
        return [self.arms[arm] for arm in self._state.totals.list_pending()]

    @run_atomically
    def add_data(self, data: pd.DataFrame) -> None:
        """Add results from a table, or restore a record and read its verdict.

        Parameters
        ----------
        data : pandas.DataFrame
            One result per row, in any order, in the columns `arm` and `reward`; a null reward is missing. Or a
            record from `observations`, which only an empty study accepts.

        Raises
        ------
        DataError
            If a row is invalid, or stands for several results.
        """
        parsed = parse_frame(self.problem, self._index, data)
        if isinstance(parsed, Record):
            self._restore_record(parsed)
        else:
            self._append_batches([parsed])

    @run_atomically
    def add_results(self, results: Mapping[Arm, ArrayLike] | pd.DataFrame) -> None:
        """Add results from a mapping of each arm to a sequence of them. A null or masked entry is missing.

        Raises
        ------
        DataError
            If a result is invalid under the reward model.
        """
        self._append_batches(parse_results(self.problem, self._index, results))

    @run_atomically
    def add_totals(
        self,
        counts: PerArm | None,
        sums: PerArm | None,
        missing: PerArm | None = None,
        *,
        sds: PerArm | None = None,
    ) -> None:
        """Add results as totals. Each argument is a sequence in the order of `arms`, or a Series or dict by arm.

        Parameters
        ----------
        counts, sums
            Each arm's number of results, and their sum. Every arm with results needs a sum.
        missing : optional
            Each arm's number of lost results.
        sds : optional
            The results' sample sds. `Gaussian()` needs them, and `Bounded` gains from them.

        Raises
        ------
        DataError
            If an arm's totals are impossible under the reward model.
        """
        self._append_batches(parse_totals(self.problem, self._index, counts, sums, missing, sds))

    @run_atomically
    def observations(self) -> pd.DataFrame:
        """Return the record: a row per result, total or pending ask. Passed as `data`, it rebuilds this study."""
        return export_record(self._state)

    @run_atomically
    def table(self) -> pd.DataFrame:
        """Describe each arm, without reading the verdict.

        Returns
        -------
        pandas.DataFrame
            The columns `arm`, `count`, `missing`, `pending` and `mean`; the confidence interval `low` and `high`; and
            the log e-values `evidence_good` and `evidence_bad`. All the intervals hold together, at all times, with
            probability at least 1 − δ. The verdict has its own δ, so both hold with probability at least 1 − 2δ.
        """
        return create_arm_table(self._state.totals, self.arms)

    @run_atomically
    def plot(self) -> Figure:
        """Read the verdict, and return a figure of it and of `table`."""
        evaluator = self._state.take_look()
        title = f"no verdict: {evaluator.violation}" if evaluator.violation else evaluator.verdict.statement
        return plot_arm_table(create_arm_table(self._state.totals, self.arms), self.problem, title)

    @run_atomically
    def remaining(self) -> float:
        """Read the verdict, and estimate the measurements that Scout still needs if the sample means are the true ones.

        The estimate is 0 once there is an answer.
        """
        state, evaluator = self._state, self._state.take_look()
        if state.is_decided:
            return 0.0
        if evaluator.verdict.too_few_results:
            return float(max(1, len(evaluator.list_required_pulls())))
        estimate = float(max(1, np.ceil(estimate_remaining_pulls(state.totals).sum())))
        return min(estimate, state.scheduler.compute_max_remaining())

    @run_atomically
    def most_remaining(self) -> float:
        """Read the verdict, and return the most measurements that Scout can still need if none goes missing.

        The bound is 0 once there is an answer. It is infinite without a tolerance, and under `Gaussian()`.
        """
        self._state.take_look()
        return 0.0 if self._state.is_decided else self._state.scheduler.compute_max_remaining()

    def _read_verdict(self) -> Verdict:
        evaluator = self._state.take_look()
        if evaluator.violation:
            raise ModelViolationError(f"no verdict: {evaluator.violation}")
        return evaluator.verdict

    def _append_result(self, arm: int, reward: float) -> None:
        state = self._state
        state.append_event(
            Result(arm, reward, None if state.is_decided else state.totals.get_oldest_request(arm))
        )

    def _append_batches(self, batches: Sequence[Batch | Samples]) -> None:
        for batch in batches:
            if len(batch.arms):
                self._state.append_event(batch)
            else:
                self._state.scheduler.validate_event(batch)

    def _restore_record(self, record: Record) -> None:
        if self._state.events:
            raise StudyStateError(
                "data is a record from observations(), and this study is not empty, so results could count twice. "
                "Rebuild with Study(problem, arms, data=record), or pass only new results, as `arm` and `reward`"
            )
        self._state = restore_record(self._definition, record)
