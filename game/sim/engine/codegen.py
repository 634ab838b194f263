"""How kernels are compiled, and how a plain function is given machine instructions of its own."""

from types import SimpleNamespace
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils, codegen, compiler, targetconfig
from numba.extending import lower_builtin, type_callable

from . import compile_errors


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Holds a kernel's code, lightly optimised. A kernel is always inlined, so it needs no machine code of its own.

    That shortens the first start, and leaves its loops for a caller that may know how long they are.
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


class EntryCompiler(compiler.Compiler):  # type: ignore[misc]
    """Compiles a function that Python calls. It checks bounds if it is given a learner that a user wrote."""

    def __init__(self, typing: Any, target: Any, library: Any, args: Any, returns: Any, flags: Any, names: Any) -> None:
        if self.checks_bounds(args):
            flags.boundscheck = True
        super().__init__(typing, target, library, args, returns, flags, names)

    def checks_bounds(self, args: Any) -> bool:
        return any(map(compile_errors.has_users_kernels, args))

    def compile_extra(self, function: Any) -> Any:
        if not compile_errors.is_users(function):
            return super().compile_extra(function)
        try:
            result = super().compile_extra(function)
        except Exception as error:
            compile_errors.note_failure(function, self.state, error)
            raise
        compile_errors.check_return_type(function, self.state)
        return result


class KernelCompiler(EntryCompiler):
    """Compiles a kernel, for inlining into its caller. It checks bounds if its caller does."""

    LIBRARY = _Library

    def checks_bounds(self, args: Any) -> bool:
        callers_flags = targetconfig.ConfigStack.top_or_none()
        return bool(callers_flags and callers_flags.boundscheck)

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.LIBRARY(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class ForwardingCompiler(KernelCompiler):
    """Compiles a function that only calls others, without optimising it. That is done inside its caller."""

    LIBRARY = _UnoptimisedLibrary


# Counting references to arrays costs more than a learner's step, and no kernel allocates: so `_nrt` is off.
# `fastmath` stays off too, because it would change the published output.
OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True}
INLINED = OPTIONS | {"pipeline_class": KernelCompiler}  # for code that Python never calls

INT32, INT64, DOUBLE = ir.IntType(32), ir.IntType(64), ir.DoubleType()


def define(function: Any, result: Any, arguments: list[tuple[Any, ...]], emit: Any, least_length: int = 0) -> None:
    """Give `function` the instructions that `emit(builder, *values)` builds, for each of these types of arguments.

    Of an array, it is given numba's view, which has `data` and `nitems`. With bounds checks on, a first argument that
    is shorter than `least_length` is an IndexError.
    """

    def result_type(first: Any = None, second: Any = None, third: Any = None) -> Any:
        given = [types.unliteral(kind) for kind in (first, second, third) if kind is not None]
        return result if any(_fits(given, wanted) for wanted in arguments) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [
            context.make_array(kind)(context, builder, value) if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, args, strict=True)
        ]
        if least_length and context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, INT64(least_length - 1), values[0].nitems)
        answer = emit(builder, *values)
        return context.get_dummy_value() if result is types.void else answer

    type_callable(function)(lambda _: result_type)
    for wanted in arguments:
        lower_builtin(function, *(types.Array if isinstance(each, types.Array) else each for each in wanted))(lower)


def _fits(given: list[Any], wanted: tuple[Any, ...]) -> bool:
    if len(given) != len(wanted):
        return False
    return all(map(_is_a, given, wanted))


def _is_a(given: Any, wanted: Any) -> bool:
    if isinstance(wanted, types.Array):  # as is an array in a record
        return isinstance(given, types.Array) and (given.dtype, given.ndim, given.layout) == wanted.key[:3]
    return isinstance(given, wanted) if isinstance(wanted, type) else bool(given == wanted)


def call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    """Emit a call to one of LLVM's own functions."""
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)
