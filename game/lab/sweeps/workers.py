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
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from time import sleep
from typing import Any, NamedTuple

from ...errors import InputError, optional
from ...sim.engine.kernels import usual_threads
from ..processes import MOST_PROCESSES, end_with_parent
from .plan import MAX_RUNS, Case, Sweep
from .results import Row, run_case

RUNS_AHEAD = 4  # submitted for each core, so that none stands idle between runs
WAIT_SECONDS = 30  # long enough for Dask to restart a worker that crashed
_THREAD_LIMITS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


class Workers(NamedTuple):
    """A pool of threads, processes or cluster workers."""

    submit: Callable[..., Future[Row]]
    capacity: Callable[[], int]  # how many runs may be submitted at once
    keep_going: Callable[[], bool]  # each run calls this about ten times a second


def run_cases(sweep: Sweep, cases: list[Case], workers: Workers) -> Iterator[tuple[Case, Row]]:
    """Run the cases, and yield each with its row as it finishes."""
    waiting, unfinished, version = iter(cases), len(cases), sweep.version()
    running: dict[Future[Row], Case] = {}
    while unfinished:
        for case in itertools.islice(waiting, max(0, workers.capacity() - len(running))):
            running[workers.submit(_work, sweep, version, case, workers.keep_going)] = case
        done, _ = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)  # Windows sees Ctrl-C only between waits
        failed = {future for future in done if future.cancelled() or future.exception()}
        for future in done - failed:  # first, so that a failure beside these rows does not lose them
            unfinished -= 1
            yield running.pop(future), future.result()
        for future in failed:
            error = "its run was cancelled, or the scheduler has gone" if future.cancelled() else future.exception()
            raise InputError(f"a worker failed: {str(error) or repr(error)}")


def _work(sweep: Sweep, version: str, case: Case, keep_going: Callable[[], bool]) -> Row:
    if sweep.version() != version:
        raise InputError("it has another version of Critter Lab")
    return run_case(sweep, case, keep_going)


def local_workers(sweep: Sweep, jobs: int | None = None) -> AbstractContextManager[Workers]:
    """Return threads for built-in learners, which release the GIL, or processes for a user's learner."""
    return (_processes if sweep.has_own_learner else _threads)(jobs or usual_threads())


@contextmanager
def _threads(jobs: int) -> Iterator[Workers]:
    executor, stopping = ThreadPoolExecutor(jobs), threading.Event()
    try:
        yield Workers(executor.submit, lambda: RUNS_AHEAD * jobs, lambda: not stopping.is_set())
    finally:
        stopping.set()
        executor.shutdown(cancel_futures=True)


@contextmanager
def _processes(jobs: int) -> Iterator[Workers]:
    others = set(multiprocessing.active_children())
    # The new processes inherit these. Without them, a user's NumPy or PyTorch would take every core in each process.
    limits = {name: "1" for name in _THREAD_LIMITS if name not in os.environ}
    executor = ProcessPoolExecutor(min(jobs, MOST_PROCESSES), multiprocessing.get_context("spawn"), end_with_parent)
    try:
        os.environ.update(limits)
        yield Workers(executor.submit, lambda: RUNS_AHEAD * jobs, _until_killed)
    finally:
        for name in limits:
            os.environ.pop(name, None)
        for process in set(multiprocessing.active_children()) - others:
            process.kill()  # a user's code may be in an endless loop
        executor.shutdown(cancel_futures=True)


def _until_killed() -> bool:
    return True


@contextmanager
def cluster_workers(address: str, jobs: int | None, say: Callable[[str], None]) -> Iterator[Workers]:
    """Connect to a Dask cluster. Leaving the block closes the connection, which cancels the unfinished runs."""
    distributed = optional("distributed", "cluster")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # we say what went wrong, without a traceback
    try:
        client = distributed.Client(address, timeout=5)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None

    def threads() -> int:
        try:
            return sum(client.nthreads().values())
        except (OSError, AttributeError):  # a client that has lost its scheduler holds None in its place
            raise InputError(f"the scheduler at {address} has gone") from None

    def capacity() -> int:
        """Count the threads afresh, since workers may join and leave during a sweep."""
        for waited in range(WAIT_SECONDS + 1):
            if count := threads():
                return min(jobs or MAX_RUNS, RUNS_AHEAD * count)
            if not waited:
                say(f"The last worker has left {address}. Waiting {WAIT_SECONDS} seconds for another.")
            sleep(1)
        raise InputError(f"the scheduler at {address} has no workers left: start one with `dask worker`")

    with client:
        if not threads():
            raise InputError(f"the scheduler at {address} has no workers: start one with `dask worker`")
        yield Workers(partial(_submit_to_cluster, client.get_executor(pure=False)), capacity, _is_still_wanted)


def _submit_to_cluster(executor: Executor, function: Callable[..., Row], *args: Any) -> Future[Row]:
    """Submit work to workers that may know this package by its other name.

    The package is `game` in a checkout and `critterlab` once installed.
    """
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

    return executor.submit(run_sweep_case, pickle.dumps((function, args)))


def _is_still_wanted() -> bool:
    """Stop a cancelled run. Dask only marks a task that has begun as cancelled, so the run must check for that."""
    distributed = optional("distributed", "cluster")
    worker = distributed.get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    if task is None or task.state == "cancelled" or worker.status.name in ("closing", "closed"):
        raise distributed.Reschedule  # False would hand back half a run as if it were whole
    return True
