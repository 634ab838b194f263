"""Python's half of moving values into and out of machine code. `boxing.py` is the other half.

In between, a list, a table or an object is a Python list: its address in machine code, or 0, and then its parts.
So two names for one list are still two names for one list on the other side.
"""

import random
from collections import Counter, defaultdict
from itertools import chain
from typing import Any

import numpy as np
from numba import types
from numba.np.numpy_support import as_dtype

from . import kinds
from .kinds import BOOL, FLOAT, INT, NONE, TEXT, Dice, Kind, Object, is_array, is_list, is_table, is_tuple
from .layout import DICE, FLAVOURS

UNSET = object()  # an attribute
_FLOATS = types.List(FLOAT)
_BOOLS = frozenset({bool, np.bool_})
_WHOLES = _BOOLS | {int, np.int64, np.int32}
_NUMBERS = _WHOLES | {float, np.float64}
# By each kind's id, since numba is slow to hash one.
_TAKES = {id(BOOL): _BOOLS, id(INT): _WHOLES, id(FLOAT): _NUMBERS, id(TEXT): {str}, id(NONE): {type(None)}}


class Misfit(TypeError):
    def __init__(self, value: Any, kind: Kind) -> None:
        super().__init__(f"with --compile this must be {kinds.describe(kind)}, and cannot be {repr(value)[:60]}")


def dice_addresses(dice: Any) -> tuple[int, int]:
    """Of the object, and of what rolls it: Python's Mersenne Twister, or NumPy's `bitgen_t`."""
    if type(dice) is random.Random:
        return id(dice), id(dice) + object.__basicsize__
    bits = dice.bit_generator if type(dice) is np.random.Generator else dice._bit_generator
    return id(dice), bits.ctypes.bit_generator.value


def pack(value: Any, kind: Kind, seen: dict[int, Any]) -> Any:
    cls = type(value)
    if id(kind) in _TAKES:
        if kind is INT and isinstance(value, int) and not -(2**63) <= value < 2**63:
            raise OverflowError("with --compile, an int must fit in 64 bits")
        if cls in _TAKES[id(kind)] or (isinstance(value, int) and kind is INT):
            return value if kind is not INT else int(value)
    elif isinstance(kind, types.Optional):
        return None if value is None else pack(value, kind.type, seen)
    elif is_array(kind):
        fits = cls is np.ndarray and value.ndim == kind.ndim and value.dtype == as_dtype(kind.dtype)
        if fits and (value.flags.writeable or not kind.mutable):
            return value
    elif is_tuple(kind):
        if isinstance(value, tuple | list | range | set) and len(value) == len(kind):
            return tuple([pack(*each, seen) for each in zip(value, kind.types, strict=True)])
    elif isinstance(kind, Dice):
        if DICE.get(cls) == kind:
            return dice_addresses(value)
    elif id(value) not in seen:
        packed = [0, *_parts(value, kind, seen)]
        seen[id(value)] = value, kind, packed
        return packed
    elif seen[id(value)][1] == kind:
        return seen[id(value)][2]
    raise Misfit(value, kind)


def _are_own_rows(rows: list[Any], seen: dict[int, Any]) -> bool:
    """Lists of numbers, each of which has been met only here."""
    ids = set(map(id, rows))
    is_each_new = len(ids) == len(rows) and ids.isdisjoint(seen) and set(map(type, rows)) <= {list}
    return is_each_new and _NUMBERS.issuperset(map(type, chain.from_iterable(rows)))


def _parts(value: Any, kind: Kind, seen: dict[int, Any]) -> list[Any]:
    if is_list(kind) and type(value) is list:
        if kind.dtype is FLOAT and _NUMBERS.issuperset(map(type, value)):
            return value
        item_kind = kind.dtype
        if item_kind == _FLOATS and _are_own_rows(value, seen):  # a table's, all at once
            rows = [[0, *row] for row in value]
            seen.update((id(row), (row, item_kind, packed)) for row, packed in zip(value, rows, strict=True))
            return rows
        return [pack(item, item_kind, seen) for item in value]
    if is_table(kind) and type(value) in FLAVOURS and kind.flavour in (FLAVOURS[type(value)], kinds.CONSTANT):
        values = [True] * len(value) if type(value) is set else list(value.values())
        keys = pack(list(value), kind.field_dict["keys"], seen)
        return [keys, pack(values, kind.field_dict["values"], seen), getattr(value, "default_factory", None)]
    if isinstance(kind, Object):
        found = ((getattr(value, name, UNSET), each) for name, each in kind.attributes.items())
        return [value, *(part if part is UNSET else pack(part, each, seen) for part, each in found)]
    raise Misfit(value, kind)


def unpack(boxed: Any, kind: Kind, seen: dict[Any, Any]) -> Any:
    """An object comes back as the very one that went in, brought up to date."""
    if id(kind) in _TAKES or boxed is None:
        return boxed
    if isinstance(kind, types.Optional):
        return unpack(boxed, kind.type, seen)
    if is_tuple(kind):
        parts = [unpack(*each, seen) for each in zip(boxed, kind.types, strict=True)]
        return kind.instance_class(*parts) if hasattr(kind, "instance_class") else tuple(parts)
    if is_array(kind):
        return seen.setdefault((boxed.__array_interface__["data"], boxed.shape, boxed.strides), boxed)
    if isinstance(kind, types.RangeType | types.SliceType):
        return (range if kinds.is_range(kind) else slice)(*boxed)
    if not (is_list(kind) or is_table(kind) or isinstance(kind, Object)):
        return boxed
    if boxed[0] not in seen:
        seen[boxed[0]] = _put_together(boxed[1:], kind, seen)
    return seen[boxed[0]]


def _put_together(parts: list[Any], kind: Kind, seen: dict[Any, Any]) -> Any:
    if is_list(kind) and kind.dtype == _FLOATS:
        return [seen.setdefault(row[0], row[1:]) for row in parts]
    if is_list(kind) and isinstance(kind.dtype, types.UniTuple) and kind.dtype.dtype is INT:
        return parts
    if is_list(kind):
        return parts if id(kind.dtype) in _TAKES else [unpack(item, kind.dtype, seen) for item in parts]
    if is_table(kind):
        keys = unpack(parts[0], kind.field_dict["keys"], seen)
        entries = dict(zip(keys, unpack(parts[1], kind.field_dict["values"], seen), strict=True))
        if kind.flavour == kinds.DEFAULTDICT:
            return defaultdict(parts[2], entries)
        return {kinds.SET: set, kinds.COUNTER: Counter}.get(kind.flavour, dict)(entries)
    original = parts[0]
    for (name, each), boxed in zip(kind.attributes.items(), parts[1:], strict=True):
        if boxed is not UNSET and not _is_still_right(getattr(original, name, UNSET), boxed, each):
            object.__setattr__(original, name, unpack(boxed, each, seen))
    return original


def _is_still_right(value: Any, boxed: Any, kind: Kind) -> bool:
    """It has not changed, or it is shared and compiled code had a copy that it could not change."""
    if id(kind) in _TAKES:
        return type(value) is type(boxed) and value == boxed
    return (is_tuple(kind) and isinstance(value, list | set | range)) or getattr(kind, "flavour", "") == kinds.CONSTANT


def comes_ready(kind: Kind) -> bool:
    """It needs no unpacking to be given to a function."""
    if is_tuple(kind):
        return not hasattr(kind, "instance_class") and all(map(comes_ready, kind))
    return id(kind) in _TAKES or is_array(kind) or isinstance(kind, Dice | types.NumberClass)
