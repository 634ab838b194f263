"""Indexing, looping over and changing lists, tuples, ranges and arrays."""

import operator
from typing import Any

import numpy as np
from numba import types

from . import kinds, tables
from .by_example import by_example
from .converting import can_hold, convert, converting, solidly
from .growing import appended, no_items, pop_at, refill
from .holders import new_list, put_first
from .kinds import INT, NONE, Blank, Kind, describe, is_array, is_list, is_range, is_table, is_tuple, is_whole
from .plans import Operation, Plan, Refusal, builtin, kept, native, routine, unchanged, whole
from .site import Site

_SHARED = "this changes something that is a tuple, or belongs to the file or the class: make it in __init__, on self"


def _is_slice(kind: Kind) -> bool:
    return isinstance(kind, types.SliceType)


def _check_index(index: Kind) -> None:
    if any(part == kinds.FLOAT for part in kinds.parts_of(index)):
        raise Refusal("this index may be a float, since a float is put in the same variable or list: write int(...)")


def _is_plain_index(index: Kind) -> bool:
    """numba checks no bounds on the others, which are left to NumPy."""
    parts = index.types if is_tuple(index) else [index]
    return all(isinstance(part, types.Integer) or _is_slice(part) for part in parts)


def _item_of_range(numbers: Any, place: int) -> Any:
    if not -len(numbers) <= place < len(numbers):
        raise IndexError("range object index out of range")
    return numbers.start + numbers.step * (place % len(numbers))


def _slice_of_tuple(items: Any, part: Any) -> Any:
    return as_list(items)[part]


def _rows_at(array: Any, places: Any) -> Any:
    rows = np.empty((len(places),) + array.shape[1:], array.dtype)  # noqa: RUF005
    for row, place in enumerate(places):
        rows[row] = array[place]
    return rows


def _item(holder: Kind, index: Kind) -> Plan:
    _check_index(index)
    if is_array(holder) and (is_list(index) or is_array(index)) and kinds.is_row(index) and index.dtype == INT:
        return native(_rows_at, holder, index)
    if is_array(holder) and not _is_plain_index(index):
        return by_example(operator.getitem, {}, holder, index)
    if is_range(holder):
        return native(_item_of_range, holder, index)
    if is_tuple(holder) and not kinds.is_sequence(holder):
        raise Refusal("the parts of this tuple differ in kind, so unpack it: a, b, c = ...")
    return (
        native(_slice_of_tuple, holder, index)
        if is_tuple(holder) and _is_slice(index)
        else builtin(operator.getitem, holder, index)
    )


item = Operation(_item)


def get_item(site: Site, holder: Kind, index: Kind) -> Plan:
    if is_table(holder):
        return tables.table_method(site, "__getitem__", holder, index)
    if is_tuple(holder) and isinstance(site.constants.get(1), int) and -len(holder) <= site.constants[1] < len(holder):
        place = site.constants[1] % len(holder)
        kind = holder[place]
        return Plan(
            kind, lambda context, builder, parts, _: kept(context, builder, kind, builder.extract_value(parts, place))
        )
    return solidly(_item)(holder, index)


def _set_slice(items: Any, part: slice, new: Any) -> None:
    start, stop, step = part.indices(len(items))
    if step != 1:
        raise ValueError("with --compile, a slice of a list that is assigned to cannot have a step")
    refill(items, items[:start] + new + items[max(start, stop) :])


def _delete_slice(items: Any, part: slice) -> None:
    start, stop, step = part.indices(len(items))
    refill(items, [each for place, each in enumerate(items) if place not in range(start, stop, step)])


def set_item(site: Site, holder: Kind, index: Kind, value: Kind) -> Plan:
    if is_table(holder):
        return tables.table_method(site, "__setitem__", holder, index, value)
    if is_tuple(holder) or (is_array(holder) and not holder.mutable):
        raise Refusal(_SHARED)
    _check_index(index)
    if is_array(holder):
        if not _is_plain_index(index):
            return by_example(operator.setitem, {}, holder, index, value)
        return solidly(lambda *given: builtin(operator.setitem, *given))(holder, index, value)
    wanted = holder if _is_slice(index) else holder.dtype
    site.require(holder, wanted, 2, value, value if _is_slice(index) else types.List(value))
    place = kinds.solid(index)
    plan = (
        native(_set_slice, holder, place, wanted)
        if _is_slice(index)
        else builtin(operator.setitem, holder, place, wanted)
    )
    return converting(plan, [holder, index, value], [holder, place, wanted])


def delete_item(site: Site, holder: Kind, index: Kind) -> Plan:
    if is_table(holder):
        return tables.table_method(site, "__delitem__", holder, index)
    if not is_list(holder):
        raise Refusal(_SHARED)
    return native(_delete_slice, holder, index) if _is_slice(index) else pop_at.plan(holder, index)


