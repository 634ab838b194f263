"""A deep copy that is quick enough for every frame.

`copy.deepcopy` visits each number of a table in Python, and `pickle` does it in C, many times faster. But pickle
would look classes and functions up by name, which fails for a lambda or a reloaded file. So those are set aside.
"""

import gc
import io
import pickle
import random
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numpy as np

# A learner may hold on to one of their methods. Each run has its own state for them already: see dice.py.
_GLOBAL_DICE = {id(cast(Any, method).__self__) for method in (random.random, np.random.rand)}
Thing = TypeVar("Thing")


def _take_back(place: int) -> None:
    """Stands in the pickle for whatever was set aside."""


class _Packer(pickle.Pickler):
    aside: list[Any]
    copied: dict[int, Any]  # so that what two tensors share, their copies share too

    def reducer_override(self, item: Any) -> Any:
        if item is _take_back:
            return NotImplemented
        if isinstance(item, type | FunctionType | ModuleType) or id(item) in _GLOBAL_DICE:
            self.aside.append(item)
        elif hasattr(type(item), "__deepcopy__"):
            self.aside.append(deepcopy(item, self.copied))
        else:
            return NotImplemented
        return _take_back, (len(self.aside) - 1,)


class _Unpacker(pickle.Unpickler):
    aside: list[Any]

    def find_class(self, module: str, name: str) -> Any:
        return self.aside.__getitem__ if module == __name__ else super().find_class(module, name)


@contextmanager
def collector_off() -> Iterator[None]:
    """Making many lists sets off Python's search for garbage again and again, which can take most of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@collector_off()
def quick_copy(thing: Thing) -> Thing:
    packed = io.BytesIO()
    packer = _Packer(packed, pickle.HIGHEST_PROTOCOL)
    packer.aside, packer.copied = [], {}
    packer.dump(thing)
    unpacker = _Unpacker(io.BytesIO(packed.getbuffer()))
    unpacker.aside = packer.aside
    return unpacker.load()
