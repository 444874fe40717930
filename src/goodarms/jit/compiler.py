"""Compile generators and kernels. A kernel is a compiled function that Python calls."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from numba import config, njit
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.dispatcher import Dispatcher
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.extending import register_jitable

from goodarms.exceptions import PluginError
from goodarms.jit.cache import CachedDispatcher
from goodarms.jit.decorators import pending_functions, pending_records
from goodarms.jit.extensions import register_record
from goodarms.jit.fingerprints import has_edited_source
from goodarms.jit.linking import DeferredCompiler

DEFAULT_THREAD_COUNT: int = config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
# Reference counting is nearly the whole cost of a generator, so the private flag `_nrt` turns it off. Compiled code
# then cannot allocate, and takes its arrays from `jit.workspace`.
_FLAGS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# A plug-in may allocate and print, and its indices are bounds-checked.
_PLUGIN_FLAGS: dict[str, Any] = {"_nrt": True, "boundscheck": True}


class _InlineLower(Lower):
    """Inlines the function that resumes a generator. `forceinline` applies only to the one that creates it."""

    def setup_function(self, fndesc: Any) -> None:
        super().setup_function(fndesc)
        self.function.attributes.add("alwaysinline")


@register_pass(mutates_CFG=True, analysis_only=False)
class _InlineLoweringPass(NativeLowering):
    _name = "goodarms_inline_lowering"
    lowering_class = _InlineLower


class _GeneratorCompiler(Compiler):
    def define_pipelines(self) -> list:
        [pipeline] = super().define_pipelines()
        pipeline.passes = [
            (_InlineLoweringPass if compiler_pass is NativeLowering else compiler_pass, description)
            for compiler_pass, description in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


class _DeferredGeneratorCompiler(_GeneratorCompiler, DeferredCompiler):
    pass


def register_declarations() -> None:
    """Make everything that `jit.decorators` has declared so far available to compiled code."""
    while pending_functions:
        function, flags = pending_functions.pop()
        flags = _PLUGIN_FLAGS if flags is None else flags | {"pipeline_class": DeferredCompiler}
        register_jitable(**_FLAGS | flags)(function)
    while pending_records:
        register_record(*pending_records.pop())


@cache
def compile_generator(generator: Callable, is_plugin: bool) -> Callable:
    """Compile `generator` so that it is inlined into its kernel, which becomes one flat loop."""
    flags: dict[str, Any] = (
        _PLUGIN_FLAGS | {"pipeline_class": _GeneratorCompiler}
        if is_plugin
        else {"pipeline_class": _DeferredGeneratorCompiler, "forceinline": True, "fastmath": False}
    )
    flags = _FLAGS | flags | {"no_cpython_wrapper": True}
    return njit(**flags)(generator)


def compile_kernel(function: Callable, cache_key: str | None) -> Callable:
    """Return a dispatcher that compiles `function` on its first call, and releases the GIL.

    The machine code is cached on disk under `cache_key`, unless that is None or may describe other code than is
    loaded. With NUMBA_DISABLE_JIT, the result is `function` itself.
    """
    register_declarations()
    if cache_key is None or has_edited_source() or config.DISABLE_JIT:  # type: ignore[attr-defined]
        return njit(nogil=True, **_FLAGS)(function)
    return CachedDispatcher(function, cache_key, _FLAGS | {"nopython": True, "nogil": True})


def specialize_kernel(kernel: Callable, arguments: tuple) -> Callable:
    """Compile `kernel` for the types of `arguments`, and return its entry point, which checks no types."""
    if not isinstance(kernel, Dispatcher):  # NUMBA_DISABLE_JIT is set
        return kernel
    return kernel.compile(tuple(map(kernel.typeof_pyval, arguments)))


@contextmanager
def convert_compiler_errors(plugin_name: str) -> Iterator[None]:
    """Raise PluginError, without numba's internal context, if compilation fails inside the block."""
    try:
        yield
    except (NumbaError, UnsupportedBytecodeError) as error:
        cause = str(error).partition("\nDuring:")[0].replace("Failed in nopython mode pipeline", "")
        raise PluginError(
            f"numba cannot compile {plugin_name} (in Python, compiled=False runs it uncompiled): "
            + re.sub(r"\(step: [^)]*\)", "", cause).strip()
        ) from None
