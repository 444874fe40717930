"""An arena allocator. Compiled code without reference counting cannot allocate, so it takes arrays from here."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from goodarms.jit.decorators import jit_inline, jit_setup
from goodarms.utils.arrays import Floats, Integers

TABLE_SIZE = 1 << 18
_TABLE_COUNT = 8
_FLOATS, _INTEGERS, _TABLES = range(3)


class WorkspaceExhaustedError(MemoryError):
    """An allocation does not fit in the workspace."""


class Workspace(NamedTuple):
    """Three arenas, and the number of elements allocated from each."""

    floats: Floats
    integers: Integers
    tables: Floats
    offsets: Integers


def create_workspace(size: int) -> Workspace:
    """Reserve `size` floats and as many integers. `np.zeros` maps pages lazily, so unused ones cost nothing."""
    tables = np.zeros(_TABLE_COUNT * TABLE_SIZE)
    return Workspace(np.zeros(size), np.zeros(size, np.int64), tables, np.zeros(3, np.int64))


@jit_inline
def reset_workspace(workspace: Workspace) -> None:
    """Free every allocation."""
    workspace.offsets[_FLOATS] = workspace.offsets[_INTEGERS] = workspace.offsets[_TABLES] = 0


@jit_setup
def allocate_floats(workspace: Workspace, size: int) -> Floats:
    """Allocate `size` floats, set to 0."""
    array = _allocate_slice(workspace.floats, workspace.offsets, _FLOATS, size)
    array[:] = 0
    return array


@jit_setup
def allocate_integers(workspace: Workspace, size: int) -> Integers:
    """Allocate `size` integers, set to 0."""
    array = _allocate_slice(workspace.integers, workspace.offsets, _INTEGERS, size)
    array[:] = 0
    return array


@jit_setup
def allocate_table(workspace: Workspace) -> Floats:
    """Allocate a memoization table of TABLE_SIZE floats. It starts at 0, and keeps its contents across resets."""
    return _allocate_slice(workspace.tables, workspace.offsets, _TABLES, TABLE_SIZE)


@jit_setup
def _allocate_slice(arena: NDArray, offsets: Integers, arena_index: int, size: int) -> NDArray:
    start = offsets[arena_index]
    if size < 0 or start + size > len(arena):
        raise WorkspaceExhaustedError
    offsets[arena_index] += size
    return arena[start : start + size]
