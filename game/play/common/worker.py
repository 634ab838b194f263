"""Slow work, such as compiling or reading a large file, done while the window stays alive."""

import threading
from collections.abc import Callable
from time import perf_counter
from typing import Any, Generic, TypeVar

from ...errors import InputError

T = TypeVar("T")


class Job(Generic[T]):
    def __init__(self, label: str, work: Callable[[], T], then: Callable[[T], object] | None) -> None:
        self.label, self.began, self.done = label, perf_counter(), threading.Event()
        self._work, self._then = work, then
        self._error: BaseException | None = None

    def run(self) -> None:
        try:
            self._result = self._work()
        except MemoryError:
            self._error = InputError("There is not enough memory for that.")
        except BaseException as error:
            self._error = error
        self.done.set()

    def finish(self) -> None:
        """Pass on the result, or raise the error. Call it on the window's own thread."""
        if self._error:
            raise self._error
        if self._then:
            self._then(self._result)


class Worker:
    """Runs one job at a time. While the window's own worker has a job, the scenes stand still."""

    def __init__(self, threaded: bool, wait: float = 0.03) -> None:
        self.threaded, self.wait = threaded, wait
        self.job: Job[Any] | None = None

    def do(self, label: str, work: Callable[[], T], then: Callable[[T], object] | None = None) -> None:
        job = self.job = Job(label, work, then)
        if self.threaded:
            threading.Thread(target=job.run, daemon=True).start()
            job.done.wait(self.wait)  # most jobs are over within these seconds, and so are never seen
        else:
            job.run()
        self.collect()

    def collect(self) -> None:
        """If the job is done, pass on its result or raise its error."""
        if (job := self.job) and job.done.is_set():
            self.job = None
            job.finish()
