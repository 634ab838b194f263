"""The kind of every attribute of a user's objects, and of the lists and dicts that their methods make."""

import random
import sys
import sysconfig
from collections import Counter, defaultdict, deque, namedtuple
from collections.abc import Collection
from functools import cache
from itertools import chain, islice
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from numba import from_dtype, types

from . import kinds
from .kinds import BOOL, FLOAT, INT, NONE, TEXT, UNKNOWN, Dice, Instance, Kind, Object, Table, Unusable, join, join_all

FLAVOURS: dict[type, str] = {dict: kinds.DICT, defaultdict: kinds.DEFAULTDICT, Counter: kinds.COUNTER, set: kinds.SET}
DICE = {each: Dice(each.__name__) for each in (random.Random, np.random.Generator, np.random.RandomState)}
SIMPLE = {bool: BOOL, np.bool_: BOOL, int: INT, np.int64: INT, np.int32: INT, float: FLOAT, np.float64: FLOAT}
SIMPLE |= {type(None): NONE, str: TEXT}
_NUMBER_TYPES = np.float64, np.int64, np.int32, np.bool_  # NumPy's others round or wrap in ways that numba's do not
_LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_OURS = __name__.partition(".")[0] + "."
_list_of = cache(lambda items: types.List(join_all(items)))
_array_of = cache(lambda dtype, ndim, is_shared: types.Array(from_dtype(dtype), ndim, "A", readonly=is_shared))


@cache
def record_class(name: str, fields: tuple[str, ...]) -> type:
    """One class stands for a named tuple, however often the user's file is loaded."""
    return namedtuple(name, fields)


def label_of(cls: type) -> str:
    return "settings" if cls is SimpleNamespace else cls.__qualname__


def attributes_of(thing: Any) -> dict[str, Any]:
    """Its class's constants too."""
    members = {name: member for cls in reversed(type(thing).__mro__) for name, member in vars(cls).items()}
    names = [
        name for name, member in members.items() if not (name.startswith(("__", "_abc_")) or hasattr(member, "__get__"))
    ]
    names += [*getattr(thing, "__dict__", ()), *getattr(thing, "__slots__", ())]
    return {name: getattr(thing, name) for name in names if hasattr(thing, name)}


