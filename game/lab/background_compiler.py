"""Compile in a second process while the window plays. Compiling on a thread would hold up the frames.

The process only fills the cache on disk. It first serves the requests of sim/engine/background.py, and when there are
none, it prepares the levels that the player will come to.
"""

import multiprocessing
import queue
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

from ..levels.loading import open_level
from ..levels.validation import with_settings
from ..sim.engine import background
from ..sim.engine.kernels import IS_JIT_DISABLED
from ..sim.start import start
from . import arena
from .processes import serve_jobs

QUIET_SECONDS = 0.5  # with no request, before the next level is prepared


class BackgroundCompiler:
    """Inside its `with` block, small levels do not wait for the compiler. The process starts only if there is work."""

    def __init__(self) -> None:
        self._levels: list[Path] = []
        self._connection, self._other_end = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("spawn").Process(target=serve_jobs, args=[self._other_end])
        self._thread = threading.Thread(target=self._work, daemon=True)

    def __enter__(self) -> Self:
        background.is_on, background.requests = True, queue.Queue()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        background.is_on = False
        background.requests.put(None)  # to wake the thread
        self._thread.join()
        if self._process.pid:
            self._process.kill()
            self._process.join()

    def prepare(self, levels: Iterable[Path]) -> None:
        """Compile what these levels need, in order, unless that has been done for this version of the game."""
        if not IS_JIT_DISABLED:
            from ..sim.engine.code_cache import cache_folder, is_writable

            self._marker = cache_folder() / "prepared"
            self._levels = list(levels) if is_writable() and not self._marker.exists() else []

    def _work(self) -> None:
        try:
            with suppress(OSError, EOFError):  # the process has ended, or the game has
                while background.is_on:
                    self._do_next_job()
        finally:
            background.is_on = False  # from now on, each function is compiled when it is called

    def _do_next_job(self) -> None:
        try:
            request = background.requests.get(timeout=QUIET_SECONDS)
        except queue.Empty:
            if self._levels:
                self._run_in_process(partial(_prepare, self._levels.pop(0)))
                if not self._levels:
                    self._marker.touch()
            return
        if request:
            self._run_in_process(request.compile)
            request.compile()  # which now only loads it
            request.is_compiled = True
            background.requests.task_done()

    def _run_in_process(self, job: Callable[[], object]) -> None:
        if not self._process.pid:
            self._process.start()
            self._other_end.close()
            self._wait_for_answer()  # on Windows, sending to a process that has failed to start would never return
        self._connection.send(job)
        self._wait_for_answer()

    def _wait_for_answer(self) -> None:
        while not self._connection.poll(0.02):
            if not (background.is_on and self._process.is_alive()):
                raise EOFError
        self._connection.recv()


def _prepare(path: Path) -> None:
    """Take a step of a level with each learner that it offers, and measure it, which compiles all that they need."""
    level = open_level(path).level
    challenge = level.settings.challenge
    for changes in [{}, *({"learner": name} for name in (challenge.choices.get("learner", ()) if challenge else ()))]:
        run = start(with_settings(level, changes))
        run.warm_up()
        run.advance(1)
        run.summary()
        arena.goal_measures(run)
