"""Prioritised sweeping: remember the moves out of each cell, and spread each discovery through them.

As for `td`, a cell that the robot has never left predicts 0, so Pred never exceeds the true distance. A sweep
is put off until the robot needs it, and reaches only as far as the nearest such cell: sweeping everything at
every step would take time in proportion to the square of the maze's size.
"""

from math import inf

import numpy as np

from ..engine.kernels import kernel
from ..engine.state import Array, Record, Scratch, record, within
from ..learner import Fields
from ..maze.hash_table import FREE
from ..maze.learner import GridSetup
from ..maze.priority_queue import PriorityQueue
from ..maze.robot import TableRobot
from .td import decide

FAR = 2.0**30  # beyond any true distance, and keeps a priority within its bits
UNKNOWN = -1


class Planner(TableRobot):
    TITLE = "Planner"
    SUMMARY = "Remembers the moves that it has seen, and spreads each discovery through them."
    RANK = 2
    EQUATIONS = {"{Pred(s)} = 1 + {Pred(t)}": ""}
    HIGHLIGHT = "last sweep"
    BY_SLOT = ("ways", "gathered", "settled")

    ways: Array  # the open ways that it saw from each slot's cell
    gathered: Array  # the number of the last sweep to gather each slot
    settled: Array  # and of the last to settle its Pred
    plan: Record
    region: Scratch  # the slots in the latest sweep
    queue: PriorityQueue

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        memory = super().new_memory(setup)
        slots = len(memory["table"].keys)
        return memory | {
            "ways": np.zeros(slots, np.uint8),
            "gathered": np.zeros(slots, np.int64),
            "settled": np.zeros(slots, np.int64),
            "plan": record(
                sweeps=int,
                swept=int,  # cells in this step's sweep
                has_news=bool,  # it has found something since it last planned from the start
                at_start=bool,
                enclosed=bool,  # nothing that it remembers leads anywhere new
            ),
            "region": np.zeros(slots, np.int32),
            "queue": PriorityQueue.with_room(5 * slots),
        }

    @kernel
    def begin_trial(self) -> None:
        self.plan.at_start = True

    @kernel
    def step(self, state: int, ways: int) -> int:
        """Take the neighbour with the lowest Pred; after a sweep, if the predictions here do not add up."""
        table, plan = self.table, self.plan
        here = table.key(state)
        slot = table.claim(here)
        if self.ways[slot] != ways:
            self.ways[slot] = ways
            plan.has_news, plan.enclosed = True, False
        is_out_of_date = plan.at_start and plan.has_news
        if plan.at_start:
            plan.at_start = plan.has_news = False

        direction, pred_next = decide(table, here, ways, self.note.options)
        needs_sweep = is_out_of_date or table.values[slot] != 1 + pred_next
        plan.swept = 0
        if needs_sweep and pred_next > 0 and not plan.enclosed and table.keys[slot] != FREE:
            plan.enclosed = not self.gather(slot)
            if not plan.enclosed:
                self.spread()
            direction, pred_next = decide(table, here, ways, self.note.options)

        pred_here = min(1 + pred_next, FAR)
        table.values[table.find(here)] = pred_here
        self.note_numbers((pred_here, pred_next))
        return direction

    @kernel
    def beside(self, slot: int, direction: int) -> int:
        """Return the slot of the cell that a remembered move leads to, or UNKNOWN if no such move is remembered."""
        if not self.ways[slot] >> direction & 1:
            return UNKNOWN
        return self.table.find(abs(self.table.key_beside(int(self.table.keys[slot]), direction)))

    @kernel
    def gather(self, first: int) -> bool:
        """Collect the cells around the robot, nearest first. True once one borders on a cell that predicts 0."""
        plan = self.plan
        plan.sweeps += 1
        self.region[0], self.gathered[first] = first, plan.sweeps
        size, explored = 1, 0
        while explored < size:
            for direction in range(4):
                slot = self.beside(self.region[explored], direction)
                if slot != UNKNOWN and self.gathered[slot] != plan.sweeps:
                    if self.table.values[slot] == 0:
                        plan.swept = size
                        return True
                    self.region[size], self.gathered[slot] = slot, plan.sweeps
                    size += 1
            explored += 1
        return False

    @kernel
    def spread(self) -> None:
        """Pred = 1 + the lowest neighbour's, lowest first, so that each cell needs settling only once."""
        preds, sweep = self.table.values, self.plan.sweeps
        for inside in self.region[: self.plan.swept]:
            lowest = inf
            for direction in range(4):
                slot = self.beside(inside, direction)
                if slot != UNKNOWN and self.gathered[slot] != sweep:
                    lowest = min(lowest, preds[slot])
            if lowest < inf:
                self.queue.push(min(1 + lowest, FAR), inside)
        while not self.queue.is_empty():
            pred, nearest = self.queue.pop()
            if self.settled[nearest] != sweep:
                preds[nearest], self.settled[nearest] = pred, sweep
                for direction in range(4):
                    slot = self.beside(nearest, direction)
                    is_waiting = slot != UNKNOWN and self.gathered[slot] == sweep and self.settled[slot] != sweep
                    # After an edit, the two sides of a wall may be remembered differently.
                    way_back = (direction + 2) % 4
                    if is_waiting and self.ways[slot] >> way_back & 1:
                        self.queue.push(min(1.0 + pred, FAR), slot)

    def maze_changed(self, new_goals: Array) -> None:
        super().maze_changed(new_goals)
        slots = self.table.slots_of(self.table.keys_of(new_goals))
        self.ways[slots] = self.gathered[slots] = self.settled[slots] = 0
        self.plan.at_start = True

    def highlight(self, states: Array) -> Array:
        slots = self.table.slots_of(self.table.keys_of(states))
        return (self.settled[slots] == max(1, self.plan.sweeps)).astype(float)

    def reason(self) -> str:
        if self.plan.swept:
            return f"Nothing new was next to it, so it first swept {self.plan.swept:,} cells."
        return "It takes the lowest prediction; the first wins a tie."

    def is_consistent(self) -> bool:
        return (
            super().is_consistent()
            and within(self.plan.sweeps, 0, 2**52)
            and within(self.table.values, 0, FAR)
            and within(self.ways, 0, 15)
            and all(within(sweeps, 0, self.plan.sweeps) for sweeps in (self.gathered, self.settled))
        )
