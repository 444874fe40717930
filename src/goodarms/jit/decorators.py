"""Decorators that declare how numba compiles a function when compiled code calls it.

A decorated function stays plain Python for every other caller. This module does not import numba, so listing the
algorithms or planning a run does not wait for it. `jit.compiler` registers the declarations.
"""

from collections.abc import Callable
from typing import Any

# Declarations that `jit.compiler` has not registered yet. The flags of a plug-in's function are None.
pending_functions: list[tuple[Callable, dict[str, Any] | None]] = []
pending_records: list[tuple[type, str, str]] = []


def jit_inline[Function: Callable](function: Function) -> Function:
    """Declare a small function, which is inlined into its compiled callers."""
    return _declare_function(function, forceinline=True, fastmath=False)


def jit_callable[Function: Callable](function: Function) -> Function:
    """Declare a larger function, which the compiler may keep as a call."""
    return _declare_function(function, forceinline=False, fastmath=False)


def jit_simd[Function: Callable](function: Function) -> Function:
    """Declare a loop whose sums and comparisons may be reordered, so that it vectorizes. No operand may be NaN."""
    return _declare_function(function, forceinline=False, fastmath={"reassoc", "nnan", "nsz"})


def jit_setup[Function: Callable](function: Function) -> Function:
    """Declare a function that returns arrays. Call it only before a rule's loop.

    numba returns an array only with reference counting, which is too slow for the loop.
    """
    return _declare_function(function, forceinline=True, fastmath=False, _nrt=True)


def jit_plugin[Function: Callable](function: Function) -> Function:
    """Declare a function of a plug-in. It may allocate, and its indices are bounds-checked."""
    pending_functions.append((function, None))
    return function


def expose_record[Tuple: type](name: str, field: str) -> Callable[[Tuple], Tuple]:
    """Compile the property `name` of a named tuple as a reference to the first record of its array `field`."""

    def declare_record(owner: Tuple) -> Tuple:
        pending_records.append((owner, name, field))
        return owner

    return declare_record


def assume_started(state: object) -> None:
    """If `state` is a generator, let the compiler omit the code before its first `yield`. A no-op in Python."""


def _declare_function[Function: Callable](function: Function, **flags: Any) -> Function:
    pending_functions.append((function, flags))
    return function
