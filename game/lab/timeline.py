"""Rewinding. Runs are repeatable, so any past step is a snapshot plus some steps taken again.

A change of settings or an edit cannot be worked out again, so each pins a snapshot of the run just after it.
"""

from bisect import bisect_right
from time import perf_counter
from typing import Any, NamedTuple

from ..errors import InputError
from ..sim.simulation import Recipe, Simulation
from .own_code.memory_size import bytes_to_copy

BUDGET_BYTES = 128 * 2**20
MOST_UNPINNED = 64


class Snapshot(NamedTuple):
    step: int
    run: Simulation[Any] | Recipe
    pinned: bool
    size: int


class Timeline:
    def __init__(self, run: Simulation[Any], budget: int = BUDGET_BYTES) -> None:
        self.run, self.budget = run, budget
        self.snapshots: list[Snapshot] = []
        self.end = run.steps  # the furthest step reached
        self.copy_seconds = 0.0  # what the latest snapshot took
        self.why_no_snapshots = ""
        self.note_change()

    @property
    def start(self) -> int:
        """The earliest step that can be reached."""
        return self.snapshots[0].step if self.snapshots else self.run.steps

    def note_change(self) -> None:
        """Record that the run has been changed from outside, which discards the future that it had."""
        self.snapshots = [snapshot for snapshot in self.snapshots if snapshot.step < self.run.steps]
        self.end = self.run.steps
        self._keep(pinned=True)

    def checkpoint(self) -> None:
        """Call it now and then: a seek takes as long as the steps since the snapshot before it took."""
        if self.snapshots and self.run.steps > self.snapshots[-1].step:
            self._keep(pinned=False)

    def room(self, steps: int) -> int:
        """Return how many of so many steps can be taken before a recorded change is due."""
        change = self._next_change(self.run.steps)
        return steps if change is None else min(steps, change.step - self.run.steps)

    def moved_on_from(self, step: int) -> None:
        """Call it after advancing `run` from `step`, within `room`. It replays a change that has fallen due."""
        change = self._next_change(step)
        if change and change.step == self.run.steps:
            self.run = change.run.fork()
        self.end = max(self.end, self.run.steps)

    def advance(self, steps: int) -> None:
        target = self.run.steps + steps
        while (before := self.run.steps) < target:
            self.run.advance(self.room(target - before))
            if self.run.steps == before:
                return
            self.moved_on_from(before)

    def approach(self, step: int) -> int:
        """Jump as near to a step as a snapshot allows, and return how many steps remain to `advance`."""
        step = min(max(step, self.start), self.end)
        if self.snapshots:
            nearest = self.snapshots[bisect_right(self.snapshots, step, key=lambda s: s.step) - 1]
            if not nearest.step <= self.run.steps <= step:
                self.run = nearest.run.fork()
        return max(0, step - self.run.steps)

    def seek(self, step: int) -> None:
        self.advance(self.approach(step))

    def _next_change(self, step: int) -> Snapshot | None:
        if step >= self.end:
            return None
        return next((snapshot for snapshot in self.snapshots if snapshot.pinned and snapshot.step > step), None)

    def _keep(self, pinned: bool) -> None:
        began = perf_counter()
        size = bytes_to_copy(self.run)
        if size > self.budget // 2:
            self.snapshots, self.why_no_snapshots = [], "it is too large to copy"
            return
        while True:
            spare = [i for i, snapshot in enumerate(self.snapshots[:-1]) if i and not snapshot.pinned]
            if len(spare) < MOST_UNPINNED and size + sum(snapshot.size for snapshot in self.snapshots) <= self.budget:
                break
            if spare:
                del self.snapshots[min(spare, key=self._loss)]
            else:  # a pinned one holds a change, so it goes only once all before it have
                del self.snapshots[0 if self.snapshots[-1].pinned else -1]
        try:
            snapshot = self.run.snapshot()
            if pinned or not isinstance(snapshot, Recipe):  # a recipe saves no time, but it does record a change
                self.snapshots.append(Snapshot(self.run.steps, snapshot, pinned, size))
            self.copy_seconds = perf_counter() - began
        except InputError as error:  # a user's own learner holds something that cannot be copied
            self.snapshots, self.why_no_snapshots = [], str(error)

    def _loss(self, i: int) -> float:
        """Return the gap that dropping a snapshot would leave. Gaps matter less the longer ago they are."""
        before, after = self.snapshots[i - 1].step, self.snapshots[i + 1].step
        return (after - before) / (self.end - before) ** 0.5
