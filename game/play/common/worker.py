"""Runs slow work, such as compiling or reading a large file, on another thread so that the window stays alive."""

import threading
from collections.abc import Callable
from concurrent import futures
from time import perf_counter
from typing import Any, TypeVar

from ...errors import InputError

T = TypeVar("T")


class Worker:
    """Runs one job at a time. While the window's own worker has a job, the scenes stand still."""

    def __init__(self, threaded: bool, wait: float = 0.03) -> None:
        self.threaded, self.wait = threaded, wait
        self.job: futures.Future[Any] | None = None

    def do(self, label: str, work: Callable[[], T], then: Callable[[T], object] = lambda _: None) -> None:
        """Start `work`. Its result goes to `then`, on the thread that calls `collect`."""
        self.job, self.label, self.began, self._then = futures.Future(), label, perf_counter(), then
        if self.threaded:  # not a thread pool, which would wait at exit for a user's endless loop
            threading.Thread(target=_run, args=(work, self.job), daemon=True).start()
        else:
            _run(work, self.job)
        self.collect(self.wait)  # most jobs are over within these seconds, and so are never seen

    def collect(self, wait: float = 0) -> None:
        """If the job is done within `wait` seconds, pass on its result or raise its error."""
        if (job := self.job) and futures.wait([job], wait).done:
            self.job = None
            self._then(job.result())


def _run(work: Callable[[], T], job: futures.Future[T]) -> None:
    try:
        job.set_result(work())
    except MemoryError:
        job.set_exception(InputError("There is not enough memory for that."))
    except BaseException as error:
        job.set_exception(error)
