"""Machine instructions for `hints.py`, and for the last few functions in `state.py`.

Nothing here changes what those mean, so a reader of the rules can skip this file.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, overload, type_callable

from . import hints, state
from .callbacks import ask, ask_number, tell
from .codegen import DOUBLE, INLINED, INT32, call, define

_CACHE_LINE = 64

# Arithmetic.

overload(hints.index, jit_options=INLINED, strict=False)(lambda number: lambda number: np.int64(np.uint32(number)))


@overload(hints.mod, jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
def _mod(number: Any, size: Any) -> Any:
    def asking_first(number: Any, size: Any) -> Any:
        is_outside = np.uint64(number) >= np.uint64(size)  # a negative number turns into a huge one
        return hints.index(number % size if hints.rarely(is_outside) else number)

    return asking_first


# Branches.


def _emit_rarely(builder: Any, condition: Any) -> Any:
    return call(builder, "llvm.expect.i1", condition.type, condition, condition.type(0))


def _emit_keep_apart(builder: Any) -> None:
    """Emit an empty statement that stops the optimiser from merging two copies of the code."""
    builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)


def _keep_apart() -> None: ...


define(hints.rarely, types.boolean, [(types.boolean,)], _emit_rarely)
define(_keep_apart, types.void, [()], _emit_keep_apart)


@overload(hints.usually, jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
def _usually(condition: Any, function: Any, *args: Any) -> Any:
    def twice(condition: Any, function: Any, *args: Any) -> Any:
        if not condition:
            return function(*args)
        _keep_apart()
        result = function(*args)
        _keep_apart()
        return result

    return twice


# Memory.


def _emit_prefetch(builder: Any, start: Any, offset: Any) -> None:
    address = builder.bitcast(builder.gep(start, [offset]), cgutils.voidptr_t)
    call(builder, "llvm.prefetch.p0", ir.VoidType(), address, INT32(0), INT32(3), INT32(1))


define(hints.prefetch, types.void, [(types.Array, types.int64)], lambda b, row, at: _emit_prefetch(b, row.data, at))


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch_weights(_: Any, struct: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        for place, name in enumerate(struct.fields):
            if struct.instance_class.ROLES[name] is state.Role.WEIGHTS:
                array = context.make_array(struct[place])(context, builder, builder.extract_value(args[0], place))
                size = builder.extract_value(array.strides, 0)
                first = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [builder.mul(args[1], size)])
                with cgutils.for_range_slice(builder, size.type(0), size, size.type(_CACHE_LINE)) as (offset, _):
                    _emit_prefetch(builder, first, offset)

    return types.void(struct, types.intp), emit


overload(hints.prefetch_weights, jit_options=INLINED, strict=False)(
    lambda struct, row: lambda struct, row: _prefetch_weights(struct, row)
)


def _lower_with_values(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (struct, values), changed = signature.args, args[0]
    for place, name in enumerate(struct.fields):
        if name in values.fields:
            pointer = cgutils.get_record_member(builder, args[1], values.offset(name), DOUBLE)
            changed = builder.insert_value(changed, builder.load(pointer, align=1), place)
    return changed


type_callable(state.with_values)(lambda _: lambda struct, values: struct)
lower_builtin(state.with_values, types.BaseNamedTuple, types.Record)(_lower_with_values)


def _as_passed(kind: Any) -> Any:
    return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)


def _as_object(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    python = context.get_python_api(builder)
    if isinstance(kind, types.Array):  # a whole one, which came from Python
        array = context.make_array(kind)(context, builder, value).parent
        python.incref(array)
        return array
    makers = {
        types.int64: python.long_from_longlong,
        types.float64: python.float_from_double,
        types.boolean: python.bool_from_bool,
    }
    return makers[kind](value)


def _lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    python, result = context.get_python_api(builder), signature.return_type
    objects = [_as_object(context, builder, *each) for each in zip(signature.args[1:], args[1:], strict=True)]
    returned = python.call_function_objargs(builder.inttoptr(args[0], python.pyobj), objects)
    for each in objects:
        python.decref(each)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, returned)):
        context.call_conv.return_exc(builder)
    readers = {types.float64: python.float_as_double, types.int64: python.long_as_longlong}
    answer = readers[result](returned) if result in readers else context.get_dummy_value()
    python.decref(returned)
    return answer


def _define(function: Any, result: Any) -> None:
    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, _: Any) -> Any:
            return result(types.int64, *map(_as_passed, args[1:]))

    infer_global(function)(Template)
    lower_builtin(function, types.VarArg(types.Any))(_lower)


_define(ask, types.int64)
_define(ask_number, types.float64)
_define(tell, types.void)
