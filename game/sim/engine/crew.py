"""Sharing a job among threads, once for each round of a compiled loop.

The thread that called is the leader. It opens a round, and then every thread takes whichever parts nobody has taken.
So the leader never waits for a helper to turn up: on a busy machine it simply does more of the parts itself.

numba's own threads will not do: they wait for each other, and may end a process that forks or has other threads.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from .atomics import add, give_way, raise_to, read
from .kernels import kernel
from .state import Array, Struct

MOST_THREADS = 8
PARTS_EACH = 16
# The counters that the threads share. After these comes one for each part: the latest round in which it was taken.
ROUND, FINISHED, TOTAL, TAKEN = range(4)
OVER = 2**62  # in place of a round
APART = 128  # bytes. Threads that write closer together than this slow each other down
LOOKS_BEFORE_GIVING_WAY = 200_000  # by then a helper has probably lost its core, in the middle of a part
LOOKS_BEFORE_LEAVING = 1_000_000  # so that no helper can be left waiting for ever

# It is given which part to do, how many parts there are, and its own arguments. It returns a count of something.
Job = Callable[..., int]


class Alone(Struct):
    """One thread, which does the whole job as one part."""

    is_helper: bool

    @kernel
    def share(self, job: Job, arguments: tuple[Any, ...]) -> int:
        return job(0, 1, *arguments)


ALONE = Alone(is_helper=False)


class Crew(Struct):
    """One thread's place among several."""

    is_helper: bool
    first_part: int  # each starts at its own, so that it mostly gets the same parts, which are in its core's cache
    counters: Array

    @kernel
    def share(self, job: Job, arguments: tuple[Any, ...]) -> int:
        """For the leader, one round: returns the sum over all parts. A helper stays here through every round."""
        counters, parts = self.counters, len(self.counters) - TAKEN
        this_round = self.round_after(0) if self.is_helper else self.open_round()
        while this_round != OVER:
            for turn in range(parts):
                part = (self.first_part + turn) % parts
                taken = counters[TAKEN + part]
                if read(taken) < this_round and raise_to(taken, this_round) < this_round:
                    add(counters[TOTAL], job(part, parts, *arguments))
                    add(counters[FINISHED], 1)
            if not self.is_helper:
                self.wait_until_finished(this_round * parts)
                break
            this_round = self.round_after(this_round)
        return read(counters[TOTAL])

    @kernel
    def open_round(self) -> int:
        self.counters[TOTAL, 0] = 0
        return add(self.counters[ROUND], 1) + 1

    @kernel
    def round_after(self, last_round: int) -> int:
        for _ in range(LOOKS_BEFORE_LEAVING):
            this_round = read(self.counters[ROUND])
            if this_round > last_round:
                return this_round
            give_way()
        return OVER

    @kernel
    def wait_until_finished(self, parts: int) -> None:
        looks = 0
        while read(self.counters[FINISHED]) < parts:
            looks += 1
            if looks > LOOKS_BEFORE_GIVING_WAY:
                give_way()


def work_together(tasks: Sequence[Callable[[Crew], None]]) -> None:
    """Each task is given its place in a crew. The first leads, on this thread; when that returns, the work is done."""
    counters = np.zeros((TAKEN + PARTS_EACH * len(tasks), APART // 8), np.int64)
    failures: list[Exception] = []

    def take_place(place: int) -> None:
        tasks[place](Crew(is_helper=place > 0, first_part=place * PARTS_EACH, counters=counters))

    def help_at(place: int) -> None:
        try:
            take_place(place)
        except Exception as failure:
            failures.append(failure)
            counters[FINISHED, 0] = OVER  # or the leader would wait for this part for ever

    try:
        with suppress(RuntimeError):  # no more threads can be started, so the leader does without
            for place in range(1, len(tasks)):
                _helpers(os.getpid()).submit(help_at, place)
        take_place(0)
    finally:
        counters[ROUND, 0] = OVER
    if failures:
        raise failures[0]


@cache
def _helpers(_process: int) -> ThreadPoolExecutor:
    """For each process, since a fork does not inherit threads."""
    return ThreadPoolExecutor(MOST_THREADS - 1, "helper")


def usual_threads() -> int:
    """One for each core that this process may use, or as many as the variable NUMBA_NUM_THREADS says."""
    import numba

    return int(numba.config.NUMBA_NUM_THREADS)


def private_copy(array: Array) -> Array:
    """A copy for one thread to write to, well apart from whatever the others use."""
    room = np.zeros(array.nbytes + 2 * APART, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, room, APART)
    copy[...] = array
    return copy
