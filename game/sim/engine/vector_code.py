"""Machine instructions for `vectors.py`. Nothing here changes what that means, so a reader of the rules can skip it."""

import math
import operator
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import models, overload, overload_method, register_model

from . import vectors
from .codegen import DOUBLE, INLINED, INT32, INT64, call, define

_ROW = types.Array(types.float64, 1, "C")
_ARITHMETIC = {
    ir.IRBuilder.fadd: (operator.add, operator.iadd),
    ir.IRBuilder.fsub: (operator.sub, operator.isub),
    ir.IRBuilder.fmul: (operator.mul, operator.imul),
}


def _define_arithmetic(kind: Any, emit: Any) -> None:
    """Define +, − and × for a type. `emit(instruction, builder, left, right)` may get a number on either side."""
    pairs = [(kind, kind), (kind, types.float64), (types.float64, kind)]
    for instruction, functions in _ARITHMETIC.items():
        for function in functions:
            define(function, kind, pairs, partial(emit, instruction))


def _spread(builder: Any, value: Any, register: Any) -> Any:
    """Return a number, repeated to fill a register. A register stays as it is."""
    if value.type == register:
        return value
    first = builder.insert_element(register(None), value, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, register.count)(None))


def _larger(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", other, one), other, one)


# A vector is worked out twice: all together, and as seven separate numbers. The optimiser drops whichever is not used.
# `highest` uses the second, since a processor is slow to read a whole row when it has just written one weight of it.

_SEVEN = ir.VectorType(DOUBLE, vectors.SIZE)
_BOTH_WAYS = ir.LiteralStructType([_SEVEN, *[DOUBLE] * vectors.SIZE])
_PLACES = range(vectors.SIZE)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _BOTH_WAYS))


def _vector(builder: Any, together: Any, apart: list[Any] | None = None) -> Any:
    apart = apart or [builder.extract_element(together, INT32(place)) for place in _PLACES]
    return cgutils.make_anonymous_struct(builder, [together, *apart])


def _together(builder: Any, value: Any) -> Any:
    return _spread(builder, value, _SEVEN) if value.type == DOUBLE else builder.extract_value(value, 0)


def _apart(builder: Any, value: Any) -> list[Any]:
    return [value if value.type == DOUBLE else builder.extract_value(value, 1 + place) for place in _PLACES]


def _emit_for_vectors(instruction: Any, builder: Any, left: Any, right: Any) -> Any:
    together = instruction(builder, _together(builder, left), _together(builder, right))
    pairs = zip(_apart(builder, left), _apart(builder, right), strict=True)
    return _vector(builder, together, [instruction(builder, *pair) for pair in pairs])


def _emit_zeros(builder: Any) -> Any:
    return _vector(builder, _SEVEN([-0.0] * vectors.SIZE))  # adding −0 needs no instruction


def _emit_load(builder: Any, row: Any) -> Any:
    together = builder.load(builder.bitcast(row.data, _SEVEN.as_pointer()), align=1, typ=_SEVEN)
    return _vector(builder, together, [builder.load(cgutils.gep(builder, row.data, place)) for place in _PLACES])


def _emit_store(builder: Any, row: Any, values: Any) -> None:
    builder.store(_together(builder, values), builder.bitcast(row.data, _SEVEN.as_pointer()), align=1)


def _emit_item(builder: Any, values: Any, place: Any) -> Any:
    return builder.extract_element(_together(builder, values), place)


def _emit_highest(builder: Any, values: Any) -> Any:
    """Find the maximum of two halves at once. The second starts from −∞, so a NaN counts as in a single pass."""
    larger, numbers = partial(_larger, builder), _apart(builder, values)
    return larger(reduce(larger, numbers[:4]), reduce(larger, numbers[4:], DOUBLE(-math.inf)))


def _emit_at_least(builder: Any, values: Any, floor: Any) -> Any:
    return _vector(builder, _larger(builder, _together(builder, floor), _together(builder, values)))


def _emit_shift(builder: Any, values: Any) -> Any:
    integers = ir.VectorType(INT64, vectors.SIZE)
    shifted = builder.shl(builder.bitcast(_together(builder, values), integers), integers(52))
    return _vector(builder, builder.bitcast(shifted, _SEVEN))


def _max(values: Any) -> Any: ...


