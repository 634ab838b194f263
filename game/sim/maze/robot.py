"""Robots that count steps. They feel which ways are open, and are told no reward."""

from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from ..engine.hints import index
from ..engine.kernels import kernel
from ..engine.state import Array, Role, arrays_of, copy_matching
from ..learner import Fields
from ..limits import MAX_CAPACITY
from .environment import Outcome
from .grid import Grid
from .hash_table import FIRST_CAPACITY, HashTable
from .layout import open_ways
from .learner import GridSetup, MazeLearner


class Robot(MazeLearner):
    COUNTS_STEPS = NEEDS_GRID = True

    def step(self, state: int, ways: int) -> int:
        """Decide on a direction, and learn. Bit d of `ways` is set where direction d is open."""
        raise NotImplementedError

    @kernel
    def take_step(self, grid: Grid, state: int) -> Outcome:
        direction = index(self.step(state, grid.safe_ways(state)))
        self.note.action = direction
        return grid.step(state, direction)


class TableRobot(Robot):
    """Keeps Pred, the predicted steps to the goal, in a hash table. Pred must never exceed the true distance."""

    OTHER_SETTINGS = ("k", "capacity")
    BY_SLOT: ClassVar[tuple[str, ...]] = ()  # its other arrays that have an entry for each slot

    table: HashTable

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        k, capacity = setup["k"] or setup.columns, setup.room or setup["capacity"] or FIRST_CAPACITY
        table = HashTable.empty(k, setup.columns, capacity, grows=not setup["capacity"])
        return super().new_memory(setup) | {"table": table}

    @kernel
    def fewest_steps(self, state: int) -> float:
        return self.table.get(self.table.key(state))

    def maze_changed(self, new_goals: Array) -> None:
        """Set the prediction of each new goal to 0."""
        self.table.values[self.table.slots_of(self.table.keys_of(new_goals))] = 0

    def why_halted(self) -> str | None:
        if not self.table.counts.overflowed:
            return None
        return (
            f"The hash table is full: all {self.table.capacity:,} slots are in use, and the robot has "
            "met one more cell. Raise capacity, or leave it unset so that the table grows."
        )

    @kernel
    def needs_room(self) -> bool:
        return self.table.counts.cramped

    @property
    def room(self) -> int:
        return self.table.capacity

    def with_more_room(self, setup: GridSetup) -> Self:
        """Return the learner with its entries rehashed into a table twice the size."""
        if self.table.counts.overflowed:
            self.table.values[-1] = 0  # the step that found no room wrote to the spare slot
            return self
        larger = self.create(replace(setup, room=min(2 * self.room, MAX_CAPACITY)))
        copy_matching(self, larger, list(Role))
        old_slots, new_slots = larger.table.take_entries(self.table)
        old, new = arrays_of(self), arrays_of(larger)
        for name in self.BY_SLOT:
            new[name][new_slots] = old[name][old_slots]
        return larger

    def values(self, states: Array) -> Array:
        return self.table.stored(self.table.keys_of(states))

    def policy(self, states: Array, ways: Array) -> Array:
        keys = self.table.keys_of(states)[..., None] + [self.table.key_beside(0, direction) for direction in range(4)]
        is_open = open_ways(ways)
        preds = np.full(keys.shape, np.inf)
        preds[is_open] = self.table.values[self.table.slots_of(keys[is_open])]
        return preds.argmin(axis=-1)

    def is_consistent(self) -> bool:
        return super().is_consistent() and self.table.is_consistent()
