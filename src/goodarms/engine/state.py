"""The state of one trial, as sampling and stopping rules see it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from goodarms.inference.e_processes import E_PROCESSES, compute_statistic, get_e_process, update_state
from goodarms.inference.families import FAMILIES, get_family
from goodarms.inference.mixture import Hypothesis
from goodarms.inference.summary import COUNT, SUM, ArmSummary
from goodarms.jit.decorators import expose_record, jit_callable, jit_inline, jit_setup
from goodarms.jit.workspace import (
    Workspace,
    allocate_floats,
    allocate_integers,
    create_workspace,
    reset_workspace,
)
from goodarms.problem import Problem
from goodarms.questions import FindOne
from goodarms.questions.decision_rule import UNDECIDED, DecisionRule
from goodarms.utils.arrays import Floats, Integers

_WORKSPACE_PER_ARM = 64
_PROGRESS_DTYPE = np.dtype(
    [
        ("pulls", np.int64),  # n, the pulls so far; the papers' t is n + 1
        ("arm", np.int64),  # of the last pull
        ("reward", np.float64),  # of the last pull
        ("answer", np.int64),
        ("is_finished", np.int64),  # set after a plug-in's trial, so that its generators return
        ("good_count", np.int64),  # the arms that the stopping rule has classified
        ("bad_count", np.int64),
        ("identified_count", np.int64),  # the filled rows of `Run.identified`
    ],
    align=True,
)


@expose_record("now", field="progress")
class Run(NamedTuple):
    """A trial in progress. Rewards are standardized, so an arm is good if its mean is at least `threshold`.

    docs/plugins.md lists the fields that a plug-in may use.
    """

    K: int
    L: int
    threshold: float
    tolerance: float  # an arm is tested for good against ξ − tolerance, and for bad against ξ + tolerance
    delta: float
    sigma: float  # the sub-Gaussian constant
    gaussian: bool  # for plug-ins; built-in rules use `family`
    find_one: bool  # for plug-ins; built-in rules use `decision_rule`
    family: int  # an index into FAMILIES
    e_process: int  # an index into E_PROCESSES
    origin: float  # the user's 0, standardized
    decision_rule: DecisionRule
    counts: Integers
    sums: Floats  # under Gaussian(), `sums` and `means` are in units of the arm's own root mean square
    means: Floats  # 0 until the arm is pulled
    states: Floats  # the e-process's, a row per arm
    labels: Integers  # POSITIVE or NEGATIVE while the stopping rule classifies the arm as good or bad
    active: Integers  # 0 for an arm that is eliminated or unavailable, and otherwise 1
    identified: Integers  # a row per identified arm: the arm, and the pull count at that time
    progress: NDArray  # one record of _PROGRESS_DTYPE; use it as `now`
    rng: np.random.Generator  # for the rules' own randomness; rewards have another stream
    workspace: Workspace

    @property
    def now(self) -> Any:
        """The scalars that change with each pull. Do not keep it in a variable across a `yield`: numba copies it."""
        return self.progress[0]


_DELTA_INDEX = Run._fields.index("delta")
_NEXT_INDEX = _DELTA_INDEX + 1


def create_run(problem: Problem, arm_count: int, rng: np.random.Generator | None = None) -> Run:
    """Return the initial state of a trial. A deterministic rule needs no `rng`, which doubles a kernel's call cost."""
    rewards, decision_rule = problem.rewards, problem.create_decision_rule(arm_count)
    e_process = get_e_process(rewards)
    return Run(
        K=arm_count,
        L=problem.question.L,
        threshold=problem.standard_threshold,
        tolerance=problem.standard_tolerance,
        delta=problem.delta,
        sigma=rewards.standard_sigma,
        gaussian=not rewards.is_bounded,
        find_one=isinstance(problem.question, FindOne),
        family=FAMILIES.index(get_family(rewards)),
        e_process=E_PROCESSES.index(e_process),
        origin=problem.standardize(0.0),
        decision_rule=decision_rule,
        counts=np.zeros(arm_count, np.int64),
        sums=np.zeros(arm_count),
        means=np.zeros(arm_count),
        states=np.zeros((arm_count, e_process.state_size)),
        labels=np.zeros(arm_count, np.int64),
        active=np.ones(arm_count, np.int64),
        identified=np.zeros((decision_rule.max_identified, 2), np.int64),
        progress=np.zeros(1, np.dtype((np.record, _PROGRESS_DTYPE), align=True)),
        rng=rng,  # type: ignore[arg-type]
        workspace=create_workspace(_WORKSPACE_PER_ARM * (arm_count + 256)),
    )


@jit_inline
def reset_run(run: Run) -> None:
    """Restore the initial state, for the next trial."""
    for arm in range(run.K):
        for index in range(run.states.shape[1] if run.counts[arm] else 0):
            run.states[arm, index] = 0.0
        run.counts[arm], run.sums[arm], run.means[arm] = 0, 0.0, 0.0
        run.labels[arm], run.active[arm] = UNDECIDED, 1
    now = run.now
    now.pulls = now.good_count = now.bad_count = now.identified_count = now.is_finished = 0
    now.answer = UNDECIDED
    reset_workspace(run.workspace)


@jit_setup
def replace_delta(run: Run, delta: float) -> Run:
    """Return `run._replace(delta=delta)`, which numba cannot compile. `decision_rule` is unchanged."""
    return Run(*(run[:_DELTA_INDEX] + (delta,) + run[_NEXT_INDEX:]))  # type: ignore[arg-type]  # noqa: RUF005


@jit_inline
def record_reward(run: Run, arm: int, reward: float) -> None:
    """Add a standardized reward to the statistics of `arm`."""
    count, total = run.counts[arm] + 1, run.sums[arm] + reward
    if run.states.shape[1]:
        total = _update_arm_state(run.e_process, arm, run.states[arm], reward, run.origin, run.threshold)
    run.counts[arm], run.sums[arm], run.means[arm] = count, total, total / count
    run.now.pulls += 1
    run.now.arm, run.now.reward = arm, reward


@jit_callable
def _update_arm_state(
    e_process: int, arm: int, state: Floats, reward: float, origin: float, threshold: float
) -> float:
    """Add `reward` to the arm's state, and return the sum for `Run.sums`, which has the test statistic's scale."""
    update_state(e_process, state, 1.0, reward, 0.0, origin)
    count, total = state[COUNT], state[SUM]
    centered_sum = total - count * threshold
    statistic = compute_statistic(e_process, ArmSummary(arm, count, total, total, state), centered_sum)
    return total if statistic == centered_sum else count * threshold + statistic


@jit_inline
def summarize_arm(run: Run, arm: int) -> ArmSummary:
    """Return the sufficient statistics of `arm`. In a trial no reward is missing, so both sums are equal."""
    state = run.states[arm]
    total = state[SUM] if len(state) else run.sums[arm]
    return ArmSummary(arm, float(run.counts[arm]), total, total, state)


@jit_inline
def get_hypothesis(run: Run, side: float) -> Hypothesis:
    """Return the test that an arm is good (ABOVE) or bad (BELOW). The tolerance moves the null mean away from it."""
    return Hypothesis(run.e_process, run.sigma, run.threshold - side * run.tolerance, side)


@jit_setup
def floats(run: Run, size: int) -> Floats:
    """Allocate `size` floats, set to 0, that last until the trial ends. Call it before the rule's loop."""
    return allocate_floats(run.workspace, size)


@jit_setup
def integers(run: Run, size: int) -> Integers:
    """Allocate `size` integers, set to 0, that last until the trial ends. Call it before the rule's loop."""
    return allocate_integers(run.workspace, size)
