"""How much memory a copy of a run takes, a user's own learner included."""

import gc
import sys
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ...sim.simulation import Simulation
from .learner_file import LearnerFile
from .onlooker import Likeness

_NOT_COPIED = type, ModuleType, FunctionType, BuiltinFunctionType, LearnerFile, Likeness


def bytes_to_copy(run: Simulation[Any]) -> int:
    if not run.own_learner:
        return run.size()
    total, seen, waiting = 0, set[int](), list[Any]([run.state])
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, _NOT_COPIED):
            continue
        seen.add(id(item))
        data = getattr(item, "nbytes", 0) if hasattr(type(item), "nbytes") else 0  # arrays and tensors
        total += max(sys.getsizeof(item), data if isinstance(data, int) else 0)
        waiting += item.flat if isinstance(item, np.ndarray) and item.dtype == object else gc.get_referents(item)
    return total
