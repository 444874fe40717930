"""Load a user's Python file or generator function as an `Algorithm`."""

import inspect
from collections.abc import Callable, Collection
from pathlib import Path

from goodarms.engine.algorithm import CostModel
from goodarms.engine.protocol import SamplingRule, StoppingRule
from goodarms.exceptions import PluginError
from goodarms.methods.definitions import (
    FIXED_THRESHOLD_QUESTIONS,
    INDEPENDENT_REWARD_MODELS,
    KNOWN_SCALE_MODELS,
    Algorithm,
    AlgorithmVariant,
    StoppingOption,
    create_fallback_style,
)
from goodarms.methods.plugins.execution import RULE_NAMES, PluginCode, execute_plugin
from goodarms.methods.plugins.snapshots import snapshot_function
from goodarms.methods.stopping.delegated import DELEGATED
from goodarms.methods.stopping.standard import STANDARD_STOPPING_OPTIONS
from goodarms.questions import QUESTIONS
from goodarms.rewards import MODELS

_BASIC_QUESTIONS = ("at_least", "find_one")  # the questions that identify at most one arm
_DEFAULT_COST = CostModel(u_per_pull=60, u_per_arm=1)


def load_plugin_file(path: Path) -> Algorithm:
    """Return the algorithm that the file `path` defines. Raise PluginError if it is unreadable or malformed."""
    return _create_algorithm(path, _execute_file(path))


def load_plugin_function(function: Callable) -> Algorithm:
    """Return the algorithm of a file that defines only `function`, as its `sample`."""
    if not inspect.isgeneratorfunction(function) or not inspect.isfunction(function):
        raise PluginError(
            f"algorithm must be an undecorated function of `run` that uses yield, got {function!r}"
        )
    return _create_algorithm(Path(function.__name__), snapshot_function(function))


def list_checked_questions(path: Path) -> tuple[str, ...]:
    """Return the questions on which `check` runs the file `path`: its QUESTIONS, or else the two basic ones."""
    return _read_declaration(path, _execute_file(path), "QUESTIONS", QUESTIONS) or _BASIC_QUESTIONS


def _create_algorithm(path: Path, code: PluginCode) -> Algorithm:
    if "sample" not in code.namespace:
        raise PluginError(f"{path} must define sample(run), a generator that yields the arms to pull")
    rules = {name: _validate_rule(path, code, name) for name in RULE_NAMES if name in code.namespace}
    declared_rewards = _read_declaration(path, code, "REWARDS", MODELS)
    declared_questions = _read_declaration(path, code, "QUESTIONS", QUESTIONS)
    default_name = code.namespace.get("STOPPING", "own" if "stop" in rules else "evalue")

    # Unless the file declares it, a user's stopping rule supports neither an unknown sd nor identifying several arms.
    questions = declared_questions or (
        _BASIC_QUESTIONS if default_name == "own" else FIXED_THRESHOLD_QUESTIONS
    )
    own_option = StoppingOption(
        "own",
        StoppingRule.from_generator(rules["stop"], plugin_digest=code.digest)
        if "stop" in rules
        else DELEGATED.rule,
        questions=questions,
        rewards=declared_rewards or KNOWN_SCALE_MODELS,
    )
    options = (*STANDARD_STOPPING_OPTIONS, own_option)
    for question in declared_questions or _BASIC_QUESTIONS:
        valid_names = [option.name for option in options if question in option.questions]
        if default_name not in valid_names:
            raise PluginError(
                f"STOPPING in {path} must be one of {', '.join(dict.fromkeys(valid_names))} "
                f"for the question {question}, got {default_name!r}"
            )
    variant = AlgorithmVariant(
        SamplingRule.from_generator(rules["sample"], plugin_digest=code.digest),
        tuple(sorted(options, key=lambda option: option.name != default_name)),
        _DEFAULT_COST,
        questions=questions,
        rewards=declared_rewards or INDEPENDENT_REWARD_MODELS,
    )
    return Algorithm(
        path.name,
        variants=(variant,),
        source=str(path),
        guarantee="that of its stopping rule",
        style=create_fallback_style(path.name),
    )


def _execute_file(path: Path) -> PluginCode:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise PluginError(f"cannot read the algorithm file {path}: {error.strerror}") from None
    try:
        return execute_plugin(path.resolve(), source)
    except Exception as error:
        raise PluginError(f"{path} failed to load: {type(error).__name__}: {error}") from error


def _validate_rule(path: Path, code: PluginCode, name: str) -> Callable:
    function = code.namespace[name]
    parameters = (
        list(inspect.signature(function).parameters.values()) if inspect.isgeneratorfunction(function) else []
    )
    if not parameters:
        raise PluginError(f"{name} in {path} must be an undecorated function of `run` that uses yield")
    for parameter in parameters[1:]:
        is_named = parameter.kind == parameter.POSITIONAL_OR_KEYWORD
        if not is_named or not isinstance(parameter.default, int | float):
            raise PluginError(
                f"each parameter of {name} in {path} must be a named argument with an int, float or bool "
                f"default, got `{parameter}`"
            )
    return function


def _read_declaration(path: Path, code: PluginCode, name: str, choices: Collection[str]) -> tuple[str, ...]:
    """Return the global `name`, which must be one or several of `choices`, as a tuple. Return () if it is absent."""
    if name not in code.namespace:
        return ()
    declared = code.namespace[name]
    values = tuple(declared) if isinstance(declared, list | tuple) else (declared,)
    if not values or not all(isinstance(value, str) and value in choices for value in values):
        raise PluginError(f"{name} in {path} must be one or more of {', '.join(choices)}, got {declared!r}")
    return values
