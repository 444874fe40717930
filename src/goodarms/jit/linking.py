"""Generate machine code once per kernel, and not for each function that it calls.

By default numba optimizes and emits every function together with all its callees. For deep chains of small
functions that only compiled code calls, that nearly doubles the compile time.
"""

from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage, ModuleRef
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _DeferredLibrary(JITCodeLibrary):
    """The LLVM IR of one function, which stays unoptimized until a kernel links it."""

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self.finalize()
        return 0

    @property
    def codegen(self) -> Any:
        # Without machine code there is no environment pointer, so the function cannot `print`.
        return SimpleNamespace(set_env=lambda name, env: None) if self._finalized else self._codegen

    def _get_module_for_linking(self) -> ModuleRef:
        """Link this function with each of its transitive callees, once."""
        libraries: list[Any] = [self]
        for library in libraries:
            if isinstance(library, _DeferredLibrary):
                libraries += [
                    new for new in dict.fromkeys(library._linking_libraries) if new not in libraries
                ]
        module = self._final_module.clone()
        for library in libraries[1:]:
            if isinstance(library, _DeferredLibrary):
                module.link_in(library._final_module, preserve=True)
        # numba's own libraries come last, since LLVM links only those of their functions that are already called.
        for library in libraries:
            if not isinstance(library, _DeferredLibrary):
                module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == Linkage.external:
                function.linkage = Linkage.linkonce_odr  # it may be defined again, or inlined and dropped
        return module


class DeferredCompiler(Compiler):
    """Compiles a function that only compiled code calls."""

    def define_pipelines(self) -> list:
        self.state.library = _DeferredLibrary(
            self.state.targetctx.codegen(), self.state.func_id.func_qualname
        )
        return super().define_pipelines()