class Layout:
    def __init__(self) -> None:
        self.attributes: dict[str, dict[str, Kind]] = defaultdict(dict)  # by class
        self.variables: dict[str, dict[str, Kind]] = defaultdict(dict)  # by function
        self.classes: dict[str, type] = {}
        self.shared: set[int] = set()  # the ids of things that are the file's or a class's, and which must not change
        self.shared_classes: set[str] = set()  # those of the objects among them
        self.most_items: int | None = None  # that are looked at in one list or dict
        self._inside: list[int] = []

    def note_shared(self, learner: type) -> None:
        """Whatever can be reached without an instance. Each instance in machine code would have its own copy."""
        self.shared, reached = set(), [learner]
        for _ in range(5):
            reached = [part for thing in reached for part in _parts_of(thing) if type(part) not in SIMPLE]
            reached = list({id(part): part for part in reached if id(part) not in self.shared}.values())
            self.shared.update(map(id, reached))

    def kind_of(self, value: Any, is_shared: bool = False) -> Kind:
        """The attributes of any object in it are noted. Shared lists become tuples, so that nothing can change them."""
        cls = type(value)
        if cls in SIMPLE:
            return SIMPLE[cls]
        is_shared = is_shared or id(value) in self.shared
        if cls is np.ndarray:
            if value.dtype.type in _NUMBER_TYPES:
                return _array_of(value.dtype, value.ndim, is_shared or not value.flags.writeable)
            return Unusable(f"an array of {value.dtype}: use dtype=float, int or bool")
        if id(value) in self._inside or len(self._inside) > 20:
            return Unusable("something that holds itself: pass it as an argument instead")
        self._inside.append(id(value))
        try:
            return self._kind_of_holder(value, is_shared)
        finally:
            self._inside.pop()

    def _kind_of_holder(self, value: Any, is_shared: bool) -> Kind:
        cls = type(value)
        if cls is range or (cls in (list, set) and is_shared):
            return types.UniTuple(self._kind_of_items(value, True), len(value)) if len(value) <= 1000 else _TOO_LONG
        if cls is list:
            return _list_of(frozenset([self._kind_of_items(value, False)]))
        if isinstance(value, tuple) and len(value) <= 1000:
            record = record_class(cls.__name__, cls._fields) if hasattr(cls, "_fields") else None
            return types.BaseTuple.from_types([self.kind_of(part, is_shared) for part in value], record)
        if cls in FLAVOURS:
            values = BOOL if cls is set else self._kind_of_items(value.values(), is_shared)
            return Table(kinds.CONSTANT if is_shared else FLAVOURS[cls], self._kind_of_items(value, False), values)
        if cls in DICE:
            return DICE[cls]
        if isinstance(value, int):  # such as an IntEnum
            return INT
        if cls is deque:
            return Unusable("a deque: use a list, and write over its oldest item once it is full")
        if isinstance(value, FunctionType | np.ufunc) or isinstance(getattr(value, "__self__", 0), ModuleType):
            return Unusable("a function, which cannot be kept or passed on: call it by its own name")
        if callable(value) and hasattr(value, "__self__"):
            return Unusable("a method: keep the object that it belongs to, and call it on that")
        if cls is SimpleNamespace or is_users(cls):
            self.classes.setdefault(label_of(cls), cls)
            self.shared_classes |= {label_of(cls)} if is_shared else set()
            for name, attribute in attributes_of(value).items():
                self.widen(self.attributes[label_of(cls)], name, self.kind_of(attribute, is_shared))
            return Instance(label_of(cls))
        return Unusable(f"a {cls.__name__}: use numbers, strings, tuples, lists, dicts, sets or NumPy arrays")

    def _kind_of_items(self, items: Collection[Any], is_shared: bool) -> Kind:
        some: Any = items
        if self.most_items and len(items) > 2 * self.most_items and not isinstance(items, set):
            some = list(chain(islice(some, self.most_items), islice(reversed(some), self.most_items)))
        classes = set(map(type, some))
        if classes <= SIMPLE.keys():
            return join_all(SIMPLE[cls] for cls in classes)
        if classes == {list} and not is_shared and self.shared.isdisjoint(map(id, some)):  # a table's rows, all at once
            return types.List(self._kind_of_items(list(chain.from_iterable(some)), False))
        return join_all({self.kind_of(item, is_shared) for item in some})

    @staticmethod
    def widen(known: dict[str, Kind], name: str, kind: Kind) -> bool:
        """Returns whether that changed anything."""
        before = known.get(name, UNKNOWN)
        known[name] = join(before, kind)
        return bool(known[name] != before)

    def settled(self, kind: Kind, inside: tuple[str, ...] = ()) -> Kind:
        """As it is compiled. What has never been seen counts as a number."""
        if isinstance(kind, Instance):
            if kind.name in inside:
                return Unusable("something that holds another of its own class: use a list or a dict")
            attributes = self.attributes[kind.name].items()
            inside = (*inside, kind.name)
            return Object(
                kind.name, {name: self.settled(_or_number(each), inside) for name, each in sorted(attributes)}
            )
        if kinds.is_table(kind) and kind.key_kind == UNKNOWN:
            kind = Table(kind.flavour, INT, kind.value_kind)
        if kinds.is_table(kind) and kind.flavour in (kinds.SET, kinds.COUNTER) and kind.value_kind == UNKNOWN:
            kind = Table(kind.flavour, kind.key_kind, BOOL if kind.flavour == kinds.SET else INT)
        kind = FLOAT if kind == UNKNOWN else kinds.rebuilt(kind, lambda part: self.settled(part, inside))
        return next((part for part in kinds.parts_of(kind) if isinstance(part, Unusable)), kind)


_TOO_LONG = Unusable("a long list that is shared, or a long range: make it an array")


def _parts_of(thing: Any) -> list[Any]:
    if isinstance(thing, list | tuple | dict):
        return list(islice(thing.values() if isinstance(thing, dict) else thing, 100))
    if isinstance(thing, FunctionType) and is_users(thing):
        return [*(thing.__defaults__ or ()), *map(thing.__globals__.get, thing.__code__.co_names)]
    if isinstance(thing, type):
        return [part for cls in thing.__mro__ if is_users(cls) for part in vars(cls).values()]
    return list(attributes_of(thing).values()) if type(thing) is SimpleNamespace or is_users(type(thing)) else []


def _or_number(kind: Kind) -> Kind:
    return types.Optional(UNKNOWN) if kind == NONE else kind


def is_users(thing: Any) -> bool:
    """Of a class or a function: as against one of Python's, or of an installed library."""
    module = str(thing.__module__)
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return not (file.startswith(_LIBRARY_FOLDERS) or module in sys.builtin_module_names or module.startswith(_OURS))
