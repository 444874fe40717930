"""Tiered compilation: interpret a kernel until compiling it pays, so that a small study never waits for numba."""

import time
from collections.abc import Callable, Iterable
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np

from goodarms.jit.cache_paths import get_kernel_directory
from goodarms.jit.fingerprints import Symbol, compute_kernel_key
lazy from goodarms.jit.compiler import compile_kernel, specialize_kernel

# The approximate time to load a cached kernel, and to compile one.
LOAD_SECONDS, COMPILE_SECONDS = 0.4, 3.0


class TieredKernel:
    """Calls `function` in Python, and compiled once its total run time would exceed the cost of switching.

    `closure_functions` are those that `function` reaches through its closure, which the cache key must cover.
    If `has_fixed_types`, every call must have the same argument types, and they are not checked again. For large
    tuples that check is most of a call's cost.
    """

    def __init__(
        self, function: Callable, closure_functions: Iterable[Callable] = (), has_fixed_types: bool = False
    ) -> None:
        self._has_fixed_types = has_fixed_types
        self._function, self._closure_functions = function, tuple(closure_functions)
        self._compiled: Callable | None = None
        self._interpreted_seconds, self._lock = 0.0, Lock()

    def __call__(self, *arguments: Any, estimated_seconds: float) -> Any:
        """Call the function. `estimated_seconds` is the approximate duration of this call in Python."""
        if not self._compiled and (seconds := self._interpreted_seconds + estimated_seconds) > LOAD_SECONDS:
            with self._lock:
                if not self._compiled and seconds > self._switch_seconds:
                    kernel = compile_kernel(self._function, self._cache_key)
                    self._compiled = specialize_kernel(kernel, arguments) if self._has_fixed_types else kernel
        if self._compiled:
            return self._compiled(*arguments)
        start_time = time.perf_counter()
        # Compiled code overflows and divides by zero silently, and the rules rely on that.
        with np.errstate(all="ignore"):
            result = self._function(*arguments)
        self._interpreted_seconds += time.perf_counter() - start_time
        return result

    @cached_property
    def _cache_key(self) -> str:
        return compute_kernel_key([*map(Symbol.from_function, (self._function, *self._closure_functions))])

    @cached_property
    def _switch_seconds(self) -> float:
        return (
            LOAD_SECONDS if any(get_kernel_directory(self._cache_key).glob("*.kernel")) else COMPILE_SECONDS
        )
