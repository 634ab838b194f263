"""Show the progress of long work, and let the user stop it without losing anything."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import Any

from rich import console, progress

QUIET_SECONDS = 0.5
# Ctrl-C, `kill`, a closed terminal on Unix, and Ctrl-Break on Windows.
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Yield `show(share_done, text)`. The bar appears only in a terminal, and only once the work is slow."""
    columns = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    label, terminal = progress.TextColumn("{task.description}", markup=False), console.Console(stderr=True)
    bar = progress.Progress(*columns, label, console=terminal, transient=True, redirect_stdout=False)
    task, began = bar.add_task("", total=1), monotonic()

    def show(share: float, text: str) -> None:
        bar.update(task, completed=share, description=text)
        if sys.stderr.isatty() and monotonic() - began > QUIET_SECONDS:
            bar.start()

    try:
        yield show
    finally:
        bar.live.stop()


@contextmanager
def stop_signals(
    handler: Any = signal.default_int_handler, numbers: Sequence[signal.Signals] = STOP_SIGNALS
) -> Iterator[None]:
    """Send every signal that asks the program to stop to `handler`. The default one raises KeyboardInterrupt.

    A signal that is ignored, as SIGHUP is under `nohup`, stays ignored.
    """
    is_main = threading.current_thread() is threading.main_thread()
    handled = [number for number in numbers if is_main and signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, handler) for number in handled}
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier or signal.SIG_DFL)  # it is None if SDL had set it


@contextmanager
def compiling() -> Iterator[None]:
    """Explain a long wait for the compiler. It ignores Ctrl-C for seconds, so here Ctrl-C ends the program at once."""
    notice = threading.Timer(1.5, print, ["Compiling the rules. This happens once."], {"file": sys.stderr})
    if sys.stderr.isatty():
        notice.start()
    try:
        with stop_signals(signal.SIG_DFL, [signal.SIGINT]):
            yield
    finally:
        notice.cancel()
