"""Execute a plug-in file and the local modules that it imports, and prepare its rules for compilation."""

import ast
import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from goodarms.jit.decorators import jit_plugin
from goodarms.jit.fingerprints import compute_code_digest
from goodarms.methods.plugins.local_modules import find_local_modules

RULE_NAMES = ("sample", "stop")


class PluginCode(NamedTuple):
    """One version of a plug-in, after execution."""

    digest: str  # of its code and that of the local modules which it imports
    namespace: dict[str, Any]


_code_cache: dict[tuple[Path, tuple[bytes, ...]], PluginCode] = {}  # keyed by the path and all the sources
_imported_sources: dict[str, dict[Path, bytes]] = {}  # of each local module, when it was imported


def execute_plugin(path: Path, source: bytes) -> PluginCode:
    """Execute `source` as the file `path`. The result is cached until it or one of its local modules changes."""
    modules = {
        name: {file: file.read_bytes() for file in files}
        for name, files in find_local_modules(path, source).items()
    }
    sources = (source, *(text for files in modules.values() for text in files.values()))
    if (path, sources) not in _code_cache:
        if any(_imported_sources.get(name, files) != files for name, files in modules.items()):
            for name in [name for name in sys.modules if name.partition(".")[0] in modules]:
                del sys.modules[name]  # forces a fresh import
        _imported_sources.update(modules)
        namespace = _execute_source(path, source)
        imported = [module for name, module in sys.modules.items() if name.partition(".")[0] in modules]
        for module_namespace in (namespace, *map(vars, imported)):
            _register_helpers(module_namespace)
        digest = " ".join(compute_code_digest(ast.parse(text)) for text in sources)
        _code_cache[path, sources] = PluginCode(digest, namespace)
    return _code_cache[path, sources]


def rewrite_rule_definition(definition: ast.FunctionDef) -> None:
    """Modify `definition` in place for the trial loop, which passes arguments by position and never closes a rule."""
    arguments = definition.args
    if None not in arguments.kw_defaults:
        arguments.args, arguments.kwonlyargs = arguments.args + arguments.kwonlyargs, []
        arguments.defaults += filter(None, arguments.kw_defaults)
        arguments.kw_defaults = []
    _EarlyReturnInserter(arguments.args[0].arg).visit(definition)


def _execute_source(path: Path, source: bytes) -> dict[str, Any]:
    tree = ast.parse(source, str(path))
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in RULE_NAMES and node.args.args:
            rewrite_rule_definition(node)
    namespace: dict[str, Any] = {"__name__": __name__, "__file__": str(path)}
    with _extend_import_path(path.parent):
        exec(compile(tree, str(path), "exec"), namespace)
    return namespace


@contextmanager
def _extend_import_path(directory: Path) -> Iterator[None]:
    """Append `directory` to `sys.path`. Write no bytecode, since its timestamp check can miss a quick edit."""
    sys.path.append(str(directory))
    previous_flag, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = previous_flag
        sys.path.remove(str(directory))


def _register_helpers(namespace: dict[str, Any]) -> None:
    """Make the non-generator functions that are defined in `namespace` callable from compiled code."""
    for value in list(namespace.values()):
        is_defined_here = inspect.isfunction(value) and value.__globals__ is namespace
        if is_defined_here and not inspect.isgeneratorfunction(value):
            jit_plugin(value)


class _EarlyReturnInserter(ast.NodeTransformer):
    """Insert a return after each `yield`, taken once the trial ends. numba leaks a suspended generator's arrays."""

    def __init__(self, run_name: str) -> None:
        self.run_name = run_name

    def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
        if not isinstance(node.value, ast.Yield):
            return node
        node.value.value = node.value.value or ast.copy_location(ast.Constant(0), node)
        early_return = ast.parse(f"if {self.run_name}.now.is_finished: return").body[0]
        for child in ast.walk(early_return):
            ast.copy_location(child, node)
        return [node, early_return]
