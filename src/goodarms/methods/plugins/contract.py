"""Test a plug-in against the contract in docs/plugins.md.

`checking.check` runs this module as a subprocess, with the paths of the plug-in and of the report as arguments.
"""

import sys
import traceback
from collections.abc import Iterator
from itertools import chain, product
from numbers import Integral
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from goodarms.engine.algorithm import ResolvedAlgorithm
from goodarms.engine.errors import convert_kernel_errors
from goodarms.engine.generator_adapter import Checks, Pulls
from goodarms.engine.instance import create_instance
from goodarms.engine.protocol import Rule
from goodarms.engine.sources import create_source, draw_reward, seed_source
from goodarms.engine.state import Run, create_run
from goodarms.engine.stepping import advance_trial, start_trial
from goodarms.engine.trials import load_kernel, run_trials, trace_trial
from goodarms.exceptions import PluginError
from goodarms.methods.plugins.loading import list_checked_questions, load_plugin_file
from goodarms.methods.plugins.watchdog import Watchdog
from goodarms.problem import Problem
from goodarms.questions import AtLeast, Classify, Find, FindOne
from goodarms.questions.decision_rule import NO_ARM, UNDECIDED
from goodarms.rewards import Bernoulli, Bounded, Gaussian

_QUESTIONS = FindOne(), AtLeast(2), Find(2), Classify()
_REWARD_MODELS = Gaussian(0.5), Bernoulli(), Bounded(0, 1), Gaussian()
_EASY_MEANS = {"positive": [0.1, 0.8, 0.2, 0.9, 0.3], "negative": [0.1, 0.2, 0.15, 0.2, 0.25]}
_MAX_INTERPRETED_PULLS, _MAX_COMPILED_PULLS = 300, 200_000
_SHORT_TIMEOUT, _LONG_TIMEOUT = 10, 120  # in seconds
_ADVERSARIAL_ARM_COUNT, _ADVERSARIAL_TRIAL_COUNT, _ADVERSARIAL_DELTA = 20, 100, 0.1


def find_violations(path: Path, watchdog: Watchdog) -> list[str]:
    """Run the plug-in at `path` on small instances, and return one message per distinct violation."""
    try:
        with watchdog.enforce_timeout(_LONG_TIMEOUT, f"{path} did not finish loading", path):
            plugin, question_names = load_plugin_file(path), list_checked_questions(path)
    except ValueError as error:
        return [str(error)]
    first_occurrences: dict[str, str] = {}
    for question, rewards in product(_QUESTIONS, _REWARD_MODELS):
        problem = Problem(question, 0.5, 0.001, rewards=rewards)
        if question.name in question_names and (algorithms := plugin.resolve_options(problem)):
            try:
                _check_algorithm(problem, next(iter(algorithms.values())), watchdog)
            except ValueError as error:  # the plug-in's compiled code can raise a bare ValueError too
                first_occurrences.setdefault(str(error), f"{question.name} with {rewards.name} rewards")
    return [f"{message} (first seen on {context})" for message, context in first_occurrences.items()]


def _check_algorithm(problem: Problem, algorithm: ResolvedAlgorithm, watchdog: Watchdog) -> None:
    path, hint = Path(algorithm.sampling_rule.init.__code__.co_filename), "does every loop reach a yield?"
    for means in _EASY_MEANS.values():
        message = f"the algorithm did not complete {_MAX_INTERPRETED_PULLS} pulls; {hint}"
        with watchdog.enforce_timeout(_SHORT_TIMEOUT, message, path):
            _check_interpreted_trial(problem, algorithm, means)
    load_kernel(algorithm)
    with watchdog.enforce_timeout(_LONG_TIMEOUT, f"the compiled trials did not terminate; {hint}", path):
        _check_compiled_trials(problem, algorithm)
        if algorithm.stopping == "own":
            _check_error_rate(problem, algorithm)


def _check_compiled_trials(problem: Problem, algorithm: ResolvedAlgorithm) -> None:
    for answer, means in _EASY_MEANS.items():
        compiled_arms, repeated_arms, interpreted_arms = (
            trace_trial(
                problem,
                means,
                algorithm,
                0,
                seed=0,
                shuffle=True,
                max_pulls=_MAX_INTERPRETED_PULLS,
                compiled=compiled,
            )[0]
            for compiled in (True, True, False)
        )
        if not np.array_equal(compiled_arms, repeated_arms):
            raise PluginError("the same seed gives different pulls; draw random numbers from run.rng only")
        if not np.array_equal(compiled_arms, interpreted_arms):
            raise PluginError(
                "compiled and interpreted trials pull different arms; check for a mutated global or an overflow"
            )
        trials = run_trials(
            problem, means, algorithm, range(10), seed=0, shuffle=True, max_pulls=_MAX_COMPILED_PULLS
        )
        if (trials["answer"] == UNDECIDED).any():
            raise PluginError(
                f"the algorithm does not terminate within {_MAX_COMPILED_PULLS:,} pulls on the {answer} instance "
                f"with means {means}; does sample keep pulling the arms that the answer depends on?"
            )
        if trials["correct"].sum() < 9:
            raise PluginError(
                f"the algorithm answers incorrectly on the {answer} instance with means {means}"
            )


