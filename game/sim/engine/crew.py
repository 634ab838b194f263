"""Sharing a job among threads, once for each round of a compiled loop.

The thread that called is the leader. It prepares the parts one by one, and helpers take them as they become ready.
Then it takes those that are left, from the other end, so each thread mostly gets the parts that are in its cache.
The leader never waits for a helper to turn up: on a busy machine it simply does more of the parts itself.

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
# Parts are numbered on from round to round. These are the counters that the threads share.
READY, FINISHED, TOTAL, TAKEN = range(4)  # from TAKEN on, one for each part of a round: 1 + the latest number taken
OVER = 2**62  # in READY, when there will be no more rounds
APART = 128  # bytes. Threads that write closer together than this slow each other down
LOOKS_BEFORE_GIVING_WAY = 200_000  # by then a helper has probably lost its core, in the middle of a part
LOOKS_BEFORE_LEAVING = 1_000_000  # so that no helper can be left waiting for ever

Preparation = Callable[[Any, int, int], None]  # is given the subject, which part, and how many parts there are
Job = Callable[..., int]  # is given the same and its own arguments, and returns a count of something


class Alone(Struct):
    """One thread, which does the whole job as one part."""

    is_helper: bool

    @kernel
    def share(self, prepare: Preparation, job: Job, subject: Any, arguments: tuple[Any, ...]) -> int:
        prepare(subject, 0, 1)
        return job(subject, 0, 1, *arguments)


ALONE = Alone(is_helper=False)


class Crew(Struct):
    """One thread's place among several."""

    is_helper: bool
    counters: Array

    @kernel
    def share(self, prepare: Preparation, job: Job, subject: Any, arguments: tuple[Any, ...]) -> int:
        """For the leader, one round: returns the sum over all parts. A helper stays here through every round."""
        counters, parts = self.counters, len(self.counters) - TAKEN
        seen, ready = 0, self.wait_for_more(0) if self.is_helper else self.prepare_round(prepare, subject, parts)
        while ready != OVER:
            first = max(seen, ready - parts)
            for turn in range(ready - first):
                number = first + turn if self.is_helper else ready - 1 - turn
                taken = counters[TAKEN + number % parts]
                if read(taken) <= number and raise_to(taken, number + 1) <= number:
                    add(counters[TOTAL], job(subject, number % parts, parts, *arguments))
                    add(counters[FINISHED], 1)
            if not self.is_helper:
                self.wait_until_finished(ready)
                break
            seen, ready = ready, self.wait_for_more(ready)
        return read(counters[TOTAL])

    @kernel
    def prepare_round(self, prepare: Preparation, subject: Any, parts: int) -> int:
        self.counters[TOTAL, 0] = 0
        for part in range(parts):
            prepare(subject, part, parts)
            add(self.counters[READY], 1)
        return read(self.counters[READY])

    @kernel
    def wait_for_more(self, seen: int) -> int:
        for _ in range(LOOKS_BEFORE_LEAVING):
            ready = read(self.counters[READY])
            if ready > seen:
                return ready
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
        tasks[place](Crew(is_helper=place > 0, counters=counters))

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
        counters[READY, 0] = OVER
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
