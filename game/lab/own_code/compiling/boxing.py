"""Machine code's half of moving values to and from Python, and calls into Python. See packing.py."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.cpython.listobj import ListInstance
from numba.np.numpy_support import as_dtype

from ....sim.engine.callback_code import call_python
from ..copying import collector_off
from .converting import constant_object, hold
from .holders import fields_of, new_list, new_struct, new_table, put_first
from .kinds import (
    BOOL,
    HELD,
    INT,
    NONE,
    TEXT,
    Blank,
    Dice,
    Kind,
    Object,
    is_array,
    is_list,
    is_number,
    is_table,
    is_tuple,
)
from .packing import UNSET, comes_ready, pack, unpack
from .plans import Operation, Plan, kept, whole


class _Mover:
    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder, self.python = context, builder, context.get_python_api(builder)

    def either(self, condition: Any, if_so: Callable[[], Any], if_not: Callable[[], Any], shape: Any) -> Any:
        result = cgutils.alloca_once(self.builder, shape)
        with self.builder.if_else(condition) as branches:
            for branch, make in zip(branches, (if_so, if_not), strict=True):
                with branch:
                    self.builder.store(make(), result)
        return self.builder.load(result)

    def constant(self, thing: Any) -> Any:
        return constant_object(self.context, self.builder, thing)

    def new_reference(self, thing: Any) -> Any:
        self.python.incref(thing)
        return thing


class _Boxer(_Mover):
    def box(self, kind: Kind, value: Any) -> Any:
        """Returns a new reference to a Python object."""
        context, builder, python = self.context, self.builder, self.python
        if is_number(kind) or kind in (NONE, TEXT):
            return python.from_native_value(kind, kept(context, builder, kind, value))
        if is_array(kind):
            return python.nrt_adapt_ndarray_to_python(kind, value, self.constant(as_dtype(kind.dtype)))
        if isinstance(kind, types.Optional):
            maybe = context.make_helper(builder, kind, value)
            return self.box_if(maybe.valid, kind.type, maybe.data, None)
        if is_tuple(kind):
            return self.box_tuple(kind.types, cgutils.unpack_tuple(builder, value, len(kind)))
        if isinstance(kind, types.RangeType | types.SliceType):
            return self.box_tuple([INT] * 3, cgutils.unpack_tuple(builder, value, 3))
        if isinstance(kind, types.NumberClass):
            return self.new_reference(self.constant(as_dtype(kind.dtype)))
        if isinstance(kind, Dice):
            return self.new_reference(builder.inttoptr(builder.extract_value(value, 0), python.pyobj))
        if isinstance(kind, Blank):
            return python.list_new(whole(0))
        if kind == HELD:
            return self.new_reference(context.nrt.meminfo_data(builder, value))
        return self.box_holder(kind, value)

    def box_if(self, is_there: Any, kind: Kind, value: Any, otherwise: Any) -> Any:
        choices = lambda: self.box(kind, value), lambda: self.new_reference(self.constant(otherwise))
        return self.either(cgutils.as_bool_bit(self.builder, is_there), *choices, self.python.pyobj)

    def box_tuple(self, kinds: Any, values: Any) -> Any:
        boxed = self.python.tuple_new(len(kinds))
        for place, part in enumerate(zip(kinds, values, strict=True)):
            self.python.tuple_setitem(boxed, place, self.box(*part))
        return boxed

    def box_holder(self, kind: Kind, value: Any) -> Any:
        context, builder, python = self.context, self.builder, self.python
        parts = [self.box(INT, builder.ptrtoint(builder.extract_value(value, 0), whole(0).type))]
        if is_list(kind):
            items = ListInstance(context, builder, kind, value)
            boxed = python.list_new(builder.add(items.size, whole(1)))
            with cgutils.for_range(builder, items.size) as loop:
                item = self.box(kind.dtype, items.getitem(loop.index))
                python.list_setitem(boxed, builder.add(loop.index, whole(1)), item)
        else:
            fields = fields_of(context, builder, kind, value)
            if is_table(kind):
                parts += [
                    self.box(kind.field_dict[name], getattr(fields, name)) for name in ("keys", "values", "factory")
                ]
            else:
                parts.append(self.box(HELD, fields.original))
                for name, each in kind.attributes.items():
                    parts.append(
                        self.box_if(getattr(fields, f"has_{name}"), each, getattr(fields, f"its_{name}"), UNSET)
                    )
            boxed = python.list_new(whole(len(parts)))
        for place, part in enumerate(parts):
            python.list_setitem(boxed, whole(place), part)
        return boxed


class _Unboxer(_Mover):
    def unbox(self, kind: Kind, packed: Any) -> Any:
        """`pack` has checked it. Returns a new reference."""
        context, builder, python = self.context, self.builder, self.python
        if is_number(kind) or is_array(kind) or kind in (NONE, TEXT):
            return python.to_native_value(kind, packed).value
        if isinstance(kind, types.Optional):
            return self.either(
                builder.icmp_unsigned("==", packed, self.constant(None)),
                lambda: context.make_optional_none(builder, kind.type),
                lambda: context.make_optional_value(builder, kind.type, self.unbox(kind.type, packed)),
                context.get_value_type(kind),
            )
        if is_tuple(kind) or isinstance(kind, Dice):
            parts = enumerate(kind if is_tuple(kind) else (INT, INT))
            values = [self.unbox(part, python.tuple_getitem(packed, place)) for place, part in parts]
            return context.make_tuple(builder, kind, values)
        address = self.unbox(INT, self.part(packed, 0))
        made = self.either(
            cgutils.is_null(builder, address),
            lambda: self.unbox_holder(kind, packed),
            lambda: holder_at(context, builder, kind, address),
            context.get_value_type(kind),
        )
        address = builder.ptrtoint(builder.extract_value(made, 0), address.type)
        python.list_setitem(packed, whole(0), python.long_from_longlong(address))
        return made

    def part(self, packed: Any, place: int) -> Any:
        return self.python.list_getitem(packed, whole(place))

    def unbox_holder(self, kind: Kind, packed: Any) -> Any:
        context, builder, python = self.context, self.builder, self.python
        if is_list(kind):
            items = new_list(context, builder, kind, builder.sub(python.list_size(packed), whole(1)))
            with cgutils.for_range(builder, items.size) as loop:
                item = python.list_getitem(packed, builder.add(loop.index, whole(1)))
                put_first(items, loop.index, self.unbox(kind.dtype, item))
            return items.value
        if is_table(kind):
            keys = self.unbox(kind.field_dict["keys"], self.part(packed, 1))
            values = self.unbox(kind.field_dict["values"], self.part(packed, 2))
            return new_table(context, builder, kind, keys, values, hold(context, builder, self.part(packed, 3)))
        assert isinstance(kind, Object)
        made = new_struct(context, builder, kind)
        fields = fields_of(context, builder, kind, made)
        fields.original = hold(context, builder, self.part(packed, 1))
        for place, (name, each) in enumerate(kind.attributes.items(), 2):
            part = self.part(packed, place)
            with builder.if_then(builder.icmp_unsigned("!=", part, self.constant(UNSET))):
                setattr(fields, f"has_{name}", context.get_constant(BOOL, True))
                setattr(fields, f"its_{name}", self.unbox(each, part))
        return made


def holder_at(context: Any, builder: Any, kind: Kind, address: Any) -> Any:
    """A new reference to the list, table or object that is there."""
    holder = context.make_helper(builder, kind)
    holder.meminfo = builder.inttoptr(address, holder.meminfo.type)
    return kept(context, builder, kind, holder._getvalue())


def in_python(function: Callable[..., Any], result: Kind, *kinds: Kind) -> Plan:
    """Have Python call a function. It shares arrays and dice with compiled code, and gets copies of lists and dicts."""

    to_unpack = [place for place, kind in enumerate(kinds) if not comes_ready(kind)]

    def call(*boxed: Any) -> Any:
        args = list(boxed)
        for place in to_unpack:
            args[place] = unpack(args[place], kinds[place], {})
        answer = function(*args)
        return None if result is NONE else pack(answer, result, {})

    def emit(context: Any, builder: Any, *values: Any) -> Any:
        boxed = [_Boxer(context, builder).box(*each) for each in zip(kinds, values, strict=True)]
        address = builder.ptrtoint(constant_object(context, builder, call), whole(0).type)
        answer, unboxer = call_python(context, builder, address, boxed), _Unboxer(context, builder)
        value = unboxer.unbox(result, answer)
        unboxer.python.decref(answer)
        return value

    return Plan(result, emit)


def python_function(function: Callable[..., Any], result: Kind = NONE) -> Operation:
    return Operation(lambda *kinds: in_python(function, result, *kinds))


class Held:
    """A list, a table or an object in machine code, which lasts as long as this does."""

    @collector_off()
    def __init__(self, value: Any, kind: Kind) -> None:
        self.kind, packed = kind, pack(value, kind, {})
        self._memory = _movers(kind)(id(packed), 0)
        self.address: int = packed[0]

    @collector_off()
    def bring_back(self) -> Any:
        boxed: list[Any] = []
        _movers(self.kind)(id(boxed), self.address)
        return unpack(boxed[0], self.kind, {})


@cache
def _movers(kind: Kind) -> Any:
    """With an address, it adds what is there to a Python list. With 0, it takes in what `pack` made."""

    def emit(context: Any, builder: Any, python_address: Any, address: Any) -> Any:
        boxer, unboxer = _Boxer(context, builder), _Unboxer(context, builder)
        thing = builder.inttoptr(python_address, boxer.python.pyobj)

        def move_out() -> Any:
            holder = holder_at(context, builder, kind, address)
            boxed = boxer.box(kind, holder)
            boxer.python.list_append(thing, boxed)
            boxer.python.decref(boxed)
            return holder

        is_new, shape = cgutils.is_null(builder, address), context.get_value_type(kind)
        holder = boxer.either(is_new, lambda: unboxer.unbox(kind, thing), move_out, shape)
        return builder.bitcast(builder.extract_value(holder, 0), context.get_value_type(HELD))

    move = Operation(lambda *_: Plan(HELD, emit))
    return numba.njit(HELD(INT, INT), no_cfunc_wrapper=True, _nrt=True)(lambda thing, address: move(thing, address))