def _check_error_rate(problem: Problem, algorithm: ResolvedAlgorithm) -> None:
    """Test the error rate against δ on an adversarial instance, where every positive answer is incorrect."""
    problem = Problem(problem.question, 0.5, _ADVERSARIAL_DELTA, rewards=problem.rewards)
    means = [0.49] * _ADVERSARIAL_ARM_COUNT
    trials = run_trials(
        problem, means, algorithm, range(_ADVERSARIAL_TRIAL_COUNT), seed=0, shuffle=True, max_pulls=20_000
    )
    error_count = int((~trials["correct"] & (trials["answer"] != UNDECIDED)).sum())
    if (
        binomtest(error_count, _ADVERSARIAL_TRIAL_COUNT, _ADVERSARIAL_DELTA, alternative="greater").pvalue
        < 0.001
    ):
        raise PluginError(
            f"the stopping rule's error rate significantly exceeds δ = {_ADVERSARIAL_DELTA} on "
            f"{_ADVERSARIAL_ARM_COUNT} arms with mean 0.49 and threshold 0.5"
        )


def _check_interpreted_trial(problem: Problem, algorithm: ResolvedAlgorithm, means: list[float]) -> None:
    """Run one trial without compiling, with `counts`, `sums` and `means` read-only for the rules."""
    run = create_run(problem, len(means), np.random.default_rng(0))
    read_only_run = run._replace(
        counts=_create_read_only_view(run.counts),
        sums=_create_read_only_view(run.sums),
        means=_create_read_only_view(run.means),
    )
    pulls = _validate_sampler(
        run, algorithm, _wrap_rule_errors("sample", algorithm.sampling_rule, read_only_run)
    )
    stopping_rule = algorithm.stopping_rule
    if stopping_rule.plugin_digest:
        stopping_state = _validate_stopping_rule(run, _wrap_rule_errors("stop", stopping_rule, read_only_run))
    else:
        stopping_state = stopping_rule.init(run, *stopping_rule.arguments)
    source = create_source(problem, create_instance(problem, means))
    seed_source(source, np.uint64(0), shuffle=False)
    trial = algorithm.steps, run, pulls, stopping_state
    with convert_kernel_errors(run):
        arm = start_trial(*trial)
        while arm != NO_ARM and run.now.pulls < _MAX_INTERPRETED_PULLS:
            arm = advance_trial(*trial, arm, draw_reward(source, arm, run.counts[arm]))


def _validate_sampler(run: Run, algorithm: ResolvedAlgorithm, pulls: Iterator) -> Pulls:
    for arm in chain(pulls, [StopIteration]):
        if run.now.answer != UNDECIDED:
            if algorithm.stopping == "own":
                return
            raise PluginError(
                f"sample sets the answer, which invalidates the guarantee of the stopping rule "
                f'{algorithm.stopping!r}; set STOPPING = "own"'
            )
        if arm is StopIteration:
            raise PluginError("sample returns before there is an answer; it must loop forever")
        if isinstance(arm, bool) or not isinstance(arm, Integral) or not 0 <= int(arm) < run.K:
            raise PluginError(f"sample must yield an integer from 0 to run.K − 1, got {arm!r}")
        yield int(arm)


def _validate_stopping_rule(run: Run, checks: Iterator) -> Checks:
    yield from checks
    if run.now.answer == UNDECIDED:
        raise PluginError("stop returns before there is an answer; it must yield before every check")


def _create_read_only_view(values: np.ndarray) -> np.ndarray:
    view = values.view()
    view.flags.writeable = False
    return view


def _wrap_rule_errors(name: str, rule: Rule, run: Run) -> Iterator:
    """Run `rule`, and convert any exception to a PluginError that gives the line in the rule's own file."""
    filename = rule.init.__code__.co_filename
    try:
        yield from rule.init(run, *rule.arguments)
    except Exception as error:
        *_, frame = (
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename
        )
        raise PluginError(
            f"{name} fails on line {frame.lineno}: {type(error).__name__}: {error}{_format_hint(error)}"
        ) from error


def _format_hint(error: Exception) -> str:
    if "read-only" in str(error):
        return "; a rule must not modify run.counts, run.sums or run.means"
    if isinstance(error, AttributeError) and isinstance(error.obj, Run):
        return (
            "; run has K, L, threshold, tolerance, delta, sigma, gaussian, find_one, counts, sums, means, active, rng, "
            "now.pulls, now.arm and now.reward"
        )
    return ""


def main() -> None:
    """Check the plug-in at the first argument, and write the report to the second."""
    plugin_path, report_path = map(Path, sys.argv[1:])
    watchdog = Watchdog(report_path)
    watchdog.report_and_exit(find_violations(plugin_path, watchdog))


if __name__ == "__main__":
    main()
