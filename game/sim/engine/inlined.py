"""A kernel is only ever copied into its callers, so making machine code of it alone would waste the first start."""

from types import SimpleNamespace
from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """It is only tidied, and never handed to the engine that makes and runs machine code.

    Its loops are left as they are, for a caller that may know how long they are.
    """

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        inlining = binding.create_new_module_pass_manager()
        inlining.add_always_inliner_pass()
        inlining.add_global_dead_code_eliminate_pass()
        inlining.run(self._final_module, self._codegen._pass_builder())
        for function in self._final_module.functions:
            if not function.is_declaration:
                tidying = self._codegen._pass_builder(opt=1)
                tidying.getFunctionPassManager().run(function, tidying)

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
