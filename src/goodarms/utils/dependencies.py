"""Static analysis of imports, for cache keys and for the inputs of pipeline jobs."""

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_SOURCE_ROOT = Path(__file__).parents[2]


class Import(NamedTuple):
    """One name that an absolute import statement binds."""

    module: str
    attribute: str | None  # None if the statement binds a module
    local_name: str

    @property
    def package(self) -> str:
        """The top-level package of `module`."""
        return self.module.partition(".")[0]


def iterate_imports(nodes: Iterable[ast.AST]) -> Iterator[Import]:
    """Yield the absolute imports among `nodes`, lazy ones included."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (Import(alias.name, None, alias.asname or alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            for alias in node.names:
                submodule, local_name = f"{node.module}.{alias.name}", alias.asname or alias.name
                if submodule.startswith("goodarms.") and get_source_path(submodule).is_file():
                    yield Import(submodule, None, local_name)
                else:
                    yield Import(node.module, alias.name, local_name)


def get_source_path(module: str) -> Path:
    """Return the source file of a goodarms module or package, without importing it."""
    path = _SOURCE_ROOT.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def find_reachable[Node: Hashable](
    roots: Iterable[Node], get_successors: Callable[[Node], Iterable[Node]]
) -> set[Node]:
    """Return the transitive closure of `roots` under `get_successors`."""
    visited: set[Node] = set()
    stack = list(roots)
    while stack:
        if (node := stack.pop()) not in visited:
            visited.add(node)
            stack += get_successors(node)
    return visited
