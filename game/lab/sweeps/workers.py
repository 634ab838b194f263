"""Do a sweep's runs, several at a time: on this machine's threads or processes, or on any other `Workers`."""

import itertools
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import NamedTuple

from ...errors import InputError
from ...sim.engine.crew import usual_threads
from ..processes import MOST_PROCESSES, end_with_parent
from .plan import Case, Sweep
from .rows import Row, run_case
from .versions import require_version

RUNS_AHEAD = 4  # handed out for each core, so that none stands idle between runs
_THREAD_LIMITS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


class Workers(NamedTuple):
    executor: Executor
    room: Callable[[], int]  # how many runs may be handed out at once
    keep_going: Callable[[], bool]  # asked by each run, wherever it is, about ten times a second


def run_cases(sweep: Sweep, version: str, cases: list[Case], workers: Workers) -> Iterator[tuple[Case, Row]]:
    """Each case and its row, as it finishes."""
    waiting, unfinished = iter(cases), len(cases)
    running: dict[Future[Row], Case] = {}
    while unfinished:
        for case in itertools.islice(waiting, max(0, workers.room() - len(running))):
            running[workers.executor.submit(_work, sweep, version, case, workers.keep_going)] = case
        done, _ = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)  # Windows hears Ctrl-C only between waits
        problems = [problem for future in done if (problem := _problem_with(future))]
        for future in done:
            if not _problem_with(future):
                unfinished -= 1
                yield running.pop(future), future.result()
        if problems:
            raise InputError(f"a worker failed: {problems[0]}")


def _work(sweep: Sweep, version: str, case: Case, keep_going: Callable[[], bool]) -> Row:
    require_version(sweep, version)
    return run_case(sweep, case, keep_going)


def _problem_with(future: Future[Row]) -> str | None:
    if future.cancelled():
        return "its run was cancelled, or the scheduler has gone"
    error = future.exception()
    if error is None:
        return None
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


@contextmanager
def local_workers(sweep: Sweep, jobs: int | None = None) -> Iterator[Workers]:
    """Compiled learners let other threads run, which spares starting processes. Plain Python does not."""
    jobs = jobs or usual_threads()
    with _processes(jobs) if sweep.own_learners else _threads(jobs) as workers:
        yield workers


@contextmanager
def _threads(jobs: int) -> Iterator[Workers]:
    executor, stopping = ThreadPoolExecutor(jobs), threading.Event()
    try:
        yield Workers(executor, lambda: RUNS_AHEAD * jobs, lambda: not stopping.is_set())
    finally:
        stopping.set()
        executor.shutdown(cancel_futures=True)


@contextmanager
def _processes(jobs: int) -> Iterator[Workers]:
    others = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(min(jobs, MOST_PROCESSES), multiprocessing.get_context("spawn"), end_with_parent)
    try:
        with _one_thread_for_libraries():
            yield Workers(executor, lambda: RUNS_AHEAD * jobs, _until_killed)
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()  # a user's code may never come back to be asked
        executor.shutdown(cancel_futures=True)


@contextmanager
def _one_thread_for_libraries() -> Iterator[None]:
    """For processes that start meanwhile. In each, a user's NumPy or PyTorch would otherwise take every core."""
    unset = [name for name in _THREAD_LIMITS if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "1"))
    try:
        yield
    finally:
        for name in unset:
            os.environ.pop(name, None)


def _until_killed() -> bool:
    return True
