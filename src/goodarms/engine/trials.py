"""Run a range of trials of one algorithm. This is `simulate` without pandas, so the pipeline's jobs use it too."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from goodarms.engine.algorithm import ResolvedAlgorithm
from goodarms.engine.errors import convert_kernel_errors
from goodarms.engine.instance import Instance, PerArm, create_instance
from goodarms.engine.loop import create_trial_loop
from goodarms.engine.outcomes import Outcomes, create_outcomes
from goodarms.engine.sources import create_source
from goodarms.engine.state import create_run
from goodarms.engine.streams import (
    compute_reward_key,
    compute_rule_key,
    create_reseedable_rng,
    generate_rng_states,
)
from goodarms.problem import Problem
from goodarms.questions import FindOne
from goodarms.questions.decision_rule import NO_ARM, UNDECIDED
from goodarms.rewards import Gaussian
from goodarms.utils.arrays import Floats, Integers
lazy from goodarms.jit.compiler import compile_generator, compile_kernel, convert_compiler_errors

_MAX_BATCH_TRIALS, _MAX_BATCH_ARMS = 4096, 1 << 20  # the second bounds trials × arms
_NO_TRACE = np.zeros((0, 2))

type Columns = dict[str, NDArray]

_kernels: dict[tuple, Callable] = {}


class TrialRunner:
    """One thread's state for the trials of one algorithm on one instance."""

    def __init__(
        self,
        problem: Problem,
        instance: Instance,
        algorithm: ResolvedAlgorithm,
        seed: int,
        shuffle: bool,
        max_pulls: int,
        smaller_deltas: Sequence[float] = (),
    ) -> None:
        rng, self._rng_state = create_reseedable_rng()
        self.run, self.source = create_run(problem, len(instance), rng), create_source(problem, instance)
        self.is_cancelled = np.zeros(1, np.int64)
        self._arguments = algorithm.sampling_rule.arguments, algorithm.stopping_rule.arguments
        self._keys = (
            compute_rule_key(seed, problem, len(instance)),
            compute_reward_key(seed, problem, instance),
        )
        self._deltas = np.array([problem.delta, *smaller_deltas])
        self._options = self._deltas, bool(shuffle), int(max_pulls)
        self._question, self._correct_labels = (
            problem.question,
            problem.compute_correct_labels(instance.means),
        )

    def run_batch(
        self, kernel: Callable, trials: range, trace: Floats = _NO_TRACE, per_arm: bool = False
    ) -> Outcomes:
        """Run `trials`. `trace` receives the arm and reward of each pull of the last one, up to its length."""
        outcomes = create_outcomes(self.run, len(trials) * len(self._deltas), per_arm)
        rule_states, reward_states = (generate_rng_states(key, trials) for key in self._keys)
        streams = self._rng_state, rule_states, reward_states[:, 0].copy()
        with convert_kernel_errors(self.run):
            kernel(
                self.run,
                self.source,
                *self._arguments,
                *streams,
                *self._options,
                self.is_cancelled,
                trace,
                outcomes,
            )
        return outcomes

    def score_outcomes(self, outcomes: Outcomes) -> Columns:
        """Score the answers, and the best guesses of the capped trials."""
        question, identified, is_capped = self._question, outcomes.identified, outcomes.answers == UNDECIDED
        is_correct = question.is_correct(outcomes.answers, identified, *self._correct_labels)
        guesses = question.guess_answers(outcomes.z_scores[is_capped], self.run.decision_rule.max_identified)
        is_guess_correct = is_correct.copy()
        is_guess_correct[is_capped] = question.is_correct(*guesses, *self._correct_labels)
        return {
            "pulls": outcomes.pulls,
            "answer": outcomes.answers.astype(np.int8),
            "arm": identified[:, 0] if identified.size else np.full(len(is_correct), NO_ARM),
            "correct": is_correct,
            "guess_correct": is_guess_correct,
            "identified": identified,
            "times": outcomes.times,
            "counts": outcomes.counts,
        }


def load_kernel(algorithm: ResolvedAlgorithm, compiled: bool = True) -> Callable:
    """Return the algorithm's loop: compiled or from the disk cache, or as plain Python if not `compiled`."""
    key = algorithm.functions, algorithm.shares_sample_paths, bool(compiled)
    if key not in _kernels:
        _kernels[key] = _create_kernel(algorithm, compiled)
    return _kernels[key]


def _compose_loop(algorithm: ResolvedAlgorithm, compiled: bool) -> Callable:
    """Bind the algorithm's rules into the loop. `ResolvedAlgorithm.kernel_key` covers this function by its name."""
    init_sampling, init_stopping = (
        compile_generator(rule.init, bool(rule.plugin_digest))
        if compiled and rule.is_generator
        else rule.init
        for rule in (algorithm.sampling_rule, algorithm.stopping_rule)
    )
    return create_trial_loop(
        init_sampling, init_stopping, algorithm.steps, algorithm.shares_sample_paths, algorithm.is_plugin
    )


