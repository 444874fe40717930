"""Import the modules of a package, so that no central list has to name them."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def import_submodules(package: str) -> Iterator[ModuleType]:
    """Import each module of `package`, in alphabetical order."""
    for info in pkgutil.iter_modules(import_module(package).__path__):
        yield import_module(f"{package}.{info.name}")


def import_from_subpackages(name: str, package: str) -> Iterator[ModuleType]:
    """Import the module `name` from each subpackage of `package` that has one."""
    for info in pkgutil.iter_modules(import_module(package).__path__):
        if info.ispkg and find_spec(module := f"{package}.{info.name}.{name}"):
            yield import_module(module)
