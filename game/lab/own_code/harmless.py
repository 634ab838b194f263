"""Whether a method of a user's object only reads, so that the object itself can be asked, and not a copy.

The answer errs towards no, which costs only time.
"""

import dis
import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

import numpy as np

_WRITES = ("STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "STORE_GLOBAL", "DELETE_", "IMPORT_")
_READERS = {"get", "copy", "tolist", "max", "min", "sum", "mean", "argmax", "argmin", "values", "index", "shape", "inf"}
_READERS |= {
    "array",
    "asarray",
    "zeros",
    "full",
    "range",
    "len",
    "list",
    "tuple",
    "float",
    "int",
    "abs",
    "divmod",
    "zip",
}
_PLAIN = int, float, bool, str, type(None), np.float64, np.int64


class Reading:
    """A look at one method. It never touches the object's `__dict__`, since that slows Python down for good."""

    def __init__(self, instance: Any, settings: Any, method: str) -> None:
        self.instance, self.settings = instance, settings
        self.growing: list[defaultdict[Any, Any]] = []  # those that it may add keys to, which is easily undone
        self._followed: set[FunctionType] = set()
        function = getattr(type(instance), method, None)
        self.is_harmless = not hasattr(instance, "__getattr__") and self._only_reads(function)

    @contextmanager
    def undone(self) -> Iterator[None]:
        sizes = [len(table) for table in self.growing]
        try:
            yield
        finally:
            for table, size in zip(self.growing, sizes, strict=True):
                while len(table) > size:
                    table.popitem()

    def _only_reads(self, function: Any) -> bool:
        if not isinstance(function, FunctionType):
            return function in (int, float, list)
        if function in self._followed:
            return True
        self._followed.add(function)
        names = _names_read_by(function.__code__)
        try:
            outer = [cell.cell_contents for cell in function.__closure__ or ()]
        except ValueError:
            return False
        is_outer_safe = all(value is self.instance or _is_plain_data(value) for value in outer)
        return names is not None and is_outer_safe and all(self._is_safe(name, function) for name in names)

    def _is_safe(self, name: str, function: FunctionType) -> bool:
        """It may name a method, an attribute of the object or of its settings, or a global. It must be safe as each."""
        of_class = getattr(type(self.instance), name, None)
        if not _is_plain_data(of_class):
            return isinstance(of_class, FunctionType) and self._only_reads(of_class)
        found = [getattr(owner, name) for owner in (self.instance, self.settings) if hasattr(owner, name)]
        found += [function.__globals__[name]] if name in function.__globals__ else []
        return all(map(self._is_safe_data, found)) if found else name in _READERS

    def _is_safe_data(self, value: Any) -> bool:
        if type(value) is not defaultdict:
            return _is_plain_data(value)
        self.growing.append(value)
        return self._only_reads(value.default_factory) and _has_plain_rows(value)


@lru_cache(maxsize=256)
def _names_read_by(code: CodeType) -> frozenset[str] | None:
    """None if it writes to anything but its own variables. `+=` may change a list or an array."""
    for instruction in dis.get_instructions(code):
        is_in_place = instruction.opname == "BINARY_OP" and instruction.argrepr.endswith("=")
        if is_in_place or instruction.opname.startswith(_WRITES):
            return None
    names = frozenset(code.co_names)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            if (inner_names := _names_read_by(inner)) is None:
                return None
            names |= inner_names
    return names


def _is_plain_data(value: Any) -> bool:
    """Reading it changes nothing, as reading a `defaultdict` would. A table is judged by its first and last rows."""
    if type(value) is dict:
        return _has_plain_rows(value)
    if type(value) in (list, tuple):
        return all(map(_is_plain_data, value[:1] + value[-1:]))
    if type(value) is np.ndarray:
        return value.dtype != object
    return type(value) in (*_PLAIN, SimpleNamespace) or value is np or value is math


def _has_plain_rows(table: dict[Any, Any]) -> bool:
    return not table or all(_is_plain_data(next(rows)) for rows in (iter(table.values()), reversed(table.values())))