def _create_kernel(algorithm: ResolvedAlgorithm, compiled: bool) -> Callable:
    loop = _compose_loop(algorithm, compiled)
    if not compiled:
        return loop
    if not algorithm.is_plugin:
        return _warm_up_kernel(compile_kernel(loop, algorithm.kernel_key), algorithm)
    # A plug-in may read data files or import installed packages, whose changes no cache key would detect.
    with convert_compiler_errors(algorithm.name):
        return _warm_up_kernel(compile_kernel(loop, cache_key=None), algorithm)


def _warm_up_kernel(kernel: Callable, algorithm: ResolvedAlgorithm) -> Callable:
    # Every problem has the same argument types, so an empty batch of any one compiles for all.
    problem = Problem(FindOne(), 0.0, rewards=Gaussian(1))
    TrialRunner(problem, Instance(np.zeros(1)), algorithm, 0, False, 0).run_batch(kernel, range(0))
    return kernel


def run_trials(
    problem: Problem,
    means: PerArm | Instance,
    algorithm: ResolvedAlgorithm,
    trials: range,
    *,
    seed: int,
    shuffle: bool,
    max_pulls: int,
    threads: int = 1,
    compiled: bool = True,
    per_arm: bool = False,
    smaller_deltas: Sequence[float] = (),
) -> Columns:
    """Run and score `trials`.

    The columns are trial, pulls, answer (a key of ANSWERS), correct, guess_correct, arm (the first one identified, or
    NO_ARM), and the two-dimensional identified, times and counts of `Outcomes`. If the algorithm shares sample paths,
    each trial's row is followed by one for each of `smaller_deltas`, which must be descending.
    """
    assert algorithm.shares_sample_paths or not smaller_deltas
    instance, kernel = create_instance(problem, means), load_kernel(algorithm, compiled)
    threads = max(1, min(threads, len(trials))) if compiled else 1
    runners = [
        TrialRunner(problem, instance, algorithm, seed, shuffle, max_pulls, smaller_deltas)
        for _ in range(threads)
    ]
    balanced_size = len(trials) // (1 if threads == 1 else 8 * threads)
    batch_size = max(min(_MAX_BATCH_TRIALS, _MAX_BATCH_ARMS // len(instance), balanced_size), 1)
    starts = iter(range(0, max(len(trials), 1), batch_size))  # `next` is atomic, so the threads can share it
    batches = {}

    def run_batches(runner: TrialRunner) -> None:
        for start in starts:
            outcomes = runner.run_batch(kernel, trials[start : start + batch_size], per_arm=per_arm)
            if runner.is_cancelled[0]:
                return
            batches[start] = runner.score_outcomes(outcomes)

    if compiled:
        _run_in_threads(run_batches, runners)
    else:  # plain Python stays on this thread, for a debugger
        run_batches(runners[0])
    ordered = [batches[start] for start in sorted(batches)]
    columns = {name: np.concatenate([batch.pop(name) for batch in ordered]) for name in list(ordered[0])}
    return {"trial": np.arange(trials.start, trials.stop).repeat(1 + len(smaller_deltas))} | columns


def _run_in_threads(function: Callable[[TrialRunner], None], runners: list[TrialRunner]) -> None:
    # Compiled code does not handle Ctrl-C. So this thread only waits, and then sets the flag that the others poll.
    with ThreadPoolExecutor(len(runners)) as pool:
        try:
            for future in [pool.submit(function, runner) for runner in runners]:
                future.result()
        finally:
            for runner in runners:
                runner.is_cancelled[0] = 1


def trace_trial(
    problem: Problem,
    means: PerArm | Instance,
    algorithm: ResolvedAlgorithm,
    trial: int,
    *,
    seed: int,
    shuffle: bool,
    max_pulls: int,
    compiled: bool = True,
) -> tuple[Integers, Floats]:
    """Return the arm, as an index into `means`, and the standardized reward of each pull of one trial."""
    runner = TrialRunner(problem, create_instance(problem, means), algorithm, seed, shuffle, max_pulls)
    kernel, trials = load_kernel(algorithm, compiled), range(trial, trial + 1)
    # The first pass finds the length, since a buffer of `max_pulls` rows could take gigabytes.
    trace = np.zeros((runner.run_batch(kernel, trials).pulls[0], 2))
    runner.run_batch(kernel, trials, trace)
    return trace[:, 0].astype(np.int64), trace[:, 1]
