"""Stop a call into a user's code that does not come back.

Another thread looks at what every thread is doing, ten times a second, so the calls themselves cost nothing extra.
"""

import ctypes
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from .calls import Stuck, call_explaining_errors

WINDOW_SECONDS = 3
LOOK_SECONDS = 0.1
_NOT_USERS = __name__.partition(".")[0], "numpy"  # NumPy wraps a loop that runs as plain Python


@contextmanager
def stopping_loops(seconds: float = WINDOW_SECONDS) -> Iterator[None]:
    """Meanwhile, any one call that takes longer than this fails, at the line that it has reached."""
    is_over = threading.Event()
    watcher = threading.Thread(target=_watch, args=(seconds, is_over), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        is_over.set()
        watcher.join()


def _watch(seconds: float, is_over: threading.Event) -> None:
    # Looks are counted, not the clock, so that a laptop's sleep is not taken for a loop.
    looks: dict[FrameType, int] = {}
    while not is_over.wait(LOOK_SECONDS):
        earlier, looks = looks, {}
        for thread, frame in sys._current_frames().items():
            if call := _call_under(frame):
                looks[call] = earlier.get(call, 0) + 1
                if looks[call] * LOOK_SECONDS > seconds:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Stuck))


def _call_under(innermost: FrameType) -> FrameType | None:
    """Return the frame of the user's code that a thread is in. Importing a large library is not timed."""
    outermost = None  # that is not ours. One call that explains errors may be a whole loop of calls
    for frame, _ in traceback.walk_stack(innermost):
        if frame.f_code is call_explaining_errors.__code__:
            return outermost
        if frame.f_code.co_filename.startswith("<frozen importlib") or frame.f_code.co_name == "explain":
            return None
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_USERS:
            outermost = frame
    return None
