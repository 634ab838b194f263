"""Putting a value where another kind is wanted, only if nothing is lost. numba itself would cut 0.5 down to 0."""

from collections.abc import Callable, Sequence
from typing import Any

from numba import types
from numba.core import cgutils
from numba.cpython.listobj import ListInstance

from . import kinds
from .holders import fields_of, new_list, new_table, put_first
from .kinds import BOOL, FLOAT, HELD, NONE, Blank, Kind, is_array, is_list, is_number, is_table, is_tuple, is_whole
from .plans import Plan, kept, raise_if, whole


def can_hold(wanted: Kind, given: Kind, fresh: int = 0) -> bool:
    """A list or a dict changes kind by being copied. That is safe only for `fresh` layers, which nobody else has."""
    if wanted == given:
        return True
    if isinstance(wanted, types.Optional):
        return given == NONE or can_hold(wanted.type, getattr(given, "type", given), fresh)
    if isinstance(given, types.Optional):
        return can_hold(wanted, given.type)
    if is_number(wanted) and is_number(given):
        return bool(wanted == FLOAT or (is_whole(given) and wanted != BOOL))
    if isinstance(given, Blank):
        return given.flavour == (kinds.LIST if is_list(wanted) else getattr(wanted, "flavour", None))
    if is_tuple(wanted) and is_tuple(given) and len(wanted) == len(given):
        return all(can_hold(one, other, fresh) for one, other in zip(wanted, given, strict=True))
    if is_array(wanted) and is_array(given):
        return bool(kinds.join(wanted, given) == wanted)
    if fresh and is_list(wanted) and is_list(given):
        return can_hold(wanted.dtype, given.dtype, fresh - 1)
    if fresh and is_table(wanted) and is_table(given) and wanted.flavour == given.flavour:
        return can_hold(wanted.key_kind, given.key_kind) and can_hold(wanted.value_kind, given.value_kind, fresh - 1)
    return False


def convert(context: Any, builder: Any, value: Any, given: Kind, wanted: Kind) -> Any:
    """Returns a new reference."""
    if given == wanted or given == NONE or is_number(given) or is_array(given):
        return kept(context, builder, wanted, context.cast(builder, value, given, wanted))
    if isinstance(given, types.Optional):
        return _convert_optional(context, builder, context.make_helper(builder, given, value), given, wanted)
    if isinstance(wanted, types.Optional):
        return context.make_optional_value(builder, wanted.type, convert(context, builder, value, given, wanted.type))
    if isinstance(given, Blank):
        return _new_empty(context, builder, wanted, given.factory)
    if is_tuple(given):
        parts = zip(cgutils.unpack_tuple(builder, value, len(given)), given, wanted, strict=True)
        return context.make_tuple(builder, wanted, [convert(context, builder, *part) for part in parts])
    if is_table(given):
        old = fields_of(context, builder, given, value)
        keys = convert(context, builder, old.keys, given.field_dict["keys"], wanted.field_dict["keys"])
        values = convert(context, builder, old.values, given.field_dict["values"], wanted.field_dict["values"])
        return new_table(context, builder, wanted, keys, values, kept(context, builder, HELD, old.factory))
    old = ListInstance(context, builder, given, value)
    new = new_list(context, builder, wanted, old.size)
    with cgutils.for_range(builder, old.size) as loop:
        put_first(new, loop.index, convert(context, builder, old.getitem(loop.index), given.dtype, wanted.dtype))
    return new.value


def _convert_optional(context: Any, builder: Any, maybe: Any, given: Kind, wanted: Kind) -> Any:
    is_there = cgutils.as_bool_bit(builder, maybe.valid)
    if not isinstance(wanted, types.Optional):
        raise_if(context, builder, builder.not_(is_there), TypeError, f"None is used as {kinds.describe(wanted)}")
        return convert(context, builder, maybe.data, given.type, wanted)
    result = cgutils.alloca_once_value(builder, context.make_optional_none(builder, wanted.type))
    with builder.if_then(is_there):
        builder.store(convert(context, builder, maybe.data, given.type, wanted), result)
    return builder.load(result)


def _new_empty(context: Any, builder: Any, kind: Kind, factory: Any = None) -> Any:
    if is_list(kind):
        return new_list(context, builder, kind, whole(0)).value
    keys, values = (_new_empty(context, builder, kind.field_dict[name]) for name in ("keys", "values"))
    return new_table(
        context, builder, kind, keys, values, hold(context, builder, constant_object(context, builder, factory))
    )


_constants: list[Any] = []  # machine code has their addresses


def constant_object(context: Any, builder: Any, thing: Any) -> Any:
    _constants.append(thing)
    return builder.inttoptr(whole(id(thing)), context.get_python_api(builder).pyobj)


def hold(context: Any, builder: Any, thing: Any) -> Any:
    return context.get_python_api(builder).nrt_meminfo_new_from_pyobject(thing, thing)


def converting(plan: Plan, given: Sequence[Kind], wanted: Sequence[Kind]) -> Plan:
    """A plan for the `wanted` kinds, as one for those that are `given`."""

    def emit(context: Any, builder: Any, *values: Any) -> Any:
        converted = [convert(context, builder, *each) for each in zip(values, given, wanted, strict=True)]
        result = plan.emit(context, builder, *converted)
        for kind, value in zip(wanted, converted, strict=True):
            context.nrt.decref(builder, kind, value)
        return result

    return plan if list(given) == list(wanted) else Plan(plan.result, emit)


def solidly(planner: Callable[..., Plan], first: int | None = None) -> Callable[..., Plan]:
    """For a planner that has no use for None among its arguments, or its `first` few. A None raises a TypeError."""

    def plan(*given: Kind) -> Plan:
        wanted = [*map(kinds.solid, given[:first]), *given[len(given[:first]) :]]
        return converting(planner(*wanted), given, wanted)

    return plan
