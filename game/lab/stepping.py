"""A few steps at a time, for a loop in a notebook.

A summary with its digest takes as long as a thousand steps, and such a loop seldom reads all of it. So it is worked
out when it is first read. If the run has moved on by then, a copy of the run as it was gives the answer.
"""

import weakref
from collections.abc import Callable
from time import perf_counter
from typing import Any

from ..sim.engine.state import SAVED, Role, Struct, arrays_of
from ..sim.simulation import Simulation, Summary
from .pacing import Pacer
from .runs import SLICE_SECONDS, Finish

FEW_STEPS = 100
MOST_BYTES_COPIED = 2**26  # a larger run is summed up before it moves on, so that it is never in memory twice


class LateSummary(dict[str, Any]):
    """A dict of the fields of `run --json`, which fills itself in as it is read."""

    __slots__ = ("__weakref__", "run", "seconds")
    run: Simulation[Any] | None  # as it was at that step. None once every field is in
    seconds: float

    def __missing__(self, key: str) -> Any:
        if self.run is not None and key != "digest" and dict.__len__(self) == 1:
            dict.update(self, self.run.summary())
        if not dict.__contains__(self, key):
            self.fill()
        if not dict.__contains__(self, key):
            raise KeyError(key)
        return self[key]

    def fill(self) -> None:
        if self.run is not None:
            fields = self.run.summary() | {"digest": self.run.digest(), "seconds": round(self.seconds, 6)}
            dict.clear(self)  # for the usual order
            dict.update(self, fields)
            self.run = None

    def __reduce_ex__(self, _protocol: Any) -> tuple[Any, ...]:
        return dict, (self.copy(),)


def _filling_first(method: Callable[..., Any]) -> Callable[..., Any]:
    def filled(*args: Any, **named: Any) -> Any:
        for arg in args:
            if isinstance(arg, LateSummary):
                arg.fill()
        return method(*args, **named)

    return filled


for _name in (
    *("get", "keys", "values", "items", "copy", "pop", "popitem", "setdefault", "update", "clear", "__repr__"),
    *("__iter__", "__reversed__", "__len__", "__contains__", "__setitem__", "__delitem__"),
    *("__eq__", "__ne__", "__or__", "__ror__", "__ior__"),
):
    setattr(LateSummary, _name, _filling_first(getattr(dict, _name)))


class Stepper:
    """It is for built-in learners: a user's own may not be copied, or asked late."""

    def __init__(self, run: Simulation[Any]) -> None:
        self._run, self._pacer = run, Pacer()
        self._warmed_up: Struct | None = None
        # The summaries that may still be unread: of the run as it is, and of the copy.
        self._latest: Callable[[], LateSummary | None] = _nothing
        self._previous: Callable[[], LateSummary | None] = _nothing
        self._copy: _Copy | None = None

    def advance(self, steps: int | None, trials: int | None) -> Summary:
        run = self._run
        self.before_change()
        if run.state is not self._warmed_up:
            run.warm_up()
            self._warmed_up, self._pacer = run.state, Pacer()
        began = perf_counter()
        if steps == 1 and trials is None:
            run.advance(1)
        else:
            finish = Finish.after(run, trials, steps)
            while not (finish.is_reached(run) or run.halt):
                self._pacer.spend(SLICE_SECONDS, lambda batch: finish.advance(run, batch))
        seconds = perf_counter() - began
        summary = LateSummary(steps=run.steps)  # json takes a dict with nothing in it at its word
        summary.run, summary.seconds = run, seconds
        self._latest = weakref.ref(summary)
        return summary

    def before_change(self) -> None:
        """Call it before anything else changes the run."""
        latest = self._latest()
        self._latest = _nothing
        if latest is None or latest.run is None:
            return
        if (previous := self._previous()) is not None:
            previous.fill()
        if self._copy is None or self._copy.original is not self._run.state:
            if self._run.size() > MOST_BYTES_COPIED:
                latest.fill()
                return
            self._copy = _Copy(self._run)
        latest.run, self._previous = self._copy.caught_up(), weakref.ref(latest)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._run,)


class _Copy:
    """A fork that can be brought up to date, for as long as the run keeps the same arrays."""

    def __init__(self, run: Simulation[Any]) -> None:
        self.original, self._fork = run.state, run.fork()
        self._pairs = list(zip(_bytes_of(self._fork.state), _bytes_of(run.state), strict=True))

    def caught_up(self) -> Simulation[Any]:
        for ours, theirs in self._pairs:
            ours[:] = theirs
        return self._fork


def _bytes_of(state: Struct) -> list[memoryview]:
    return [array.reshape(-1).view("u1").data for array in arrays_of(state, (*SAVED, Role.SCRATCH)).values()]


def _nothing() -> None:
    return None
