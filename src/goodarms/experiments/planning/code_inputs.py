"""List the files of this package that a job depends on, by following its imports.

Snakemake does not detect an edit to an imported module, so the rules declare these files as inputs.
"""

import ast
import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from goodarms.utils.dependencies import find_reachable, get_source_path, iterate_imports

# A Snakefile is not valid Python, and parsing only the import statements is also several times faster.
_IMPORT_STATEMENT = re.compile(r"^\s*((?:lazy )?from goodarms[\w.]* import (?:\([^)]*\)|.*))", re.MULTILINE)
_DISCOVERY_CALL = re.compile(r'import_(?:submodules\(|from_subpackages\("(\w+)", )"(goodarms[\w.]*)"\)')
_JOB_MODULE = re.compile(r"python -m (goodarms[\w.]*)")
_DATA_SUFFIXES = (".csv", ".css", ".jinja")


def list_module_code(module: str) -> list[Path]:
    """Return the source and data files that `python -m module` uses."""
    path = get_source_path(module)
    return _list_reachable_files([path.with_name("__main__.py") if path.name == "__init__.py" else path])


def list_notebook_code(notebook: Path) -> list[Path]:
    """Return the source and data files that the cells of `notebook` use."""
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    return _list_reachable_files(_list_imported_files("\n".join("".join(cell["source"]) for cell in cells)))


def list_workflow_code(snakefiles: Iterable[Path]) -> list[Path]:
    """Return the source and data files that `snakefiles` import, and those that their jobs use."""
    source = "\n".join(path.read_text(encoding="utf-8") for path in snakefiles)
    job_files = [path for module in _JOB_MODULE.findall(source) for path in list_module_code(module)]
    job_sources = [path for path in job_files if path.suffix == ".py"]
    return _list_reachable_files([*_list_imported_files(source), *job_sources])


def _list_reachable_files(roots: Iterable[Path]) -> list[Path]:
    sources = find_reachable(roots, _list_dependencies)
    directories = {path.parent for path in sources}
    files = [path for directory in directories for path in directory.iterdir()]
    return sorted(sources | {path for path in files if path.suffix in _DATA_SUFFIXES})


@cache
def _list_dependencies(path: Path) -> list[Path]:
    return _list_imported_files(path.read_text(encoding="utf-8"))


def _list_imported_files(source: str) -> list[Path]:
    statements = ast.parse("\n".join(_IMPORT_STATEMENT.findall(source))).body
    files = [get_source_path(item.module) for item in iterate_imports(statements)]
    for name, package in _DISCOVERY_CALL.findall(source):
        files += get_source_path(package).parent.glob(f"*/{name}.py" if name else "*.py")
    return files
