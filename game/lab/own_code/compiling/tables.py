"""Dicts and sets in compiled code."""

from collections.abc import Callable
from typing import Any

from . import kinds
from .boxing import in_python, python_function
from .converting import converting
from .growing import pop_at
from .holders import FREE, make_index, slot_for
from .kinds import HELD, UNKNOWN, Blank, Kind, Table, is_number
from .plans import Operation, Plan, Refusal, native, routine
from .site import Site


def _raise_key_error(key: Any) -> None:
    raise KeyError(key)


_missing = python_function(_raise_key_error)
_default = Operation(lambda table, _: _calling_factory(table))


def _calling_factory(table: Kind) -> Plan:
    call = in_python(lambda factory: factory(), table.value_kind, HELD)
    return Plan(call.result, lambda context, builder, _, factory: call.emit(context, builder, factory))


@routine
def _place(table: Any, key: Any) -> Any:
    return table.slots[slot_for(table, key)]


@routine
def _put(table: Any, key: Any, value: Any) -> None:
    slot = slot_for(table, key)
    if table.slots[slot] != FREE:
        table.values[table.slots[slot]] = value
        return
    table.slots[slot] = len(table.keys)
    table.keys.append(key)
    table.values.append(value)
    if 2 * len(table.keys) > len(table.slots):
        make_index(table)


def _item(table: Any, key: Any) -> Any:
    place = _place(table, key)
    if place == FREE:
        _missing(key)
    return table.values[place]


def _item_or_default(table: Any, key: Any) -> Any:
    place = _place(table, key)
    if place == FREE:
        place = len(table.values)
        _put(table, key, _default(table, table.factory))
    return table.values[place]


def _count(table: Any, key: Any) -> Any:
    place = _place(table, key)
    return 0 if place == FREE else table.values[place]


def _has(table: Any, key: Any) -> Any:
    return _place(table, key) != FREE


def _get(table: Any, key: Any, default: Any) -> Any:
    place = _place(table, key)
    return default if place == FREE else table.values[place]


def _get_or_none(table: Any, key: Any) -> Any:
    place = _place(table, key)
    return None if place == FREE else table.values[place]


def _set_default(table: Any, key: Any, default: Any) -> Any:
    if _place(table, key) == FREE:
        _put(table, key, default)
    return table.values[_place(table, key)]


def _update(table: Any, other: Any) -> None:
    for place in range(len(other.keys)):
        _put(table, other.keys[place], other.values[place])


def _add(table: Any, key: Any) -> None:
    _put(table, key, True)


def _pop(table: Any, key: Any) -> Any:
    place = _place(table, key)
    if place == FREE:
        _missing(key)
    pop_at(table.keys, place)
    value = pop_at(table.values, place)
    make_index(table)
    return value


_pop_it = routine(_pop)


def _pop_or(table: Any, key: Any, default: Any) -> Any:
    return default if _place(table, key) == FREE else _pop_it(table, key)


def _discard(table: Any, key: Any) -> None:
    if _place(table, key) != FREE:
        _pop_it(table, key)


def _clear(table: Any) -> None:
    while len(table.keys):
        table.keys.pop()
        table.values.pop()
    make_index(table)


def keys_of(table: Any) -> Any:
    return table.keys.copy()


def size_of(table: Any) -> Any:
    return len(table.keys)


def _values(table: Any) -> Any:
    return table.values.copy()


def _items(table: Any) -> Any:
    return [(table.keys[place], table.values[place]) for place in range(len(table.keys))]


_READERS: dict[tuple[str, int], Callable[..., Any]] = {
    ("__contains__", 1): _has,
    ("get", 1): _get_or_none,
    ("get", 2): _get,
    ("keys", 0): keys_of,
    ("values", 0): _values,
    ("items", 0): _items,
}
_WRITERS: dict[tuple[str, int], Callable[..., Any]] = {
    ("__setitem__", 2): lambda table, key, value: _put(table, key, value),
    ("__delitem__", 1): _pop,
    ("setdefault", 2): _set_default,
    ("pop", 1): _pop,
    ("pop", 2): _pop_or,
    ("add", 1): _add,
    ("remove", 1): _pop,
    ("discard", 1): _discard,
    ("clear", 0): _clear,
}
_LOOK_UPS = {kinds.DEFAULTDICT: _item_or_default, kinds.COUNTER: _count}
_ONLY_FOR_SETS, _ALSO_FOR_SETS = {"add", "remove", "discard"}, {"__contains__", "clear"}


def table_method(site: Site, name: str, table: Kind, *given: Kind) -> Plan:
    """Its arguments are a key, and perhaps a value."""
    if name == "update" and table.flavour in (kinds.DICT, kinds.DEFAULTDICT) and kinds.is_table(given[0]):
        other = Table(given[0].flavour, table.key_kind, table.value_kind)
        site.require(table, other, 1, given[0], Table(table.flavour, given[0].key_kind, given[0].value_kind))
        return converting(native(_update, table, other), [table, *given], [table, other])
    methods = _READERS | _WRITERS | {("__getitem__", 1): _LOOK_UPS.get(table.flavour, _item)}
    is_for_it = name in _ALSO_FOR_SETS or (name in _ONLY_FOR_SETS) == (table.flavour == kinds.SET)
    if (name, len(given)) not in methods or not is_for_it:
        raise Refusal(f"a {table.flavour}'s {name} cannot be compiled: write it out with a loop over the keys")
    if table.flavour == kinds.CONSTANT and (name, len(given)) in _WRITERS:
        raise Refusal("this changes a dict that belongs to the file or the class: make it in __init__, on self")
    wanted = [table.key_kind, table.value_kind][: len(given)]
    if given:
        site.require(table, table.key_kind, 1, given[0], Table(table.flavour, kinds.solid(given[0]), UNKNOWN))
    if name in ("get", "pop") and len(given) == 2 and (is_number(given[1]) or given[1] == kinds.NONE):
        wanted[1] = given[1]  # it is only handed back
    elif len(given) == 2:
        site.require(table, table.value_kind, 2, given[1], Table(table.flavour, UNKNOWN, given[1]))
    return converting(native(methods[name, len(given)], table, *wanted), [table, *given], [table, *wanted])


def _fill(table: Any, pairs: Any) -> Any:
    for key, value in pairs:
        _put(table, key, value)
    return table


def table_of(flavour: str, pairs: Kind) -> Plan:
    """From a list of keys and values."""
    kind = Table(flavour, *pairs.dtype)
    fill = converting(native(_fill, kind, pairs), [Blank(flavour), pairs], [kind, pairs])
    return Plan(kind, lambda context, builder, value: fill.emit(context, builder, None, value))
