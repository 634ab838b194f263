"""How a plain function is given machine instructions of its own. A reader of the rules can skip this file."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from .inlined import KernelCompiler

# Counting references to arrays costs more than a learner's step, and no kernel allocates: so `_nrt` is off.
# `fastmath` stays off too, because it would change the published output.
OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True}
INLINED = OPTIONS | {"pipeline_class": KernelCompiler}  # for code that Python never calls

INT32, INT64, DOUBLE = ir.IntType(32), ir.IntType(64), ir.DoubleType()


def define(function: Any, result: Any, arguments: list[tuple[Any, ...]], emit: Any) -> None:
    """`emit(builder, *values)` gives the instructions for `function`, with any of these types of arguments.

    Of an array, it is given numba's view, which has `data` and `nitems`.
    """

    def result_type(first: Any = None, second: Any = None, third: Any = None) -> Any:
        given = [types.unliteral(kind) for kind in (first, second, third) if kind is not None]
        return result if any(_fits(given, wanted) for wanted in arguments) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [
            context.make_array(kind)(context, builder, value) if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, args, strict=True)
        ]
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
    """One of LLVM's own functions, or of the system's."""
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)
