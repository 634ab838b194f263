"""A critter with no network. It keeps Q in the robot's hash table, with one entry for each whole sensation.

It chooses and learns as `linear` does. But it cannot generalise: two sensations that differ in one cell have nothing
in common. When the table is full, it keeps the entries that it has, and a new sensation stays at Q = 0.
"""

from typing import ClassVar

import numpy as np

from ..critters.brains import TeamSetup
from ..critters.things import ACTIONS
from ..engine.kernels import kernel
from ..engine.state import Array, Scratch, Weights, records
from ..engine.vectors import Vector, vector
from ..learner import Fields
from ..maze.hash_table import FREE, find_slot
from ..schema import setting
from .linear import Linear


class Table(Linear):
    TITLE = "Table"
    SUMMARY = "Learns about each whole sensation separately, in a table. It cannot generalise."
    RANK = 4
    IS_THREAD_SAFE = True
    HAS_NETWORK = False
    OTHER_SETTINGS: ClassVar[tuple[str, ...]] = ()

    learning_rate: float = 0.3
    table_size: int = setting(
        1000, "The most sensations that a critter's table holds.", 1, 1_000_000, slider=(10, 30, 100, 300, 1000, 3000)
    )
    # `weights` is (critters, slots, actions): the Q-values in each slot, which are 0 in a free one.
    keys: Weights  # (critters, slots)
    entries: Weights  # (critters, 1): how many slots are in use
    counts: Scratch

    @classmethod
    def new_network(cls, setup: TeamSetup) -> Fields:
        slots = (setup["table_size"] * 4 // 3 | 1) + 2  # a quarter stay free, so that a search soon ends
        return {
            "weights": np.zeros((setup.critters, slots + 1, ACTIONS)),
            "keys": np.zeros((setup.critters, slots + 1), np.int64),
            "entries": np.zeros((setup.critters, 1), np.int64),
            "counts": records(setup.critters, extra_probes=int),
        }

    @kernel
    def key_of(self, x: Array) -> int:
        """Read the textures as the digits of one number."""
        key = 0
        for cell in range(len(x)):
            key = key * self.textures + int(x[cell])
        return key + 1

    @kernel
    def slot_of(self, critter: int, x: Array) -> int:
        return find_slot(self.keys[critter], self.key_of(x), self.counts[critter])

    @kernel
    def activate(self, critter: int, x: Array) -> Vector:
        return vector(self.weights[critter, self.slot_of(critter, x)])

    @kernel
    def update_weights(self, critter: int, x: Array, u: int, change: float) -> None:
        slot = self.slot_of(critter, x)
        if self.keys[critter, slot] == FREE:
            if self.entries[critter, 0] >= self.table_size:
                return
            self.keys[critter, slot] = self.key_of(x)
            self.entries[critter, 0] += 1
        self.weights[critter, slot, u] += change

    @kernel
    def prefetch_after(self, critter: int) -> None:
        """Do nothing, since a step reads only a few slots."""

    def has_felt(self, critter: int, x: Array) -> bool:
        return bool(self.keys[critter, self.slot_of(critter, x)] != FREE)

    def layers(self, critter: int) -> list[Array]:
        return [self.weights[critter][self.keys[critter] != FREE]]

    def is_consistent(self) -> bool:
        is_free = self.keys == FREE
        has_right_counts = np.array_equal((~is_free).sum(axis=1), self.entries[:, 0])
        return super().is_consistent() and has_right_counts and not self.weights[is_free].any()
