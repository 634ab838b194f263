"""A Dask cluster as a sweep's workers."""

import io
import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from time import monotonic, sleep
from typing import Any

from ...errors import InputError, optional
from .workers import RUNS_AHEAD, Workers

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
