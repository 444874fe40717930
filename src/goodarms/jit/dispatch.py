"""Run-time dispatch in compiled code, so that one kernel serves every implementation of an interface."""

from collections.abc import Callable, Sequence
from typing import Any

from goodarms.jit.decorators import jit_inline


def create_dispatcher(classes: Sequence[type], method_name: str) -> Callable:
    """Return `f(index, *arguments)`, which calls the static method `method_name` of `classes[index]`."""
    methods = [getattr(cls, method_name) for cls in classes]
    dispatcher = None
    for method in dict.fromkeys(methods):
        mask = sum(1 << index for index, other in enumerate(methods) if other is method)
        dispatcher = _create_branch(method, mask, dispatcher)
        dispatcher.__qualname__ = f"dispatch_{method_name}_{mask}"  # numba's symbols derive from it
    assert dispatcher is not None
    return dispatcher


def _create_branch(method: Callable, mask: int, fallback: Callable | None) -> Callable:
    """Call `method` for the indices whose bits are set in `mask`, and `fallback` for the others."""

    def call_method(index: int, *arguments: Any) -> Any:
        return method(*arguments)

    def call_either(index: int, *arguments: Any) -> Any:
        return method(*arguments) if (mask >> index) & 1 else fallback(index, *arguments)  # type: ignore[misc]

    return jit_inline(call_method if fallback is None else call_either)
