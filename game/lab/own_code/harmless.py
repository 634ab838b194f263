"""Whether a method of a user's object only reads, so that the object itself can be asked, and not a copy.

The answer errs towards no, which costs only time.
"""

import dis
import math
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


def only_reads(instance: Any, settings: Any, method: str, followed: frozenset[str] = frozenset()) -> bool:
    function = getattr(type(instance), method, None)
    if not isinstance(function, FunctionType) or function.__closure__ or method in followed:
        return False
    names = _names_read_by(function.__code__)
    if names is None or hasattr(instance, "__getattr__"):
        return False
    for name in names:
        # It may name a method, an attribute of the object or of its settings, or a global. It must be safe as each.
        of_class = getattr(type(instance), name, None)
        if isinstance(of_class, FunctionType):
            is_safe = only_reads(instance, settings, name, followed | {method})
        elif not _is_plain_data(of_class):
            is_safe = False
        else:
            found = [getattr(owner, name) for owner in (instance, settings) if hasattr(owner, name)]
            found += [function.__globals__[name]] if name in function.__globals__ else []
            is_safe = all(map(_is_plain_data, found)) if found else name in _READERS
        if not is_safe:
            return False
    return True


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
        return not value or all(_is_plain_data(next(rows)) for rows in (iter(value.values()), reversed(value.values())))
    if type(value) in (list, tuple):
        return all(map(_is_plain_data, value[:1] + value[-1:]))
    if type(value) is np.ndarray:
        return value.dtype != object
    return type(value) in (*_PLAIN, SimpleNamespace) or value is np or value is math
