"""Machine instructions for the plain functions in `vectors.py` and `atomics.py`, and for the hints.

Nothing here changes what those mean, so a reader of the rules can skip this file.
"""

import ctypes
import math
import operator
import sys
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, overload, overload_method, register_model, type_callable

from . import atomics, hints, state, vectors
from .inlined import KernelCompiler

# Counting references to arrays costs more than a learner's step, and no kernel allocates: so `_nrt` is off.
# `fastmath` stays off too, because it would change the published output.
OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True}
INLINED = OPTIONS | {"pipeline_class": KernelCompiler}  # for code that Python never calls

_DOUBLES = ir.VectorType(ir.DoubleType(), vectors.SIZE)
_INTEGERS = ir.VectorType(ir.IntType(64), vectors.SIZE)
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_CACHE_LINE = 64
_COUNTER = types.Array(types.int64, 1, "C")


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _DOUBLES))


def _define(function: Any, result: Any, arguments: list[tuple[Any, ...]], emit: Any) -> None:
    """`emit(builder, *values)` gives the instructions for `function`, with any of these types of arguments."""

    def result_type(first: Any = None, second: Any = None) -> Any:
        given = [types.unliteral(kind) for kind in (first, second) if kind is not None]
        return result if any(_fits(given, wanted) for wanted in arguments) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [_pointer_or_value(context, builder, *each) for each in zip(signature.args, args, strict=True)]
        answer = emit(builder, *values)
        return context.get_dummy_value() if result is types.void else answer

    type_callable(function)(lambda _: result_type)
    for wanted in arguments:
        lower_builtin(function, *wanted)(lower)


def _fits(given: list[Any], wanted: tuple[Any, ...]) -> bool:
    if len(given) != len(wanted):
        return False
    return all(isinstance(a, b) if isinstance(b, type) else a == b for a, b in zip(given, wanted, strict=True))


def _pointer_or_value(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if not isinstance(kind, types.Array):
        return value
    data = cgutils.create_struct_proxy(kind)(context, builder, value).data
    if kind == _COUNTER:
        return data
    if not (kind.ndim == 1 and kind.layout == "C" and kind.dtype == types.float64):
        raise TypeError(f"a vector goes with a contiguous row of floats, not {kind}")
    return builder.bitcast(data, _DOUBLES.as_pointer())


def _spread(builder: Any, value: Any) -> Any:
    """A number, repeated for each action. A vector stays as it is."""
    if value.type == _DOUBLES:
        return value
    first = builder.insert_element(_DOUBLES(None), value, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, vectors.SIZE)(None))


def _arithmetic(instruction: Any, *functions: Any) -> None:
    pairs = [(_VECTOR, _VECTOR), (_VECTOR, types.float64), (types.float64, _VECTOR)]
    for function in functions:
        _define(function, _VECTOR, pairs, lambda b, left, right: instruction(b, _spread(b, left), _spread(b, right)))


def _at_least(values: Any, floor: float) -> Any: ...
def _shift_into_exponent(values: Any) -> Any: ...


def _emit_at_least(builder: Any, values: Any, floor: Any) -> Any:
    floors = _spread(builder, floor)
    return builder.select(builder.fcmp_ordered(">", values, floors), values, floors)


def _emit_shift(builder: Any, values: Any) -> Any:
    return builder.bitcast(builder.shl(builder.bitcast(values, _INTEGERS), _INTEGERS(52)), _DOUBLES)


_arithmetic(ir.IRBuilder.fadd, operator.add, operator.iadd)
_arithmetic(ir.IRBuilder.fsub, operator.sub, operator.isub)
_arithmetic(ir.IRBuilder.fmul, operator.mul, operator.imul)
_define(operator.getitem, types.float64, [(_VECTOR, types.Integer)], ir.IRBuilder.extract_element)
_define(len, types.intp, [(_VECTOR,)], lambda *_: ir.IntType(64)(vectors.SIZE))
_define(vectors.zeros, _VECTOR, [()], lambda _: _DOUBLES([-0.0] * vectors.SIZE))  # adding −0 needs no instruction
_define(vectors.vector, _VECTOR, [(types.Array,)], lambda b, row: b.load(row, align=1, typ=_DOUBLES))
_define(vectors.copy_into, types.void, [(types.Array, _VECTOR)], lambda b, row, values: b.store(values, row, align=1))
_define(_at_least, _VECTOR, [(_VECTOR, types.float64)], _emit_at_least)
_define(_shift_into_exponent, _VECTOR, [(_VECTOR,)], _emit_shift)


