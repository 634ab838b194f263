"""Grade many files at once. Each has a process of its own, so that its crash or its loop spoils no other grade."""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait
from pathlib import Path
from time import monotonic
from typing import Any

from ...errors import InputError
from ...levels.files import blaming
from ..own_code.learners import OwnLearner, names_a_file
from ..own_code.watchdog import stopping_loops
from ..processes import MOST_PROCESSES, end_with_parent
from .assignment import Assignment
from .grades import Grade

TIMEOUT = 30
_SKIPPED_FOLDERS = ("__pycache__", "__MACOSX", "site-packages")
_READY = "ready"


def files_in(paths: Iterable[str | Path]) -> list[Path]:
    """A folder stands for every Python file in it, at any depth, that is not hidden. A missing file gets a row."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        with blaming(path):
            found = sorted(filter(_is_submission, _walk(path))) if path.is_dir() else [path]
            if not found:
                raise InputError("there is no .py file in that folder")
        for file in found:
            files.setdefault(file.absolute(), file)
    return list(files.values())


def _walk(top: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if not name.startswith(".") and name not in _SKIPPED_FOLDERS]
        yield from (Path(folder, name) for name in names)


def _is_submission(path: Path) -> bool:
    return names_a_file(path.name) and not path.name.startswith(".") and path.name != "__init__.py"


@contextmanager
def _our_import_path() -> Iterator[None]:
    """A new Python would look in the working folder first, where a student may have a `random.py` or a `game.py`."""
    ours = {"PYTHONSAFEPATH": "1", "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    earlier = {name: os.environ[name] for name in ours if name in os.environ}
    os.environ.update(ours)
    try:
        yield
    finally:
        for name in ours:
            del os.environ[name]
        os.environ.update(earlier)


class _Job:
    def __init__(self, context: Any, assignment: Assignment, file: Path, timeout: float) -> None:
        self.file, self.timeout = file, timeout
        self.deadline = float("inf")  # starting Python does not count against the student
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.answers, sending = context.Pipe(duplex=False)
        self.process = context.Process(target=_work, args=(assignment, file, timeout, self.folder.name, sending))
        with _our_import_path():
            self.process.start()
        sending.close()

    def result(self) -> Grade | None:
        """None while it is still going."""
        has_ended = not self.process.is_alive()
        try:
            while self.answers.poll():
                if isinstance(answer := self.answers.recv(), Grade):
                    return answer
                self.deadline = monotonic() + self.timeout
        except (EOFError, OSError):
            self.process.join(1)
            has_ended = True
        if has_ended:
            return Grade.failed(str(self.file), f"It ended Python itself, with exit status {self.process.exitcode}.")
        if monotonic() > self.deadline:
            return Grade.failed(str(self.file), f"It timed out: it was still running after {self.timeout:g} s.")
        return None

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.answers.close()
        self.folder.cleanup()


def grade_all(assignment: Assignment, files: list[Path], timeout: float = TIMEOUT, jobs: int = 0) -> Iterator[Grade]:
    """A grade for each file, in their order."""
    # A fork server imports the game once, and not once for each file.
    context: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload([__name__])
    jobs = min(jobs or os.cpu_count() or 1, MOST_PROCESSES // 2)
    running: dict[int, _Job] = {}
    finished: dict[int, Grade] = {}
    started = 0
    try:
        for wanted in range(len(files)):
            while wanted not in finished:
                while started < len(files) and len(running) < jobs:
                    running[started] = _Job(context, assignment, files[started], timeout)
                    started += 1
                wait([job.answers for job in running.values()], timeout=0.05)
                for number, job in list(running.items()):
                    if grade := job.result():
                        finished[number] = grade
                        running.pop(number).end()
            yield finished.pop(wanted)
    finally:
        for job in running.values():
            job.end()


def _work(assignment: Assignment, file: Path, timeout: float, folder: str, answers: Any) -> None:
    end_with_parent()
    _go_quiet()
    answers.send(_READY)
    try:
        learner = OwnLearner.read(file).anchored()
    except InputError as error:
        answers.send(Grade.failed(str(file), str(error), assignment.learner))
        return
    os.chdir(folder)  # what a student's code writes goes to a folder that is thrown away
    with stopping_loops(timeout / 2):  # soon enough to say which line it was on
        answers.send(assignment.grade(learner))


def _go_quiet() -> None:
    """Prints go nowhere, and `input()` meets the end of its input at once."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
