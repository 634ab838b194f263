"""A Dask cluster as a sweep's workers."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic, sleep
from typing import Any

from game.errors import InputError, optional
from game.lab.sweeps.workers import RUNS_AHEAD, Workers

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

        yield Workers(client.get_executor(pure=False), room, _is_still_wanted)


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
