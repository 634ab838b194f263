"""Grade many files at once. Each has its own process, so that a crash or an endless loop spoils no other grade.

The time limit counts the processor time that a file uses, so a busy machine makes grading slower but costs no marks.
"""

import _thread
import math
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from ...errors import InputError
from ..own_code.learners import OwnLearner
from ..processes import end_with_parent
from .assignment import Assignment
from .gradebook import Submission, files_in
from .grades import Grade

__all__ = ["TIMEOUT", "files_in", "grade_all"]

TIMEOUT = 30  # seconds of processor time
POLL_SECONDS = 0.02
# A file that sleeps or waits uses almost no processor time, so it is stopped by one of these instead.
LEAST_SHARE = 1 / 200  # of a core, over the length of one timeout
MOST_TIMEOUTS = 20  # that it may last in all


def usable_cores(quota_file: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """Count the cores that this process may use. A container often has fewer than the machine."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # there is no such file, or it sets no limit
        quota, period = map(int, quota_file.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def grade_all(
    assignment: Assignment, submissions: list[Submission], timeout: float = TIMEOUT, jobs: int = 0
) -> Iterator[Grade]:
    """Yield a grade for each submission, in order."""
    # A fork server imports the game once, and not once for each file.
    context: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload([__name__])
    waiting, started, jobs = deque(submissions), deque[_Job](), jobs or usable_cores()
    try:
        while waiting or started:
            running = [job for job in started if not job.grade]
            if waiting and len(running) < jobs:
                started.append(_Job(context, assignment, waiting.popleft(), timeout))
                continue
            time.sleep(POLL_SECONDS)
            for job in running:
                job.poll(len(running))
            while started and (grade := started[0].grade):
                yield replace(grade, student=started.popleft().student)
    finally:
        for job in started:
            job.end()


@contextmanager
def _worker_environment() -> Iterator[None]:
    ours = {
        # A new Python would look in the working folder first, where a student may have a `random.py` or a `game.py`.
        "PYTHONSAFEPATH": "1",
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "OMP_NUM_THREADS": "1",  # a library's idle threads would spin, and use up the student's processor time
    }
    earlier = {name: os.environ[name] for name in ours if name in os.environ}
    os.environ.update(ours)
    try:
        yield
    finally:
        for name in ours:
            del os.environ[name]
        os.environ.update(earlier)


class _Job:
    """A process that grades one file."""

    def __init__(self, context: Any, assignment: Assignment, submission: Submission, timeout: float) -> None:
        (self.student, self.file), self.timeout, self.learner = submission, timeout, assignment.learner
        self.grade: Grade | None = None
        self.used = context.RawValue("d", -1)  # its processor time, which is negative while Python starts
        self.lasted = self.idle = self.used_before_idle = 0.0
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.answers, sending = context.Pipe(duplex=False)
        arguments = assignment, self.file, timeout, self.folder.name, self.used, sending
        self.process = context.Process(target=_work, args=arguments)
        with _worker_environment():
            self.process.start()
        sending.close()

    def poll(self, running: int) -> None:
        """Set `grade` if the process has answered, ended or timed out. `running` jobs are sharing the machine."""
        # Polls are counted, not the clock, so that time is not charged while the machine is suspended.
        if self.used.value >= 0:
            self.lasted += POLL_SECONDS / running
            self.idle += POLL_SECONDS
        if self.used.value > self.used_before_idle + self.timeout * LEAST_SHARE / running:
            self.idle, self.used_before_idle = 0, self.used.value
        try:
            has_ended = not self.process.is_alive()
            if has_ended and not self.answers.poll():
                raise EOFError
            if self.answers.poll():
                self.grade = self.answers.recv()
            elif self.idle > self.timeout or self.lasted > self.timeout * MOST_TIMEOUTS:
                self.grade = Grade.failed(
                    self.file, f"It timed out: it waited or looped for over {self.timeout:g} s.", self.learner
                )
        except (EOFError, OSError):
            self.process.join(1)
            self.grade = Grade.failed(
                self.file, f"It ended Python itself, with exit status {self.process.exitcode}.", self.learner
            )
        if self.grade:
            self.end()

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.answers.close()
        self.folder.cleanup()


class TimedOut(BaseException):
    """Stops the student's code. It is not an `Exception`, so the student's `except Exception` lets it through."""


def _work(assignment: Assignment, file: Path, timeout: float, folder: str, used: Any, answers: Any) -> None:
    """Grade one file, in the worker process."""

    def time_out(*_: Any) -> NoReturn:
        raise TimedOut(f"it timed out after {timeout:g} s of processor time, and may be in an endless loop")

    end_with_parent()
    _silence_streams()
    signal.signal(signal.SIGTERM, time_out)
    threading.Thread(target=_report_time, args=(used, timeout), daemon=True).start()
    try:
        if file.is_dir():
            raise InputError("No learner was handed in.")
        learner = OwnLearner.read(file).anchored()
        os.chdir(folder)  # whatever the student's code writes goes to a folder that is thrown away
        answers.send(assignment.grade(learner))
    except (InputError, TimedOut) as error:
        answers.send(Grade.failed(file, str(error), assignment.learner))


def _report_time(used: Any, timeout: float) -> None:
    """Keep `used` up to date with the other threads' processor time, and interrupt the main thread at the limit.

    If the interruption is ignored, or this thread never gets the GIL, `used` stands still and the job is ended as idle.
    """
    start = time.process_time() - time.thread_time()
    while used.value < timeout:
        used.value = max(0, time.process_time() - time.thread_time() - start)
        time.sleep(0.1)
    _thread.interrupt_main(signal.SIGTERM)


def _silence_streams() -> None:
    """Discard prints, and make `input()` fail at once."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    # On Windows the old streams would still expect a console, or an encoding that lacks ε.
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")
