"""Making lists, tables and objects in machine code, and finding a key in a table."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.listobj import ListInstance
from numba.experimental import structref

from .kinds import FLOAT, INT, TEXT, Kind, describe, is_tuple, is_whole
from .plans import Operation, Plan, Refusal, builtin, routine, whole

FREE = -1
_SCATTER = 0x9E3779B97F4A7C15 - 2**64


def new_list(context: Any, builder: Any, kind: Kind, size: Any) -> Any:
    """Each item must then be given to `put_first`."""
    items = ListInstance.allocate(context, builder, kind, size)
    items.size = size
    return items


def put_first(items: Any, place: Any, value: Any) -> None:
    items.inititem(place, value, incref=False)


def fields_of(context: Any, builder: Any, kind: Kind, value: Any) -> Any:
    return structref._Utils(context, builder, kind).get_data_struct(value)


def new_struct(context: Any, builder: Any, kind: Kind) -> Any:
    return builtin(structref.new, types.TypeRef(kind)).emit(context, builder, context.get_dummy_value())


def new_table(context: Any, builder: Any, kind: Kind, keys: Any, values: Any, factory: Any) -> Any:
    """It takes over the three references."""
    table = new_struct(context, builder, kind)
    fields = fields_of(context, builder, kind, table)
    fields.keys, fields.values, fields.factory = keys, values, factory
    make_index.plan(kind).emit(context, builder, table)
    return table


def _mix_in(context: Any, builder: Any, mixed: Any, kind: Kind, value: Any) -> Any:
    if is_tuple(kind):
        for place, part in enumerate(kind):
            mixed = _mix_in(context, builder, mixed, part, builder.extract_value(value, place))
        return mixed
    if kind == FLOAT:
        bits = builder.bitcast(builder.fadd(value, value.type(0.0)), ir.IntType(64))  # adding makes −0 into 0
    elif kind == TEXT:
        bits = builtin(hash, kind).emit(context, builder, value)
    else:
        bits = context.cast(builder, value, kind, INT)
    mixed = builder.mul(builder.add(mixed, bits), whole(_SCATTER))
    return builder.xor(mixed, builder.lshr(mixed, whole(32)))


def check_key(kind: Kind) -> None:
    if is_tuple(kind):
        for part in kind:
            check_key(part)
    elif not (is_whole(kind) or kind in (FLOAT, TEXT)):
        raise Refusal(f"a key here is {describe(kind)}: use numbers, strings or tuples of them")


@Operation
def _hash(kind: Kind) -> Plan:
    check_key(kind)
    return Plan(INT, lambda context, builder, key: _mix_in(context, builder, whole(0), kind, key))


@routine
def slot_for(table: Any, key: Any) -> Any:
    """The key's own, or else the free one that it would take."""
    last = len(table.slots) - 1
    slot = _hash(key) & last
    while table.slots[slot] != FREE and table.keys[table.slots[slot]] != key:
        slot = (slot + 1) & last
    return slot


@routine
def make_index(table: Any) -> None:
    size = 8
    while size < 4 * len(table.keys):
        size *= 2
    table.slots = np.empty(size, np.int64)
    for slot in range(size):
        table.slots[slot] = FREE
    for place in range(len(table.keys)):
        table.slots[slot_for(table, table.keys[place])] = place
