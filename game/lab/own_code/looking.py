"""Why a user's learner is being asked about its cells, where that lets the asking be quicker."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS_A_FRAME = 0.003


class Hurry:
    """A live window's. A cell that there is no time to ask about keeps its last answer, and is asked about later."""

    def __init__(self) -> None:
        self.seconds_left = SECONDS_A_FRAME
        # Each goes on with some asking. It returns None until it is done, and then whether to draw again.
        self.errands: dict[object, Callable[[], bool | None]] = {}

    @contextmanager
    def frame(self) -> Iterator[None]:
        look.hurry, self.seconds_left = self, SECONDS_A_FRAME
        try:
            yield
        finally:
            look.hurry = None

    def catch_up(self) -> bool:
        """With what is left of the frame's time. Returns whether a picture that stands still is now out of date."""
        results = {name: errand() for name, errand in self.errands.items()}
        self.errands = {name: errand for name, errand in self.errands.items() if results[name] is None}
        return any(results.values())


class Look(threading.local):
    hurry: Hurry | None = None
    is_measuring = False


look = Look()


@contextmanager
def measuring() -> Iterator[None]:
    """Nobody will want the numbers from before a step, so there may be no need for a copy.

    That saves more than the copying: Python is slower at reading an object's attributes once it has been copied.
    """
    look.is_measuring = True
    try:
        yield
    finally:
        look.is_measuring = False
