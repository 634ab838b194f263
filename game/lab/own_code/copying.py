"""Copy a user's objects so that the copy shares no state with the original.

`copy.deepcopy` is slow on a large table, shares a lambda's closure, and separates a NumPy view from its base. So this
uses `pickle`, which works in C, with rules of its own for functions and arrays.
"""

import copyreg
import gc
import io
import pickle
import random
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import cache, cached_property
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numpy as np

from ...sim.engine.state import Array

# A learner may hold one of their methods. Each run already has its own state for them: see `GlobalState`.
_GLOBAL_GENERATORS = {id(cast(Any, method).__self__) for method in (random.random, np.random.rand)}
_LIBRARIES = Path(random.__file__).parent, Path(np.__file__).parents[1], Path(__file__).parents[2]

CODE = type, FunctionType, ModuleType, property, cached_property, staticmethod, classmethod

Thing = TypeVar("Thing")


@cache
def is_users_file(filename: str) -> bool:
    """Return whether code in this file is the user's, and not Python's, a library's or the game's."""
    is_library = "site-packages" in filename or any(map(Path(filename).is_relative_to, _LIBRARIES))
    return not (is_library or filename.startswith("<frozen"))


@contextmanager
def collector_off() -> Iterator[None]:
    """Pause the garbage collector, which can take most of the time while many lists are being made."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@collector_off()
def copy_of(thing: Thing) -> tuple[Thing, bool]:
    """Return a copy, and whether it is sure to behave exactly as the original will.

    It is not if it holds an open file or a generator, which cannot be copied, or a set, whose order may change.
    """
    packed = io.BytesIO()
    pickler = _Pickler(packed, protocol=4)
    pickler.set_aside, pickler.memo_of_deepcopy = [], {}
    pickler.dump(thing)
    has_a_set = any(type(item) in (set, frozenset) and item for _, item in pickler.memo.copy().values())
    unpickler = _Unpickler(io.BytesIO(packed.getbuffer()))
    unpickler.set_aside = pickler.set_aside
    return unpickler.load(), pickler.is_exact and not has_a_set


class _Pickler(pickle.Pickler):
    set_aside: list[Any]  # objects that go to the copy as they are, without being pickled
    memo_of_deepcopy: dict[int, Any]  # so that what two tensors share, their copies share too
    is_exact = True

    def reducer_override(self, item: Any) -> Any:
        if type(item) is np.ndarray:
            return self._reduce_array(item)
        if item is _take_back:
            return NotImplemented
        if isinstance(item, FunctionType) and _holds_state(item):
            shared = _Shared((item.__code__, item.__globals__))
            state = {name: getattr(item, name) for name in ("__defaults__", "__kwdefaults__")}
            return _new_function, (shared, item.__closure__), (vars(item), state)
        if isinstance(item, CellType):  # a variable of a closure
            with suppress(ValueError):
                return _new_cell, (), (None, {"cell_contents": item.cell_contents})
            return _new_cell, ()
        if isinstance(item, (*CODE, _Shared)) or id(item) in _GLOBAL_GENERATORS:
            return self._put_aside(item)
        self.is_exact &= not hasattr(type(item), "cache_info")  # `functools.cache` hides what it holds
        try:
            if hasattr(type(item), "__deepcopy__"):
                return self._put_aside(deepcopy(item, self.memo_of_deepcopy))
            reduced = copyreg.dispatch_table.get(type(item), lambda item: item.__reduce_ex__(4))(item)
        except Exception:
            self.is_exact = False
            return self._put_aside(_no_generator() if isinstance(item, Generator) else item)
        return self._put_aside(item) if isinstance(reduced, str) else reduced  # a string is a name to look up

    def _reduce_array(self, array: Array) -> Any:
        base = array.base
        if isinstance(base, np.ndarray) and base.flags.forc and not array.dtype.hasobject:
            return np.ndarray, (array.shape, array.dtype, base, array.ctypes.data - base.ctypes.data, array.strides)
        self.is_exact &= base is None or isinstance(base, bytes)
        return NotImplemented if array.dtype.hasobject else self._put_aside(array.copy("K"))

    def _put_aside(self, item: Any) -> tuple[Any, ...]:
        self.set_aside.append(item)
        return _take_back, (len(self.set_aside) - 1,)


class _Unpickler(pickle.Unpickler):
    set_aside: list[Any]

    def find_class(self, module: str, name: str) -> Any:
        return self.set_aside.__getitem__ if module == __name__ else super().find_class(module, name)


class _Shared(tuple[Any, ...]):
    """Items that the copy shares with the original."""


def _holds_state(function: FunctionType) -> bool:
    has_values = function.__closure__ or function.__defaults__ or function.__kwdefaults__ or vars(function)
    return bool(has_values) and is_users_file(function.__code__.co_filename)


def _take_back(place: int) -> None:
    """Stand in the pickle for an object that was set aside."""


def _new_function(shared: _Shared, closure: tuple[CellType, ...] | None) -> FunctionType:
    code, global_variables = shared
    return FunctionType(code, global_variables, closure=closure)


def _new_cell() -> CellType:
    return CellType()


def _no_generator() -> Iterator[None]:
    raise TypeError("the game looks at a copy of your learner, and a generator cannot be copied: use a counter")
    yield
