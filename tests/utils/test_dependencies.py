import ast

from goodarms.utils.dependencies import Import, find_reachable, iterate_imports

SOURCE = """
import numpy as np
lazy from goodarms.problem import Problem
from goodarms.jit import cache as disk_cache
from . import sibling
"""


def test_iterate_imports_yields_absolute_and_lazy_imports():
    assert list(iterate_imports(ast.parse(SOURCE).body)) == [
        Import("numpy", None, "np"),
        Import("goodarms.problem", "Problem", "Problem"),
        Import("goodarms.jit.cache", None, "disk_cache"),
    ]


def test_find_reachable_terminates_on_cycle():
    assert find_reachable([1], {1: [2], 2: [3, 1], 3: [], 4: [1]}.__getitem__) == {1, 2, 3}