def list_of(site: Site, *given: Kind) -> Plan:
    """`[a, b, c]`."""
    joined = kinds.join_all(map(kinds.unsettled, given))
    kind = types.List(given[0] if len(set(given)) == 1 else site.layout.settled(joined))
    if not all(can_hold(kind.dtype, *each) for each in zip(given, site.fresh, strict=True)):
        raise Refusal(f"this list has {' and '.join(map(describe, dict.fromkeys(given)))}: make it a tuple")

    def emit(context: Any, builder: Any, *values: Any) -> Any:
        items = new_list(context, builder, kind, whole(len(values)))
        for place, each in enumerate(zip(values, given, strict=True)):
            put_first(items, whole(place), convert(context, builder, *each, kind.dtype))
        return items.value

    return Plan(kind, emit)


def _iterable(kind: Kind) -> Plan:
    if is_table(kind) and kind.flavour == kinds.SET:
        raise Refusal("a set has no order that compiled code could keep: loop over a list or a dict")
    if is_tuple(kind) and not kinds.is_sequence(kind):
        joined = kinds.join_all(kind.types)
        if not kinds.is_number(joined):
            raise Refusal("the parts of this tuple differ in kind, so unpack it: a, b, c = ...")
        return converting(unchanged(types.UniTuple(joined, len(kind))), [kind], [types.UniTuple(joined, len(kind))])
    return native(tables.keys_of, kind) if is_table(kind) else unchanged(kind)


iterable = Operation(solidly(_iterable))


@routine
def as_list(items: Any) -> Any:
    listed = no_items()
    for each in iterable(items):
        listed = appended(listed, each)
    return listed


indexable = Operation(solidly(lambda kind: unchanged(kind) if kinds.is_sequence(kind) else as_list.plan(kind)))


def unpacking(count: int, kind: Kind) -> Plan:
    """Something with just so many parts. None will not do as the whole, though it may as a part."""
    if isinstance(kind, types.Optional):
        return converting(unpacking(count, kind.type), [kind], [kind.type])
    if is_tuple(kind) and len(kind) != count:
        raise Refusal(f"ValueError: {describe(kind)} is unpacked into {count} names")

    def counted(items: Any) -> Any:
        if len(items) != count:
            raise ValueError("there are too many or too few values to unpack")
        return items

    return unchanged(kind) if is_tuple(kind) else native(counted, kind)


def _size(kind: Kind) -> Plan:
    return native(tables.size_of, kind) if is_table(kind) else builtin(len, kind)


size = Operation(solidly(_size))


def contains(site: Site, holder: Kind, value: Kind) -> Plan:
    if is_table(holder):
        return tables.table_method(site, "__contains__", holder, value)
    if holder == kinds.TEXT or (is_range(holder) and is_whole(value)):
        return builtin(operator.contains, holder, value)
    return solidly(lambda *given: native(_has, *given))(holder, value)


def _has(items: Any, wanted: Any) -> Any:
    for each in iterable(items):  # noqa: SIM110
        if each == wanted:
            return True
    return False


def _index(items: Any, wanted: Any) -> Any:
    for place in range(len(items)):
        if items[place] == wanted:
            return place
    raise ValueError("that is not in the list")


def _count(items: Any, wanted: Any) -> Any:
    count = 0
    for each in items:
        count += each == wanted
    return count


_index_of = routine(_index)


def _remove(items: Any, unwanted: Any) -> None:
    pop_at(items, _index_of(items, unwanted))


def _extend(items: Any, more: Any) -> None:
    for place in range(len(more)):
        items.append(more[place])


def _insert(items: Any, place: int, value: Any) -> None:
    items.append(value)
    last = len(items) - 1
    place = max(0, place + last) if place < 0 else min(place, last)
    for later in range(last, place, -1):
        items[later] = items[later - 1]
    items[place] = value


_READERS: dict[tuple[str, int], Any] = {
    ("index", 1): _index,
    ("count", 1): _count,
    ("copy", 0): lambda items: as_list(items),
}
_WRITERS: dict[tuple[str, int], Any] = {
    ("pop", 0): lambda items: items.pop(),
    ("pop", 1): lambda items, place: pop_at(items, place),
    ("remove", 1): _remove,
    ("clear", 0): lambda items: refill(items, items[:0]),
    ("reverse", 0): lambda items: items.reverse(),
    ("append", 1): lambda items, value: (appended(items, value), None)[1],
    ("insert", 2): _insert,
    ("extend", 1): _extend,
}


def list_method(site: Site, name: str, items: Kind, *given: Kind) -> Plan:
    """Of a list or a tuple."""
    key, wanted = (name, len(given)), [*map(kinds.solid, given)]
    if key in _WRITERS and not is_list(items):
        raise Refusal(_SHARED)
    if key == ("copy", 0) and is_list(items):
        return builtin(list, items)
    if key not in _READERS | _WRITERS:
        raise Refusal(f"a list's {name} cannot be compiled: write it out with a loop")
    if name in ("append", "insert"):
        wanted[-1] = items.dtype
        site.require(items, items.dtype, len(given), given[-1], types.List(given[-1]))
    if name == "extend":
        if isinstance(given[0], Blank):
            return Plan(NONE, lambda *_: None)
        if not (kinds.is_sequence(given[0]) and can_hold(items.dtype, given[0].dtype)):
            site.require(items, items, 1, given[0], types.List(getattr(given[0], "dtype", INT)))
            wanted = [items]
    return converting(native((_READERS | _WRITERS)[key], items, *wanted), [items, *given], [items, *wanted])
