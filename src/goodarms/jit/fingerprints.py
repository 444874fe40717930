"""Cache keys: hashes of the source that a computation can reach.

The unit is a top-level definition, hashed as a syntax tree without comments, docstrings, layout or the arguments of
a raised exception. So editing a message, or a function that the computation never calls, invalidates nothing.
"""

import ast
import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from goodarms.jit import IMPORT_TIME
from goodarms.utils.dependencies import Import, find_reachable, get_source_path, iterate_imports

# Every kernel depends on these, whose decorators register code that no kernel names.
_COMPILER_MODULES = ("goodarms.jit.compiler", "goodarms.jit.extensions")
_UNNAMED = ""  # the key of the top-level statements that define no name; each definition depends on them

_edited_modules: set[str] = set()


class Symbol(NamedTuple):
    """A top-level definition or, if `name` is None, a whole module."""

    module: str
    name: str | None = None

    @classmethod
    def from_function(cls, function: Callable) -> Symbol:
        """Return the top-level definition that contains `function`."""
        return cls(function.__module__, function.__code__.co_qualname.partition(".")[0])


class _Module(NamedTuple):
    imports: dict[str, Import]
    statements: dict[str, list[ast.stmt]]  # by the name that they define


class _Definition(NamedTuple):
    source: str
    references: list[Symbol]


def compute_fingerprint(roots: Iterable[Symbol], *details: object) -> str:
    """Hash the repr of `details`, and the source of every goodarms definition that `roots` reach."""
    definitions = [_parse_definition(symbol) for symbol in sorted(find_dependencies(roots), key=str)]
    return hashlib.sha256(repr((definitions, details)).encode()).hexdigest()[:16]


def compute_kernel_key(symbols: Sequence[Symbol], *details: object) -> str:
    """Return the cache key of the kernel that is composed of `symbols`, in this order."""
    return compute_fingerprint([*symbols, *map(Symbol, _COMPILER_MODULES)], symbols, details)


def find_dependencies(roots: Iterable[Symbol]) -> set[Symbol]:
    """Return `roots` and the goodarms definitions that they reference, transitively."""
    return find_reachable(roots, lambda symbol: _parse_definition(symbol).references)


def has_edited_source() -> bool:
    """Return whether a hashed file was edited after the import, so that a key may not describe the loaded code."""
    return bool(_edited_modules)


def compute_code_digest(tree: ast.Module) -> str:
    """Hash a plug-in's syntax tree, after removing its docstrings in place."""
    _remove_docstrings(tree)
    return hashlib.sha256(ast.unparse(tree).encode()).hexdigest()


@cache
def _parse_module(module: str) -> _Module:
    path = get_source_path(module)
    tree = ast.parse(path.read_bytes())
    if IMPORT_TIME < path.stat().st_mtime <= time.time():
        _edited_modules.add(module)
    _remove_docstrings(tree)
    statements = defaultdict(list)
    for statement in tree.body:
        for name in _list_defined_names(statement):
            statements[name].append(statement)
    return _Module({item.local_name: item for item in iterate_imports(tree.body)}, dict(statements))


def _list_defined_names(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import() | ast.ImportFrom():
            return []
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.TypeAlias(ast.Name(name)):
            return [name]
        case ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]):
            return [name]
        case ast.Assign([ast.Tuple(targets)]) if all(isinstance(target, ast.Name) for target in targets):
            return [*map(ast.unparse, targets)]
    return [_UNNAMED]


@cache
def _parse_definition(symbol: Symbol) -> _Definition:
    imports, statements = _parse_module(symbol.module)
    if symbol.name is None:
        return _Definition("", [Symbol(symbol.module, name) for name in [*imports, *statements]])
    if item := imports.get(symbol.name):
        is_internal = item.package == "goodarms"
        return _Definition(repr(item), [Symbol(item.module, item.attribute)] if is_internal else [])
    nodes = statements.get(symbol.name, [])
    references = {reference for node in nodes for reference in _iterate_references(node, symbol.module)}
    if _UNNAMED in statements:
        references.add(Symbol(symbol.module, _UNNAMED))
    return _Definition("\n".join(map(ast.unparse, nodes)), sorted(references, key=str))


def _iterate_references(node: ast.AST, module: str) -> Iterator[Symbol]:
    """Yield the top-level names that `node` may read, and remove the arguments of its `raise` statements in place."""
    imports, statements = _parse_module(module)
    match node:
        case ast.Raise(ast.Call() as call):
            call.args, call.keywords = [], []
        case ast.Name(name) if name in imports or name in statements:
            yield Symbol(module, name)
    for child in ast.iter_child_nodes(node):
        yield from _iterate_references(child, module)


def _remove_docstrings(node: ast.Module | ast.ClassDef | ast.FunctionDef) -> None:
    if ast.get_docstring(node, clean=False) is not None:
        del node.body[0]
    for child in node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef):
            _remove_docstrings(child)
