"""The classic robot's memory: a hash table with linear probing, from a cell's key to a number."""

from typing import Self

import numpy as np

from ..engine.hints import index, mod, rarely
from ..engine.kernels import compiled, kernel
from ..engine.state import Array, Record, Struct, record, within
from ..limits import MAX_CAPACITY
from .layout import COLUMN_STEP, ROW_STEP

FIRST_CAPACITY = 300
LONG_PROBE = 8  # an insertion that takes more probes than this makes a growing table grow
FREE = 0  # keys start at 1


@kernel
def find_slot(keys: Array, key: int, counts: Record) -> int:
    """Return the slot that holds `key`, or else the free slot where it would go. Collisions are added to `counts`."""
    capacity = len(keys) - 1
    home = slot = mod(key, capacity)
    while rarely(keys[index(slot)] != key and keys[index(slot)] != FREE):
        slot = slot + 1 if slot + 1 < capacity else 0
        counts.extra_probes += 1
        if slot == home:
            return index(capacity)
    return index(slot)


class HashTable(Struct):
    # Both arrays have one spare slot at the end. It stays free, and is where a search of a full table ends.
    keys: Array
    values: Array  # 0 in a free slot
    counts: Record
    k: int
    columns: int
    grows: bool

    @classmethod
    def empty(cls, k: int, columns: int, capacity: int, grows: bool) -> Self:
        keys, values = np.zeros(capacity + 1, np.uint32), np.zeros(capacity + 1)
        counts = record(used=int, extra_probes=int, cramped=bool, overflowed=bool)
        return cls(keys=keys, values=values, counts=counts, k=k, columns=columns, grows=grows)

    @kernel
    def key(self, state: int) -> int:
        """key = k × row + column + 1"""
        if self.k == self.columns:  # then it needs no division, which is slow
            return state + 1
        row, column = divmod(state, self.columns)
        return self.k * row + column + 1

    @kernel
    def key_beside(self, key: int, direction: int) -> int:
        return key + self.k * ROW_STEP[direction] + COLUMN_STEP[direction]

    @kernel
    def get(self, key: int) -> float:
        """Return the value for a key, or 0 if it has no entry. A look-up inserts nothing."""
        return self.values[self.find(key)]

    @kernel
    def find(self, key: int) -> int:
        return find_slot(self.keys, key, self.counts)

    @kernel
    def claim(self, key: int) -> int:
        """The slot that holds `key`, inserting it if need be. A table that should grow is marked as `cramped`."""
        slot = self.find(key)
        if rarely(self.keys[slot] == FREE):
            capacity, counts = len(self.keys) - 1, self.counts
            if slot == capacity:
                counts.cramped = counts.overflowed = True
                return slot
            self.keys[slot] = key
            counts.used += 1
            probes = (slot - key) % capacity + 1
            if self.grows and capacity < MAX_CAPACITY and (2 * counts.used > capacity or probes > LONG_PROBE):
                counts.cramped = True
        return slot

    @property
    def capacity(self) -> int:
        return len(self.keys) - 1

    @property
    def used(self) -> int:
        return int(self.counts.used)

    def take_entries(self, smaller: "HashTable") -> tuple[Array, Array]:
        """Fill an empty table from another. Returns the slots that the entries had there, and have here."""
        old_slots = np.flatnonzero(smaller.keys)
        new_slots = np.empty_like(old_slots)
        self.counts.used = 0
        _claim_all(self, smaller.keys[old_slots].astype(np.int64), new_slots)
        self.values[new_slots] = smaller.values[old_slots]
        self.counts.extra_probes, self.counts.cramped = smaller.counts.extra_probes, False
        return old_slots, new_slots

    # For the window and the API, whose probes are not counted.

    def keys_of(self, states: Array | int) -> Array:
        return np.asarray(self.key(states), np.int64)  # type: ignore[arg-type]

    def slots_of(self, keys: Array) -> Array:
        """Return the slot at which the search for each key ends."""
        slots, probes = np.empty(keys.shape, np.int64), self.counts.extra_probes
        _find_all(self, keys.ravel(), slots.reshape(-1))
        self.counts.extra_probes = probes
        return slots

    def stored(self, keys: Array) -> Array:
        """Return the number held for each key; NaN where there is none."""
        held, probes = np.empty(keys.shape), self.counts.extra_probes
        _read_all(self, keys.ravel(), held.reshape(-1))
        self.counts.extra_probes = probes
        return held

    def probe_path(self, key: int) -> Array:
        """Return the slots that a search for `key` looks in, in order."""
        home, end = key % self.capacity, int(self.slots_of(np.array([key]))[0])
        probes = self.capacity if end == self.capacity else (end - home) % self.capacity + 1
        return (home + np.arange(probes)) % self.capacity

    def is_consistent(self) -> bool:
        held = np.flatnonzero(self.keys)
        return (
            self.keys[-1] == FREE
            and within(self.values, -1e18, 1e18)
            and self.counts.cramped == self.counts.overflowed
            and self.used == len(held) == len(np.unique(self.keys[held]))
        )


@compiled
def _find_all(table: HashTable, keys: Array, slots: Array) -> None:
    for place, key in enumerate(keys):
        slots[place] = table.find(key)


@compiled
def _claim_all(table: HashTable, keys: Array, slots: Array) -> None:
    for place, key in enumerate(keys):
        slots[place] = table.claim(key)


@compiled
def _read_all(table: HashTable, keys: Array, held: Array) -> None:
    for place, key in enumerate(keys):
        slot = table.find(key)
        held[place] = np.nan if table.keys[slot] == FREE else table.values[slot]
