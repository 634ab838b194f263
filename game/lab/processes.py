"""Helpers for the worker processes, which run users' code in sweeps and grading, and compile for the window.

This module imports nothing of the game, so that a new process ignores Ctrl-C before its slow imports begin.
"""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

MOST_PROCESSES = 61 if sys.platform == "win32" else 1024
_BELOW_NORMAL_PRIORITY = 0x4000


def end_with_parent() -> None:
    """Make this process ignore Ctrl-C and exit when its parent does, even if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait_then_end() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=wait_then_end, daemon=True).start()


def serve_jobs(connection: Any) -> None:
    """At a low priority, call each function that arrives. Say each time that it is ready for one."""
    end_with_parent()
    if sys.platform == "win32":
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, _BELOW_NORMAL_PRIORITY)
    else:
        os.nice(5)
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            connection.send(True)
            connection.recv()()
