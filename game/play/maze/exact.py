"""A level's exact answers, worked out away from the window's thread: a large slippery grid takes seconds."""

import threading
from collections.abc import Iterable
from functools import partial
from weakref import WeakSet

from ...sim.maze.answers import Answers
from ...sim.maze.run import FOREVER, MazeRun
from ...sim.maze.solver import Solver
from ..common.worker import Job

MOMENT = 0.004  # seconds. A small grid is solved within it, and so is never seen to be unsolved
_solved: WeakSet[Answers] = WeakSet()  # they remember their results, so asking these takes no time


def is_solved(run: MazeRun) -> bool:
    return run.answers in _solved


def is_waiting(run: MazeRun) -> bool:
    """A sweep needs the exact answers, to leave out any cells whose values would never settle."""
    return run.is_sweeping and not is_solved(run)


def next_wait(run: MazeRun) -> int:
    """The step at which a solver is given a new grid, and so must wait again."""
    coming = run.level.settings.changes[run.stage :]
    return coming[0].step if coming and isinstance(run.learner, Solver) else FOREVER


def solve(answers: Answers) -> None:
    _ = answers.level.safe_maze.distances, answers.shortest, answers.values
    if not answers.level.is_plain:
        _ = answers.why_unbounded
    _solved.add(answers)


class Solving:
    """One level at a time, so that dragging a slider does not pile up work."""

    def __init__(self) -> None:
        self._job: Job[None] | None = None

    def update(self, runs: Iterable[MazeRun], threaded: bool) -> None:
        if job := self._job:
            if not job.done.is_set():
                return
            self._job = None
            job.finish()
        unsolved = [run.answers for run in runs if not is_solved(run)]
        if not threaded:
            for answers in unsolved:
                solve(answers)
        elif unsolved:
            self._job = Job("Solving", partial(solve, unsolved[0]), None)
            threading.Thread(target=self._job.run, daemon=True).start()
            self._job.done.wait(MOMENT)
