"""A progress bar for long work, and a Ctrl-C that loses nothing."""

import gc
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any

from .signals import handling

QUIET_SECONDS = 0.5


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Gives `show(share_done, text)`. The bar appears only in a terminal, and only once the work is slow."""
    began = monotonic()
    bar: Any = None
    with ExitStack() as stack:

        def show(share: float, text: str) -> None:
            nonlocal bar
            if bar is None and sys.stderr.isatty() and monotonic() - began > QUIET_SECONDS:
                from rich import console, progress

                columns = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
                label = progress.TextColumn("{task.description}", markup=False)
                terminal = console.Console(stderr=True)
                bar = progress.Progress(*columns, label, console=terminal, transient=True, redirect_stdout=False)
                stack.enter_context(bar).add_task("", total=1)
            if bar is not None:
                bar.update(bar.task_ids[0], completed=share, description=text)

        yield show


@contextmanager
def starting_up() -> Iterator[None]:
    """What start-up makes lasts for good, so collecting garbage in it, then or later, only wastes time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def compiling() -> Iterator[None]:
    """The compiler is deaf to Ctrl-C for seconds at a time. Nothing is at stake yet, so it ends the program."""
    notice = threading.Timer(1.5, print, ["Compiling the rules. This happens once."], {"file": sys.stderr})
    if sys.stderr.isatty():
        notice.start()
    try:
        with handling([signal.SIGINT], signal.SIG_DFL), starting_up():
            yield
    finally:
        notice.cancel()
