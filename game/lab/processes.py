"""What the processes that run users' code have in common."""

import multiprocessing
import os
import signal
import sys
import threading

MOST_PROCESSES = 61 if sys.platform == "win32" else 1024


def end_with_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it, even if it is killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait_then_end() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=wait_then_end, daemon=True).start()
