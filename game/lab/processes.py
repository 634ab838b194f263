"""Helpers for the worker processes that run users' code in sweeps and grading.

This module imports nothing of the game, so that a new process ignores Ctrl-C before its slow imports begin.
"""

import multiprocessing
import os
import signal
import sys
import threading

MOST_PROCESSES = 61 if sys.platform == "win32" else 1024


def end_with_parent() -> None:
    """Make this process ignore Ctrl-C and exit when its parent does, even if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait_then_end() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=wait_then_end, daemon=True).start()