_define_arithmetic(_VECTOR, _emit_for_vectors)
define(operator.getitem, types.float64, [(_VECTOR, types.Integer)], _emit_item)
define(len, types.intp, [(_VECTOR,)], lambda *_: INT64(vectors.SIZE))
define(vectors.zeros, _VECTOR, [()], _emit_zeros)
define(vectors.vector, _VECTOR, [(_ROW,)], _emit_load, vectors.SIZE)
define(vectors.copy_into, types.void, [(_ROW, _VECTOR)], _emit_store, vectors.SIZE)
define(vectors.highest, types.float64, [(_VECTOR,)], _emit_highest)
define(_max, types.float64, [(_VECTOR,)], lambda b, values: _emit_highest(b, _vector(b, _together(b, values))))
define(vectors.at_least, _VECTOR, [(_VECTOR, types.float64)], _emit_at_least)
define(vectors.shift_into_exponent, _VECTOR, [(_VECTOR,)], _emit_shift)
overload_method(_VectorType, "max", jit_options=INLINED, strict=False)(lambda values: lambda values: _max(values))


# Blocks.

_WHOLE_BLOCK = ir.VectorType(DOUBLE, vectors.BLOCK)


class _BlockType(types.Type):  # type: ignore[misc]
    pass


_BLOCK = _BlockType("block")
register_model(_BlockType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WHOLE_BLOCK))


def _emit_for_blocks(instruction: Any, builder: Any, left: Any, right: Any) -> Any:
    return instruction(builder, _spread(builder, left, _WHOLE_BLOCK), _spread(builder, right, _WHOLE_BLOCK))


def _extent(builder: Any, row: Any, first: Any) -> tuple[Any, Any, Any]:
    """Return a block's address, whether it is whole, and which of its places are in the row."""
    address = builder.bitcast(builder.gep(row.data, [first]), _WHOLE_BLOCK.as_pointer())
    left, places = builder.sub(builder.extract_value(row.shape, 0), first), ir.VectorType(INT64, vectors.BLOCK)
    in_row = builder.icmp_signed("<", places(list(range(vectors.BLOCK))), _spread(builder, left, places))
    return address, builder.icmp_signed(">=", left, INT64(vectors.BLOCK)), in_row


def _emit_block(builder: Any, row: Any, first: Any) -> Any:
    address, is_whole, in_row = _extent(builder, row, first)
    values = cgutils.alloca_once(builder, _WHOLE_BLOCK)
    with builder.if_else(is_whole) as (whole, short):
        with whole:
            builder.store(builder.load(address, align=1, typ=_WHOLE_BLOCK), values)
        with short:
            name, zeros = f"llvm.masked.load.v{vectors.BLOCK}f64.p0", _WHOLE_BLOCK(None)
            builder.store(call(builder, name, _WHOLE_BLOCK, address, INT32(1), in_row, zeros), values)
    return builder.load(values)


def _emit_put_block(builder: Any, row: Any, first: Any, values: Any) -> None:
    address, is_whole, in_row = _extent(builder, row, first)
    with builder.if_else(is_whole) as (whole, short):
        with whole:
            builder.store(values, address, align=1)
        with short:
            call(builder, f"llvm.masked.store.v{vectors.BLOCK}f64.p0", ir.VoidType(), values, address, INT32(1), in_row)


_define_arithmetic(_BLOCK, _emit_for_blocks)
define(vectors.block, _BLOCK, [(_ROW, types.int64)], _emit_block)
define(vectors.put_block, types.void, [(_ROW, types.int64, _BLOCK)], _emit_put_block)
define(vectors.larger, _BLOCK, [(_BLOCK, _BLOCK)], _larger)


# Bytes.

_BYTES = types.Array(types.uint8, 1, "C")
_RING, _REGISTER = ir.VectorType(ir.IntType(8), 6), ir.VectorType(ir.IntType(8), 16)


def _resized(builder: Any, values: Any, length: int) -> Any:
    """Cut short, or filled up with zeros."""
    places = [min(place, values.type.count) for place in range(length)]
    return builder.shuffle_vector(values, values.type(None), ir.VectorType(INT32, length)(places))


def _emit_take_six(builder: Any, *rows: Any) -> None:
    row, *given = (builder.bitcast(each.data, _RING.as_pointer()) for each in rows)
    source, places = (_resized(builder, builder.load(each, align=1, typ=_RING), _REGISTER.count) for each in given)
    taken = call(builder, "llvm.x86.ssse3.pshuf.b.128", _REGISTER, source, places)
    builder.store(_resized(builder, taken, _RING.count), row, align=1)


def _take_six(row: Any, source: Any, places: Any) -> None: ...


define(_take_six, types.void, [(_BYTES, _BYTES, _BYTES)], _emit_take_six)


@overload(vectors.take, jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
def _take(row: Any, source: Any, places: Any) -> Any:
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    can_shuffle = "+ssse3" in features

    def six_at_once(row: Any, source: Any, places: Any) -> None:
        if can_shuffle and len(row) == 6:
            _take_six(row, source, places)
        else:
            for place in range(len(row)):
                row[place] = source[places[place]]

    return six_at_once
