"""Being told to stop, by `kill` or a closing terminal, is the same as Ctrl-C: the command tidies up first."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_BESIDES_CTRL_C = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]  # Windows has no SIGHUP


@contextmanager
def handling(numbers: list[signal.Signals], handler: Any) -> Iterator[None]:
    """A signal that is ignored, as SIGHUP is under `nohup`, stays ignored."""
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in numbers if is_main and signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, handler) for number in taken}
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


@contextmanager
def stop_signals() -> Iterator[None]:
    """SIGTERM and SIGHUP raise KeyboardInterrupt."""
    with handling(_BESIDES_CTRL_C, signal.default_int_handler):
        yield


@contextmanager
def noting_stops(at_once: bool = False) -> Iterator[threading.Event]:
    """Any of the three only sets the event, so that the work can stop where it is safe to. `at_once` raises."""
    stopped = threading.Event()
    handler = signal.default_int_handler if at_once else lambda *_: stopped.set()
    with handling([signal.SIGINT, *_BESIDES_CTRL_C], handler):
        yield stopped
