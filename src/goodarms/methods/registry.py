"""Look up an algorithm by its name, file or function, and resolve it for a problem."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path

lazy import pandas as pd

from goodarms.engine.algorithm import ResolvedAlgorithm
from goodarms.exceptions import InvalidArgumentError
from goodarms.methods.definitions import Algorithm, AlgorithmVariant
from goodarms.methods.plugins.loading import load_plugin_file, load_plugin_function
from goodarms.methods.stopping.elimination import RADIUS
from goodarms.methods.stopping.evalue_elimination import EVALUE_ELIMINATION
from goodarms.methods.stopping.standard import STANDARD_STOPPING_OPTIONS
from goodarms.problem import Problem
from goodarms.utils.discovery import import_submodules

DEFAULT_ALGORITHM = "scout"

type AlgorithmName = str | Path | Callable  # a registered name, a plug-in's path, or a generator function


@cache
def load_proven_algorithms() -> dict[str, Algorithm]:
    """Return the algorithms that `methods.sampling` defines, which all have a proof. The default is first."""
    values = [
        value for module in import_submodules("goodarms.methods.sampling") for value in vars(module).values()
    ]
    by_name = {value.name: value for value in values if isinstance(value, Algorithm)}
    return {name: by_name[name] for name in [DEFAULT_ALGORITHM, *sorted(by_name)]}


@cache
def load_presets() -> dict[str, Algorithm]:
    """Return the algorithms exactly as a paper ran them: the PRESETS of each module in `methods.presets`."""
    modules = import_submodules("goodarms.methods.presets")
    return {algorithm.name: algorithm for module in modules for algorithm in module.PRESETS}


def load_named_algorithms() -> dict[str, Algorithm]:
    """Return every algorithm but plug-ins."""
    return load_proven_algorithms() | load_presets()


def list_proven_algorithms(problem: Problem) -> list[str]:
    """Return the names of the algorithms with a proof that serve `problem`."""
    return [
        name for name, algorithm in load_proven_algorithms().items() if algorithm.resolve_options(problem)
    ]


def find_algorithm(name: AlgorithmName) -> Algorithm:
    """Return the algorithm with this name, or load the plug-in. The error for an unknown name lists the known ones."""
    if callable(name):
        return load_plugin_function(name)
    if isinstance(name, Path) or str(name).endswith(".py"):
        return load_plugin_file(Path(name))
    if algorithm := load_proven_algorithms().get(name) or load_presets().get(name):
        return algorithm
    matches = get_close_matches(str(name), load_named_algorithms(), n=1)
    hint = f" Did you mean {matches[0]!r}?" if matches else ""
    raise InvalidArgumentError(
        f"unknown algorithm {name!r}.{hint} The path of your own file must end in .py. "
        f"The algorithms are: {', '.join(load_named_algorithms())}"
    )


def resolve_algorithm(
    name: AlgorithmName,
    problem: Problem,
    stopping: str | None = None,
    params: Mapping[str, object] | None = None,
) -> ResolvedAlgorithm:
    """Select the rules that an algorithm uses on `problem`. An error lists the alternatives that would work."""
    algorithm = find_algorithm(name)
    name, options = algorithm.name, algorithm.resolve_options(problem)
    description = f"{problem.question.name} with {problem.rewards.name} rewards"
    description += " and a tolerance" if problem.tolerance else ""
    if not options:
        others = [other.name for other in load_named_algorithms().values() if other.resolve_options(problem)]
        raise InvalidArgumentError(
            f"{name} serves {' and '.join(algorithm.question_names)} with {' or '.join(algorithm.reward_names)} "
            f"rewards, not {description}. These do: {', '.join(others)}"
        )
    if algorithm.is_preset and (stopping is not None or params):
        raise InvalidArgumentError(
            f"{name} runs exactly as published, so it takes no other stopping rule and no parameters. "
            f"Use {name.partition('/')[2]!r} for the same sampling rule with a proven stopping rule"
        )
    if stopping is not None and stopping not in options:
        options |= _resolve_standard_options(algorithm, problem, options)
        if stopping not in options:
            raise InvalidArgumentError(
                f"stopping for {name} on {description} must be {' or '.join(options)}, got {stopping!r}"
            )
    resolved = next(iter(options.values())) if stopping is None else options[stopping]
    return resolved.replace_parameters(params) if params else resolved


def _resolve_standard_options(
    algorithm: Algorithm, problem: Problem, declared: dict[str, ResolvedAlgorithm]
) -> dict[str, ResolvedAlgorithm]:
    """Pair the sampling rule that declares `evalue` with the other stopping rules that hold under any sampling.

    A sampling rule that relies on elimination needs a stopping rule that eliminates.
    """
    if (base := declared.get("evalue")) is None:
        return {}
    options = (RADIUS,) if base.stopping_rule == EVALUE_ELIMINATION.rule else STANDARD_STOPPING_OPTIONS
    variant = AlgorithmVariant(
        base.sampling_rule, options, base.cost, (problem.question.name,), (problem.rewards.name,)
    )
    return replace(algorithm, variants=(variant,)).resolve_options(problem) | declared


def algorithms() -> pd.DataFrame:
    """List the built-in algorithms and the presets.

    Returns
    -------
    pandas.DataFrame
        A row per algorithm, with the text columns `name`, `questions`, `rewards`, `guarantee`, `source`, `stopping`
        and `parameters`.

    Examples
    --------
    >>> import goodarms as ga
    >>> ga.algorithms().set_index("name").loc["scout", "stopping"]
    'evalue'
    """
    return pd.DataFrame(
        {
            "name": algorithm.name,
            "questions": ", ".join(algorithm.question_names),
            "rewards": ", ".join(algorithm.reward_names),
            "guarantee": algorithm.guarantee,
            "source": algorithm.source,
            "stopping": ", ".join(algorithm.stopping_names),
            "parameters": ", ".join(algorithm.parameter_names),
        }
        for algorithm in load_named_algorithms().values()
    )
