"""Do a sweep's runs in parallel: on this machine's threads or processes, or on a Dask cluster."""

import io
import itertools
import logging
import multiprocessing
import os
import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from time import monotonic, sleep
from typing import Any, NamedTuple

from ...errors import InputError, optional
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


PATIENCE_SECONDS = 30  # long enough for Dask to restart a worker that crashed
SECONDS_BETWEEN_COUNTS = 1


@contextmanager
def cluster_workers(address: str, jobs: int | None, say: Callable[[str], None]) -> Iterator[Workers]:
    """Leaving closes the connection, and the scheduler then cancels our runs."""
    distributed = optional("distributed", "cluster")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # we say what went wrong, without a traceback
    try:
        client = distributed.Client(address, timeout=5)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        threads = _ThreadCount(client, address, say)

        def room() -> int:
            enough = RUNS_AHEAD * threads.now()
            return min(jobs, enough) if jobs else enough

        yield Workers(_UnderEitherName(client.get_executor(pure=False)), room, _is_still_wanted)


class _UnderEitherName(Executor):
    """This package is `game` in a checkout and `critterlab` once installed, and a worker may know only the other."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor

    def submit(self, function: Callable[..., Any], /, *args: Any, **_: Any) -> Future[Any]:
        our_name = __name__.partition(".")[0]

        # Dask sends an inner function as code, so this one needs nothing of ours to arrive.
        def run_sweep_case(pickled: bytes) -> Any:
            their_name = "critterlab" if find_spec("critterlab") else "game"

            class Renaming(pickle.Unpickler):
                def find_class(self, module: str, name: str) -> "Any":
                    package, dot, rest = module.partition(".")
                    return super().find_class(their_name + dot + rest if package == our_name else module, name)

            work, arguments = Renaming(io.BytesIO(pickled)).load()
            try:
                return work(*arguments)
            except import_module(f"{their_name}.errors").InputError as error:
                raise ValueError(str(error)) from None

        return self.executor.submit(run_sweep_case, pickle.dumps((function, args)))


def _is_still_wanted() -> bool:
    """Dask cannot stop a run that has begun. It only marks it as cancelled, so the run must look."""
    distributed = optional("distributed", "cluster")
    worker = distributed.get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    if task is None or task.state == "cancelled" or worker.status.name in ("closing", "closed"):
        raise distributed.Reschedule  # False would hand back half a run as if it were whole
    return True


class _ThreadCount:
    """Workers may join and leave while a sweep runs."""

    def __init__(self, client: Any, address: str, say: Callable[[str], None]) -> None:
        self.client, self.address, self.say = client, address, say
        self.threads, self.counted_at = self._count(), monotonic()
        if not self.threads:
            raise InputError(f"the scheduler at {address} has no workers: start one with `dask worker`")

    def now(self) -> int:
        if monotonic() - self.counted_at > SECONDS_BETWEEN_COUNTS:
            self.threads = self._count() or self._wait_for_a_worker()
            self.counted_at = monotonic()
        return self.threads

    def _wait_for_a_worker(self) -> int:
        self.say(f"The last worker has left {self.address}. Waiting {PATIENCE_SECONDS} seconds for another.")
        deadline = monotonic() + PATIENCE_SECONDS
        while monotonic() < deadline:
            sleep(SECONDS_BETWEEN_COUNTS)
            if threads := self._count():
                self.say("A worker has joined.")
                return threads
        raise InputError(f"the scheduler at {self.address} has no workers left: start one with `dask worker`")

    def _count(self) -> int:
        try:
            return sum(self.client.nthreads().values())
        except (OSError, AttributeError):  # a client that has lost its scheduler holds None in its place
            raise InputError(f"the scheduler at {self.address} has gone") from None
