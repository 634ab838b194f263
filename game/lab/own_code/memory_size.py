"""How much memory a copy of a run takes, a user's own learner included."""

import gc
import sys
from itertools import islice
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ...sim.simulation import Simulation
from .brains import Snapshots
from .inspector import Snapshot
from .learner_file import LearnerFile
from .users_objects import UsersObjects

SAMPLE = 200  # of a longer list or dict, so many items stand for the rest
_NOT_COPIED = type, ModuleType, FunctionType, BuiltinFunctionType, LearnerFile, Snapshot, Snapshots


def bytes_to_copy(run: Simulation[Any]) -> int:
    if not run.own_learner:
        return run.size()
    total, seen = 0.0, set[int]()
    waiting: list[tuple[Any, float]] = [(run.state, 1.0)]  # each with how many others it stands for
    while waiting:
        item, weight = waiting.pop()
        if id(item) in seen or isinstance(item, _NOT_COPIED):
            continue
        seen.add(id(item))
        data = getattr(item, "nbytes", 0) if hasattr(type(item), "nbytes") else 0  # arrays and tensors
        total += weight * max(sys.getsizeof(item), data if isinstance(data, int) else 0)
        parts, each_stands_for = _parts_of(item, max(1, int(SAMPLE / weight)))
        waiting += [(part, weight * each_stands_for) for part in parts]
    return int(total)


def _parts_of(item: Any, most: int) -> tuple[list[Any], int]:
    if isinstance(item, UsersObjects):
        item = item.instances + [value for _, value in item.file.state.variables()]
        if len(item) <= SAMPLE:
            return item, 1
    if isinstance(item, np.ndarray) and item.dtype == object:
        item = item.ravel().tolist()
    if isinstance(item, list) and len(item) > SAMPLE:
        stride = len(item) // most
        return item[::stride], stride
    if isinstance(item, dict) and len(item) > SAMPLE:
        stride = len(item) // most
        return [part for pair in islice(item.items(), 0, None, stride) for part in pair], stride
    return gc.get_referents(item), 1
