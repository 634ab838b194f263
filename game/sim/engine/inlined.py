"""A kernel is only ever copied into its callers, so making machine code of it alone would waste the first start."""

from types import SimpleNamespace
from typing import Any

from numba.core import codegen, compiler


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """It is optimised as usual, but never handed to the engine that makes and runs machine code."""

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda name, environment: None)


class _UnoptimisedLibrary(_Library):
    def _optimize_final_module(self) -> None:
        pass


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    LIBRARY = _Library

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.LIBRARY(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class ForwardingCompiler(KernelCompiler):
    """For a function that only calls others. They have been optimised, and will be again inside its caller."""

    LIBRARY = _UnoptimisedLibrary
