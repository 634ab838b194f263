"""Why a user's learner is being asked about its cells, where that lets the asking be quicker."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

SECONDS_A_FRAME = 0.003


@dataclass
class Hurry:
    seconds_left: float = SECONDS_A_FRAME
    is_behind: bool = False  # some answers were old ones, so another frame would show more


class Look(threading.local):
    hurry: Hurry | None = None
    is_measuring = False


look = Look()


@contextmanager
def hurrying() -> Iterator[Hurry]:
    """For one frame of a live window. A cell that there is no time to ask about keeps its last answer."""
    look.hurry = Hurry()
    try:
        yield look.hurry
    finally:
        look.hurry = None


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
