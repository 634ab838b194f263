"""Run a function as plain Python while it is compiled elsewhere. Only the window turns this on.

lab/background_compiler.py serves the requests. numba is imported late, as in kernels.py.
"""

import queue
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

import numpy as np

MOST_UNCOMPILED = 2000  # states or animals. With more, a call in plain Python may take longer than compiling does

is_on = False
_is_urgent = ContextVar("is_urgent", default=False)
requests: "queue.Queue[PlainUntilCompiled | None]" = queue.Queue()


def is_compiling() -> bool:
    """Return whether some function is still running as plain Python, about a thousand times slower than it will."""
    return is_on and requests.unfinished_tasks > 0


@contextmanager
def machine_code_only() -> Iterator[None]:
    """Wait for the compiler inside this block, whose many steps would take longer as plain Python."""
    before = _is_urgent.set(True)
    try:
        yield
    finally:
        _is_urgent.reset(before)


def can_compile_later(function: Callable[..., Any], args: tuple[Any, ...]) -> bool:
    from .compiler import could_be_cached

    return is_on and not _is_large(args) and could_be_cached(function, args)


def _is_large(args: tuple[Any, ...]) -> bool:
    arrays = (getattr(arg, "bodies", arg) for arg in args)  # a world has a body for each animal
    return any(isinstance(array, np.ndarray) and len(array) > MOST_UNCOMPILED for array in arrays)


class PlainUntilCompiled:
    """Stands in for a function's machine code, and switches to it between two calls."""

    def __init__(self, function: Callable[..., Any], plain: Callable[..., Any], args: tuple[Any, ...]) -> None:
        from .compiler import compile_by_name, signature_of

        self._function, self._plain = function, plain
        self._machine_code: Callable[..., Any] | None = None
        # It can be pickled. In one process it fills the cache, and then in another it only has to read the cache.
        self.compile = partial(compile_by_name, function.__module__, function.__qualname__, *signature_of(args))
        self.is_compiled = False
        requests.put(self)

    def __call__(self, *args: Any) -> Any:
        if self._machine_code is None:
            if is_on and not (self.is_compiled or _is_urgent.get() or _is_large(args)):
                return self._plain(*args)
            from .compiler import machine_code_for

            self._machine_code = machine_code_for(self._function, args)
        return self._machine_code(*args)
