"""`simulate` runs many trials on one instance, and `trace` lists every pull of one of them."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from goodarms.engine.algorithm import MAX_PULLS, ResolvedAlgorithm
from goodarms.engine.instance import Instance, PerArm, create_instance
from goodarms.engine.list_columns import create_list_columns
from goodarms.engine.trials import Columns, run_trials, trace_trial
from goodarms.exceptions import InvalidArgumentError
from goodarms.inference.sub_gaussian_test import find_model_violation
from goodarms.jit.compiler import DEFAULT_THREAD_COUNT
from goodarms.methods.algorithm_spec import AlgorithmEntry, format_with_settings, parse_algorithm_specs
from goodarms.problem import Problem, validate_problem
from goodarms.questions.decision_rule import ANSWERS
from goodarms.theory import lower_bound
from goodarms.utils.arrays import factorize_by_identity
from goodarms.utils.validation import validate_integer

MAX_TRIALS = 10**8
MAX_PER_ARM_COUNTS = 10**9


def simulate(
    problem: Problem,
    means: PerArm | Instance,
    algorithm: AlgorithmEntry | Sequence[AlgorithmEntry] = "scout",
    trials: int = 1000,
    seed: int = 0,
    *,
    sd: PerArm | None = None,
    stopping: str | None = None,
    shuffle: bool = True,
    max_pulls: int = 10**8,
    threads: int | None = None,
    compiled: bool = True,
    per_arm: bool = False,
) -> pd.DataFrame:
    """Run algorithms on known arms, to measure their sample complexity and their error rate.

    Parameters
    ----------
    problem : Problem
    means : sequence, mapping, Series or DataFrame
        One mean per arm, or one sequence of observations per arm, which is resampled.
    algorithm : str, Path, generator function, dict, or a list of these, default "scout"
        A name from `algorithms()`, a plug-in's path, or a function. Settings follow a name in brackets, as in
        "tas[tracking=d,stopping=evalue,label=Mine]", or stand in a dict with the keys name, params, stopping and
        label. A list of values for a parameter is a sweep. In each trial, all algorithms get the same rewards.
    trials : int, default 1000
    seed : int, default 0
    sd : float or one per arm, optional
        The true sd under `Gaussian()`, by default 1.
    stopping : str, optional
        The stopping rule of each algorithm that names none.
    shuffle : bool, default True
        Whether to permute the arms in each trial, so that their order cannot help an algorithm.
    max_pulls : int, default 10**8
        A trial that reaches this cap is "undecided", and not correct.
    threads : int, optional
        By default one per core. The results do not depend on it.
    compiled : bool, default True
        False runs the same source as plain Python, for debugging.
    per_arm : bool, default False
        Whether to add the column `counts`, the pulls of each arm.

    Returns
    -------
    pandas.DataFrame
        A row per trial: `trial`, `pulls`, `answer` and `correct`; `arms`, the indices that were identified as good,
        in order; `times`, the pull count at each; `arm`, the first of them; and `guess_correct`, which also scores
        the best guess of a capped trial. A list of algorithms or a sweep adds `algorithm`, as `compare` expects.

    Raises
    ------
    InvalidArgumentError
        If an argument is invalid, or an algorithm does not serve `problem`.
    PluginError
        If a plug-in does not load or compile, or violates its contract.

    Examples
    --------
    >>> import goodarms as ga
    >>> problem = ga.Problem(ga.FindOne(), 0.5, 0.001, rewards=ga.Bernoulli())
    >>> set(ga.simulate(problem, [0.1, 0.9, 0.2], trials=20)["arm"].tolist())
    {1}
    """
    trials = validate_integer("trials", trials, 1)
    instance, options = _validate_arguments(problem, means, sd, seed, shuffle, max_pulls)
    algorithms = resolve_algorithms(algorithm, problem, stopping)
    row_count = trials * len(algorithms)
    if row_count > MAX_TRIALS:
        raise InvalidArgumentError(f"trials × algorithms must be at most {MAX_TRIALS:.0e}, got {row_count:,}")
    if per_arm and row_count * len(instance) > MAX_PER_ARM_COUNTS:
        raise InvalidArgumentError(
            f"with per_arm, trials × algorithms × arms must be at most {MAX_PER_ARM_COUNTS:.0e}, "
            f"got {row_count * len(instance):,}"
        )
    _warn_about_instance(problem, instance, options["max_pulls"])
    threads = DEFAULT_THREAD_COUNT if threads is None else validate_integer("threads", threads, 1)
    options |= {"threads": threads, "per_arm": per_arm, "compiled": compiled}
    tables = {
        title: _create_trial_table(run_trials(problem, instance, resolved, range(trials), **options))
        for title, resolved in algorithms.items()
    }
    if len(tables) == 1 and not isinstance(algorithm, list | tuple):
        return next(iter(tables.values()))
    return pd.concat([table.assign(algorithm=title) for title, table in tables.items()], ignore_index=True)


def trace(
    problem: Problem,
    means: PerArm | Instance,
    algorithm: AlgorithmEntry = "scout",
    trial: int = 0,
    seed: int = 0,
    *,
    sd: PerArm | None = None,
    stopping: str | None = None,
    shuffle: bool = True,
    max_pulls: int = 10**8,
    compiled: bool = True,
) -> pd.DataFrame:
    """Rerun one trial of `simulate`, and list its pulls.

    Parameters
    ----------
    problem, means, seed, sd, stopping, shuffle, max_pulls, compiled
        As in `simulate`.
    algorithm : str, Path, generator function or dict, default "scout"
        One algorithm, with one value per parameter.
    trial : int, default 0
        The value in the column `trial` of `simulate`.

    Returns
    -------
    pandas.DataFrame
        A row per pull: `pull`, from 1; `arm`, an index into `means`; and `reward`.

    Raises
    ------
    InvalidArgumentError, PluginError
        As in `simulate`.
    """
    instance, options = _validate_arguments(problem, means, sd, seed, shuffle, max_pulls)
    resolved, *others = resolve_algorithms(algorithm, problem, stopping).values()
    if others:
        raise InvalidArgumentError(f"trace takes one algorithm, got {1 + len(others)}")
    trial = validate_integer("trial", trial, 0)
    arms, rewards = trace_trial(problem, instance, resolved, trial, compiled=compiled, **options)
    return pd.DataFrame(
        {"pull": np.arange(len(arms)) + 1, "arm": arms, "reward": problem.unstandardize(rewards)}
    )


def resolve_algorithms(
    algorithms: Any, problem: Problem, stopping: str | None = None
) -> dict[str, ResolvedAlgorithm]:
    """Resolve every algorithm, by its title, so that an error in one is found before any has run."""
    entries = algorithms if isinstance(algorithms, list | tuple) else [algorithms]
    by_title = {}
    for spec in [*parse_algorithm_specs(entry) for entry in entries]:
        title = spec.title
        if spec.stopping and spec.label is None:
            title = format_with_settings(spec.base_name, dict(spec.params) | {"stopping": spec.stopping})
        if title in by_title:
            raise InvalidArgumentError(f"two of the algorithms are both called {title!r}; give one a label")
        by_title[title] = replace(spec, stopping=spec.stopping or stopping).resolve_rules(problem)
    if not by_title:
        raise InvalidArgumentError("the list of algorithms is empty")
    return by_title


def _validate_arguments(
    problem: Problem, means: PerArm | Instance, sd: PerArm | None, seed: int, shuffle: bool, max_pulls: int
) -> tuple[Instance, dict[str, Any]]:
    validate_problem(problem)
    if (max_pulls := validate_integer("max_pulls", max_pulls, 1)) > MAX_PULLS:
        raise InvalidArgumentError(f"max_pulls must be at most {MAX_PULLS:.0e}, got {max_pulls:,}")
    options = {"seed": validate_integer("seed", seed, 0), "shuffle": shuffle, "max_pulls": max_pulls}
    return create_instance(problem, means, sd), options


def _create_trial_table(columns: Columns) -> pd.DataFrame:
    answer_names = np.array([ANSWERS[code] for code in sorted(ANSWERS)], dtype=object)
    lists, counts = create_list_columns(columns["identified"], columns["times"]), columns["counts"]
    table = pd.DataFrame(
        {
            "trial": columns["trial"],
            "pulls": columns["pulls"],
            "answer": answer_names[columns["answer"] - min(ANSWERS)],
            "correct": columns["correct"],
            "arm": pd.arrays.IntegerArray(columns["arm"].copy(), columns["arm"] < 0),
        }
        | {name: pd.arrays.ArrowExtensionArray(column) for name, column in lists.items()}
        | {"guess_correct": columns["guess_correct"]}
    )
    return table.assign(counts=list(counts)) if counts.size else table


def _warn_about_instance(problem: Problem, instance: Instance, max_pulls: int) -> None:
    """Warn of trials that cannot end, or that the guarantee does not cover. Both can be intended."""
    if max_pulls >= 10**7 and lower_bound(problem, Instance(instance.means)) == np.inf:
        warnings.warn(
            f"a deciding arm is on the threshold, so trials will run to max_pulls = {max_pulls:,}. "
            "A tolerance would end them",
            stacklevel=3,
        )
    samples = factorize_by_identity(instance.observations or ())[0]
    if not problem.rewards.has_known_scale and any(np.ptp(sample) == 0 for sample in samples):
        warnings.warn(
            "an arm's observations are all equal, so Gaussian() can never classify it", stacklevel=3
        )
    if violation := find_model_violation(problem.rewards, samples):
        warnings.warn(f"the guarantee does not cover these observations: {violation}", stacklevel=3)
