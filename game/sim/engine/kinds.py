"""Which machine code fits some arguments. A struct remembers its own answer, which makes a short call quick.

numba would look at each of a struct's arrays at every call, and that takes ten times as long as a tick.
"""

import itertools
from collections.abc import Hashable
from typing import Any, cast

import numpy as np

from .state import Struct

_SIMPLE = frozenset({int, float, bool, type(None)})
_numbers: dict[Hashable, int] = {}
_counter = itertools.count()


def kind_of(value: Any) -> Any:
    """Two values of one kind have the same type in compiled code."""
    cls: Any = type(value)
    if cls in _SIMPLE:
        return cls
    if cls is np.ndarray:
        return value.dtype, value.ndim, value.flags.num
    if (known := getattr(value, "kind_number", None)) is not None:
        return known
    if isinstance(value, Struct):
        kind = cls, *map(kind_of, cast(tuple[Any, ...], value))
        return vars(value).setdefault("kind_number", number_for(kind))
    if isinstance(value, tuple):
        return cls, *map(kind_of, value)
    if isinstance(value, np.generic):
        return cls, value.dtype
    return getattr(value, "_numba_type_", cls)


def number_for(kind: Hashable) -> int:
    """A number is quicker to look up than what it stands for."""
    return _numbers.setdefault(kind, next(_counter))
