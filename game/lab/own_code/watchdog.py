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

from .calls import Caller, Stuck

WINDOW_SECONDS = 3
LOOK_SECONDS = 0.1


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
    """The call into a user's code that a thread is in. Importing a large library may take as long as it likes."""
    for frame, _ in traceback.walk_stack(innermost):
        if frame.f_code is Caller.call.__code__:
            return None if frame is innermost else frame
        if frame.f_code.co_filename.startswith("<frozen importlib") or frame.f_code.co_name == "explain":
            return None
    return None
