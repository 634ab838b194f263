"""Machine instructions for `hints.py` and `atomics.py`, and for the last few functions in `state.py`.

Nothing here changes what those mean, so a reader of the rules can skip this file.
"""

import ctypes
import sys
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, overload, type_callable

from . import atomics, hints, state
from .instructions import DOUBLE, INLINED, INT32, INT64, call, define

_CACHE_LINE = 64

# Arithmetic.

overload(hints.index, jit_options=INLINED, strict=False)(lambda number: lambda number: np.int64(np.uint32(number)))


@overload(hints.mod, jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
def _mod(number: Any, size: Any) -> Any:
    def asking_first(number: Any, size: Any) -> Any:
        is_outside = np.uint64(number) >= np.uint64(size)  # a negative number turns into a huge one
        return hints.index(number % size if hints.rarely(is_outside) else number)

    return asking_first


def _emit_remainder(builder: Any, number: Any, size: Any, inverse: Any) -> Any:
    """number × inverse wraps round to the fraction in number / size, and that × size is the remainder."""
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(builder.mul(number, inverse), wide), builder.zext(size, wide))
    return builder.trunc(builder.lshr(product, wide(64)), INT64)


define(hints.remainder, types.int64, [(types.int64,) * 3], _emit_remainder)

# Branches.


def _emit_rarely(builder: Any, condition: Any) -> Any:
    return call(builder, "llvm.expect.i1", condition.type, condition, condition.type(0))


def _emit_keep_apart(builder: Any) -> None:
    """No instruction, but the optimiser must believe that it does something."""
    builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)


def _keep_apart() -> None: ...


define(hints.rarely, types.boolean, [(types.boolean,)], _emit_rarely)
define(hints.assume, types.void, [(types.boolean,)], ir.IRBuilder.assume)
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


@intrinsic  # type: ignore[untyped-decorator]
def _select(typing: Any, _: Any, if_true: Any, if_false: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = typing.unify_types(types.unliteral(if_true), types.unliteral(if_false))
    return kind(types.boolean, kind, kind), emit


overload(hints.either, jit_options=INLINED, strict=False)(
    lambda condition, if_true, if_false: lambda condition, if_true, if_false: _select(condition, if_true, if_false)
)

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


overload(state.prefetch_weights, jit_options=INLINED, strict=False)(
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

# Threads.

_COUNTER = types.Array(types.int64, 1, "C")


def _emit_read(builder: Any, counter: Any) -> Any:
    return builder.load_atomic(counter.data, "acquire", 8, typ=INT64)


def _emit_change(operation: str) -> Any:
    return lambda builder, counter, number: builder.atomic_rmw(operation, counter.data, number, "seq_cst")


if sys.platform == "win32":
    _YIELD = ctypes.windll.kernel32.SwitchToThread
else:
    _YIELD = ctypes.CDLL(None).sched_yield
binding.add_symbol("give_way", ctypes.cast(_YIELD, ctypes.c_void_p).value)
define(atomics.give_way, types.void, [()], lambda builder: call(builder, "give_way", INT32))
define(atomics.read, types.int64, [(_COUNTER,)], _emit_read)
define(atomics.add, types.int64, [(_COUNTER, types.int64)], _emit_change("add"))
define(atomics.raise_to, types.int64, [(_COUNTER, types.int64)], _emit_change("max"))
