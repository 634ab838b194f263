"""A binary heap of table slots, lowest priority first, for kernels that cannot allocate."""

from typing import Self

import numpy as np

from ..engine.hints import index
from ..engine.kernels import kernel
from ..engine.state import Scratch, Struct

_SLOTS = 2**25  # more than the largest table has. An entry is priority × _SLOTS + slot


class PriorityQueue(Struct):
    heap: Scratch  # heap[0] is the number of entries; entry i has its children at 2i and 2i + 1

    @classmethod
    def with_room(cls, entries: int) -> Self:
        return cls(heap=np.zeros(entries + 1, np.int64))

    @kernel
    def is_empty(self) -> bool:
        return self.heap[0] == 0

    @kernel
    def push(self, priority: float, slot: int) -> None:
        """Add a slot. `priority` must be a whole number."""
        heap, entry = self.heap, int(priority) * _SLOTS + index(slot)
        heap[0] += 1
        hole = index(heap[0])
        while hole > 1 and heap[hole // 2] > entry:
            heap[hole] = heap[hole // 2]
            hole //= 2
        heap[hole] = entry

    @kernel
    def pop(self) -> tuple[int, int]:
        """Remove the entry with the lowest priority, and return its priority and its slot."""
        heap, hole = self.heap, 1
        lowest, last = heap[1], heap[heap[0]]
        heap[0] -= 1
        while 2 * hole <= heap[0]:
            child = index(2 * hole)
            if child < heap[0] and heap[child + 1] < heap[child]:
                child += 1
            if last <= heap[child]:
                break
            heap[hole] = heap[child]
            hole = child
        heap[hole] = last
        return lowest // _SLOTS, lowest % _SLOTS
