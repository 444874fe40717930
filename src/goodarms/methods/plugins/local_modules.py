"""Find the user's modules that a plug-in imports, so that editing one invalidates the plug-in's results."""

import ast
import sys
import sysconfig
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from goodarms.utils.dependencies import find_reachable, iterate_imports

_INSTALLATION_DIRECTORIES = {"site-packages", "dist-packages"}


def is_installed(path: str | Path) -> bool:
    """Return whether `path` belongs to an installed package or to the standard library."""
    path = Path(path)
    is_package = not _INSTALLATION_DIRECTORIES.isdisjoint(path.parts)
    return is_package or path.is_relative_to(sysconfig.get_path("stdlib"))


def find_local_modules(path: Path, source: bytes) -> dict[str, list[Path]]:
    """Return the files of each uninstalled module or package that `source` imports, transitively."""
    files: dict[str, list[Path]] = {}

    def list_dependencies(name: str) -> list[str]:
        files[name] = _list_local_files(name, path.parent)
        return [package for file in files[name] for package in _list_imported_packages(file.read_bytes())]

    names = find_reachable(_list_imported_packages(source), list_dependencies)
    return {name: files[name] for name in sorted(names) if files[name]}


@cache
def _list_imported_packages(source: bytes) -> frozenset[str]:
    packages = frozenset(item.package for item in iterate_imports(ast.walk(ast.parse(source))))
    return packages - {"goodarms", *sys.stdlib_module_names}


def _list_local_files(name: str, directory: Path) -> list[Path]:
    spec = PathFinder.find_spec(name, [*sys.path, str(directory)])
    if spec is None:
        return []
    locations = [Path(entry).resolve() for entry in spec.submodule_search_locations or [str(spec.origin)]]
    return sorted(
        file
        for location in locations
        if not is_installed(location)
        for file in (location.rglob("*.py") if location.is_dir() else [location])
        if file.suffix == ".py"
    )
