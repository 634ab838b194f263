"""What a scene can ask of the window: a word to the player, a dialog, or time for slow work."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, Protocol

from game.errors import InputError
from game.render.toolkit import theme
from game.render.toolkit.bars import Notice
from game.render.toolkit.pen import Pen

TOAST_SECONDS = 5


class Dialog(Protocol):
    """It takes the mouse and keys while it is open. Its `on_<name>` methods handle its own actions."""

    def draw(self, pen: Pen) -> None: ...


@dataclass
class Job:
    label: str
    work: Callable[[], Any]
    then: Callable[[Any], object]
    result: Any = None
    error: BaseException | None = None
    began: float = field(default_factory=perf_counter)
    done: threading.Event = field(default_factory=threading.Event)

    def run(self) -> None:
        try:
            self.result = self.work()
        except BaseException as error:  # raised again on the window's own thread
            self.error = error
        self.done.set()


class Stage:
    def __init__(self, threaded: bool) -> None:
        self.threaded = threaded
        self.dialog: Dialog | None = None
        self.notice: Notice | None = None  # stays until it is closed, and the run goes on beneath it
        self.toast, self.toast_seconds = "", 0.0
        self.job: Job | None = None

    def say(self, text: str) -> None:
        self.toast, self.toast_seconds = text, TOAST_SECONDS + len(text) / 25

    def complain(self, error: InputError) -> None:
        self.notice = Notice("That did not work", str(error), colour=theme.BAD)

    def work(self, label: str, work: Callable[[], Any], then: Callable[[Any], object] = lambda _: None) -> None:
        """Do something slow while the window stays alive. The scenes stand still until it is done."""
        job = self.job = Job(label, work, then)
        if self.threaded:
            threading.Thread(target=job.run, daemon=True).start()
            job.done.wait(0.03)  # most jobs are over before they could be seen
        else:
            job.run()
        self.collect()

    def collect(self) -> None:
        if (job := self.job) is None or not job.done.is_set():
            return
        self.job = None
        if isinstance(job.error, InputError):
            self.complain(job.error)
        elif isinstance(job.error, MemoryError):
            self.complain(InputError("There is not enough memory for that."))
        elif job.error:
            raise job.error
        else:
            job.then(job.result)
