"""Snapshot a user's generator function, with its helpers and the variables that they read.

numba treats globals as compile-time constants, but in a notebook they change between calls. Each call therefore
copies the function with the current values of its dependencies, and a copy with different values is recompiled.
"""

import ast
import hashlib
import inspect
import pickle
import textwrap
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType
from typing import TypeGuard

from goodarms.jit.decorators import jit_plugin
from goodarms.methods.plugins.execution import PluginCode, rewrite_rule_definition
from goodarms.methods.plugins.local_modules import is_installed

# The rule first and then its helpers, each with the global and nonlocal variables that it reads.
type Dependencies = dict[FunctionType, dict[str, object]]

# Keyed by digest. The dependencies are kept alive so that the `id` values in the digest are not reused.
_snapshot_cache: dict[str, tuple[PluginCode, Dependencies]] = {}


def snapshot_function(rule: FunctionType) -> PluginCode:
    """Return the code of a plug-in whose `sample` is a snapshot of `rule`."""
    dependencies = _collect_dependencies(rule)
    content = [
        (
            _compute_code_key(function.__code__),
            function.__defaults__,
            function.__kwdefaults__,
            {name: _compute_value_key(value) for name, value in variables.items()},
        )
        for function, variables in dependencies.items()
    ]
    digest = hashlib.sha256(repr(content).encode()).hexdigest()
    if digest not in _snapshot_cache:
        _snapshot_cache[digest] = PluginCode(digest, {"sample": _copy_rule(rule, dependencies)}), dependencies
    return _snapshot_cache[digest][0]


def _collect_dependencies(rule: FunctionType) -> Dependencies:
    dependencies: Dependencies = {}
    stack = [rule]
    while stack:
        if (function := stack.pop()) not in dependencies:
            namespace = function.__globals__
            variables = {
                name: namespace[name] for name in _iterate_names(function.__code__) if name in namespace
            }
            variables.update(inspect.getclosurevars(function).nonlocals)
            dependencies[function] = variables
            stack += filter(_is_user_helper, variables.values())
    return dependencies


def _compute_code_key(code: CodeType) -> tuple:
    constants = [
        _compute_code_key(value) if isinstance(value, CodeType) else value for value in code.co_consts
    ]
    return code.co_name, code.co_code, code.co_names, code.co_varnames, constants


def _compute_value_key(value: object) -> bytes | int:
    """Return the pickle of `value`, or its `id` if it is a callable, a module or unpicklable."""
    try:
        return id(value) if callable(value) or inspect.ismodule(value) else pickle.dumps(value)
    except pickle.PicklingError, TypeError, AttributeError:
        return id(value)


def _iterate_names(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names in `code` and in its nested code objects."""
    yield from code.co_names
    for constant in code.co_consts:
        yield from _iterate_names(constant) if isinstance(constant, CodeType) else ()


def _is_user_helper(value: object) -> TypeGuard[FunctionType]:
    if not inspect.isfunction(value) or inspect.isgeneratorfunction(value):
        return False
    return not str(value.__module__).startswith("goodarms.") and not is_installed(value.__code__.co_filename)


def _copy_rule(rule: FunctionType, dependencies: Dependencies) -> FunctionType:
    """Copy `rule` and its helpers, and bind each copy to the current variables and to the other copies."""
    copies = {}
    for function in dependencies:
        code = function.__code__
        cells = tuple(CellType() for _ in code.co_freevars)
        copy = FunctionType(
            code,
            {"__name__": __name__},
            function.__name__,
            function.__defaults__,
            cells,
            function.__kwdefaults__,
        )
        copies[function] = _rewrite_from_source(copy) if function is rule else jit_plugin(copy)
    for function, copy in copies.items():
        for name, value in dependencies[function].items():
            copy.__globals__[name] = copies[value] if _is_user_helper(value) else value
        for name, cell in zip(copy.__code__.co_freevars, copy.__closure__ or (), strict=True):
            cell.cell_contents = copy.__globals__[name]
    return copies[rule]


def _rewrite_from_source(rule: FunctionType) -> FunctionType:
    """Apply `rewrite_rule_definition` to `rule`. Return it unchanged if it has no source, as in a bare REPL."""
    try:
        lines, first_line_number = inspect.getsourcelines(rule)
        [definition] = ast.parse(textwrap.dedent("".join(lines))).body
    except OSError, SyntaxError:
        return rule
    if not isinstance(definition, ast.FunctionDef) or not definition.args.args:
        return rule
    rewrite_rule_definition(definition)
    ast.increment_lineno(definition, first_line_number - 1)
    module = compile(ast.Module([definition], []), rule.__code__.co_filename, "exec")
    code = next(
        constant for constant in module.co_consts if getattr(constant, "co_name", "") == definition.name
    )
    defaults = (*(rule.__defaults__ or ()), *(rule.__kwdefaults__ or {}).values())
    return FunctionType(code, rule.__globals__, rule.__name__, defaults)
