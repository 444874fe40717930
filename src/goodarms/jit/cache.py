"""A disk cache of kernels that concurrent processes can share.

numba's own cache detects edits only to a function's own file, and does not detect corruption. This one is keyed by a
fingerprint of all reachable source. A corrupt or read-only cache costs only compile time.
"""

import hashlib
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import CPUDispatcher, cpu_target
lazy from filelock import FileLock

from goodarms.jit.cache_paths import get_kernel_directory
from goodarms.utils.files import write_atomically

LOCK_TIMEOUT = 90  # seconds to wait for another process that is compiling the same kernel


class _KernelCache(NullCache):
    """Stores each compile result as one zlib stream, whose checksum keeps corrupt machine code from being loaded."""

    def __init__(self, cache_key: str) -> None:
        self._cache_key = cache_key

    def get_path(self, signature: tuple) -> Path:
        """Return the file for `signature` on this processor, with these library versions."""
        processor = cpu_target.target_context.codegen().magic_tuple()
        versions = sys.implementation.cache_tag, numba.__version__, np.__version__
        digest = hashlib.sha256(repr((processor, versions, [*map(str, signature)])).encode()).hexdigest()
        return get_kernel_directory(self._cache_key) / f"{digest[:16]}.kernel"

    def load_overload(self, sig: tuple, target_context: Any) -> CompileResult | None:
        try:
            payload = zlib.decompress(self.get_path(sig).read_bytes())
        except OSError, zlib.error:
            return None
        target_context.refresh()
        return CompileResult._rebuild(target_context, *pickle.loads(payload))

    def save_overload(self, sig: tuple, cres: Any) -> None:
        # Such code holds addresses of this process.
        assert not cres.library.has_dynamic_globals
        with suppress(OSError), write_atomically(self.get_path(sig)) as file:
            file.write(zlib.compress(serialize.dumps(cres._reduce()), level=1))


class CachedDispatcher(CPUDispatcher):
    """Loads `function` from the cache, or compiles it there while other processes wait."""

    def __init__(self, function: Callable, cache_key: str, flags: dict[str, Any]) -> None:
        # Symbols derive from the qualified name, which the closures of one factory share.
        function.__qualname__ = f"{function.__name__}_{cache_key}"
        super().__init__(function, targetoptions=flags)
        self._cache: _KernelCache = _KernelCache(cache_key)

    def compile(self, sig: Any) -> Callable:
        with ExitStack() as stack:
            # The lock only avoids duplicate work, so compile without it after a timeout or any other failure.
            with suppress(OSError, NotImplementedError):
                if not (path := self._cache.get_path(sig)).exists():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    lock = FileLock(path.with_suffix(".lock"), timeout=LOCK_TIMEOUT)
                    stack.enter_context(lock)
            return super().compile(sig)
