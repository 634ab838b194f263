"""A call that has no compiled form goes back to Python. That is slower, but it gives just what Python gives.

Compiled code must know the kind of the result beforehand, so the call is first tried on small examples.
"""

import random
import warnings
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from numba import types
from numba.np.numpy_support import as_dtype

from . import kinds
from .boxing import in_python
from .kinds import BOOL, FLOAT, NONE, TEXT, Dice, Instance, Kind, Unusable
from .layout import Layout
from .plans import Plan, Refusal

_DICE = {"Random": random.Random, "Generator": np.random.default_rng, "RandomState": np.random.RandomState}


def _example(kind: Kind, whole: int) -> Any:
    """Two halves do for chances, and a 0 and a 1 for indices."""
    if kinds.is_number(kind) or kind in (NONE, TEXT):
        return {FLOAT: 0.5, BOOL: True, NONE: None, TEXT: "0"}.get(kind, whole)
    if isinstance(kind, types.Optional):
        return _example(kind.type, whole)
    if kinds.is_array(kind):
        return np.full((2,) * kind.ndim, _example(kind.dtype, 1), as_dtype(kind.dtype))
    if kinds.is_list(kind):
        return [_example(kind.dtype, 1), _example(kind.dtype, 1)]
    if kinds.is_tuple(kind):
        return tuple(_example(part, whole) for part in kind)
    if kinds.is_table(kind):
        return {_example(kind.key_kind, 1): _example(kind.value_kind, 1)}
    if isinstance(kind, Dice):
        return _DICE[kind.name](0)
    if isinstance(kind, types.NumberClass):
        return as_dtype(kind.dtype)
    return {types.RangeType: range(2), types.SliceType: slice(None)}[type(kind)]


def _try_out(function: Callable[..., Any], constants: dict[int, Any], given: tuple[Kind, ...]) -> Any:
    """Whole numbers are tried small, then as the arrays' size, then rising. Constants may not suit small arrays."""
    attempts = [
        ([1] * len(given), constants),
        ([2] * len(given), {}),
        (list(range(len(given))), {}),
        ([1] * len(given), {}),
    ]
    words = {place: value for place, value in constants.items() if isinstance(value, str | bool)}
    for wholes, fixed in attempts:
        examples = [(words | fixed).get(place, _example(kind, wholes[place])) for place, kind in enumerate(given)]
        try:
            with warnings.catch_warnings(action="ignore"):
                return function(*examples)
        except Exception as error:
            failure = error
    listed = " and ".join(map(kinds.describe, given))
    raise Refusal(f"this cannot be compiled for {listed} ({failure}): write it out with a loop")


def by_example(function: Callable[..., Any], constants: dict[int, Any], *given: Kind) -> Plan:
    layout = Layout()
    result = layout.kind_of(_try_out(function, constants, given))
    if any(isinstance(part, Dice | Instance) for part in kinds.parts_of(result)):
        raise Refusal("this makes dice or an object: make it once, in __init__")
    result = layout.settled(result)
    if isinstance(result, Unusable):
        raise Refusal(f"this makes {result.name}")
    inner = {part for kind in given for part in kinds.parts_of(kind)[1:] if kinds.is_list(part) or kinds.is_table(part)}
    if function is not deepcopy and inner & set(kinds.parts_of(result)):
        raise Refusal("this would give copies of the lists or dicts inside, and not the same ones: use a loop")
    return in_python(function, result, *given)