@overload_method(_VectorType, "max", jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
def _max(values: Any) -> Any:
    def highest(values: Any) -> float:
        most = values[0]
        for action in range(1, vectors.SIZE):
            most = values[action] if values[action] > most else most
        return most

    return highest


_ROUNDER = 1.5 * 2**52 + 1023  # adding it rounds to a whole n, and leaves the exponent of 2ⁿ in the low bits
_LOG2_E, _LN_2 = math.log2(math.e), math.log(2)
_C = tuple(1 / math.factorial(power) for power in range(12))


@overload(vectors.exp, jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
def _exp(x: Any) -> Any:
    def series(x: Any) -> Any:
        """exp(x) = 2ⁿ × exp(r), with |r| ≤ ln 2 / 2 and Taylor's series. For x ≤ 0, to 13 digits or 1e-300."""
        x = _at_least(x, -700.0)
        rounded = x * _LOG2_E + _ROUNDER
        r = x - (rounded - _ROUNDER) * _LN_2
        r2 = r * r
        r4 = r2 * r2
        low = (_C[0] + _C[1] * r) + (_C[2] + _C[3] * r) * r2
        middle = (_C[4] + _C[5] * r) + (_C[6] + _C[7] * r) * r2
        high = (_C[8] + _C[9] * r) + (_C[10] + _C[11] * r) * r2
        return (low + (middle + high * r4) * r4) * _shift_into_exponent(rounded)

    return series


overload(hints.index, jit_options=INLINED, strict=False)(lambda number: lambda number: np.int64(np.uint32(number)))


def _emit_rarely(builder: Any, condition: Any) -> Any:
    kind = ir.FunctionType(condition.type, [condition.type] * 2)
    expect = cgutils.get_or_insert_function(builder.module, kind, "llvm.expect.i1")
    return builder.call(expect, [condition, condition.type(0)])


_define(hints.assume, types.void, [(types.boolean,)], ir.IRBuilder.assume)
_define(hints.rarely, types.boolean, [(types.boolean,)], _emit_rarely)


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


@intrinsic  # type: ignore[untyped-decorator]
def _remainder(_: Any, _number: Any, _size: Any, _inverse: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        """number × inverse wraps round to the fraction in number / size, and that × size is the remainder."""
        (number, size, inverse), wide = args, ir.IntType(128)
        product = builder.mul(builder.zext(builder.mul(number, inverse), wide), builder.zext(size, wide))
        return builder.trunc(builder.lshr(product, wide(64)), _INT64)

    return types.int64(types.int64, types.int64, types.int64), emit


overload(hints.remainder, jit_options=INLINED, strict=False)(
    lambda number, size, inverse: lambda number, size, inverse: _remainder(number, size, inverse)
)


@overload(hints.mod, jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
def _mod(number: Any, size: Any) -> Any:
    def asking_first(number: Any, size: Any) -> Any:
        is_outside = np.uint64(number) >= np.uint64(size)  # a negative number turns into a huge one
        return hints.index(number % size if hints.rarely(is_outside) else number)

    return asking_first


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, _place: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        builder.call(prefetch, [builder.bitcast(address, cgutils.voidptr_t), _INT32(0), _INT32(3), _INT32(1)])

    return types.void(array, types.intp), emit


overload(hints.prefetch, jit_options=INLINED, strict=False)(
    lambda array, place: lambda array, place: _prefetch(array, place)
)


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch_weights(_: Any, struct: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for place, name in enumerate(struct.fields):
            if struct.instance_class.ROLES[name] is state.Role.WEIGHTS:
                array = context.make_array(struct[place])(context, builder, builder.extract_value(args[0], place))
                size = builder.extract_value(array.strides, 0)
                first = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [builder.mul(args[1], size)])
                with cgutils.for_range_slice(builder, size.type(0), size, size.type(_CACHE_LINE)) as (offset, _):
                    builder.call(prefetch, [builder.gep(first, [offset]), _INT32(0), _INT32(3), _INT32(1)])

    return types.void(struct, types.intp), emit


overload(state.prefetch_weights, jit_options=INLINED, strict=False)(
    lambda struct, row: lambda struct, row: _prefetch_weights(struct, row)
)


def _lower_with_values(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (struct, values), changed = signature.args, args[0]
    for place, name in enumerate(struct.fields):
        if name in values.fields:
            pointer = cgutils.get_record_member(builder, args[1], values.offset(name), ir.DoubleType())
            changed = builder.insert_value(changed, builder.load(pointer, align=1), place)
    return changed


type_callable(state.with_values)(lambda _: lambda struct, values: struct)
lower_builtin(state.with_values, types.BaseNamedTuple, types.Record)(_lower_with_values)


def _emit_atomic(operation: str) -> Any:
    return lambda builder, counter, number: builder.atomic_rmw(operation, counter, number, "seq_cst")


def _emit_give_way(builder: Any) -> None:
    builder.call(cgutils.get_or_insert_function(builder.module, ir.FunctionType(_INT32, []), "give_way"), [])


if sys.platform == "win32":
    _YIELD = ctypes.windll.kernel32.SwitchToThread
else:
    _YIELD = ctypes.CDLL(None).sched_yield
binding.add_symbol("give_way", ctypes.cast(_YIELD, ctypes.c_void_p).value)
_define(atomics.give_way, types.void, [()], _emit_give_way)
_define(atomics.read, types.int64, [(_COUNTER,)], lambda b, counter: b.load_atomic(counter, "acquire", 8, typ=_INT64))
_define(atomics.add, types.int64, [(_COUNTER, types.int64)], _emit_atomic("add"))
_define(atomics.raise_to, types.int64, [(_COUNTER, types.int64)], _emit_atomic("max"))
