"""How a compiled loop calls a learner that a user wrote.

Such a learner holds Python objects, which compiled code cannot take. So a `Proxy` takes its place in the loop, and
passes each call on. The loop is compiled once, whatever the user's class is.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

Method = Any  # the address of a Python function, which its owner must keep alive


class Proxy:
    """A struct that has `Method`s. A `@compiled` function that is given one holds the GIL while it runs."""

    __slots__ = ()


class HasProxy:
    """A learner whose proxy is what a `@compiled` function is really given."""

    __slots__ = ()

    def proxy(self) -> Any:
        raise NotImplementedError

    def supervise(self, loop: Callable[..., Any], *args: Any) -> Any:
        """Call a loop that has the proxy among its arguments."""
        raise NotImplementedError


class UsersKernels:
    """A learner whose kernels a user wrote. Any function that is given one is compiled with bounds checks."""

    __slots__ = ()

    def explain(self, error: Exception) -> Exception:
        """Turn an error from compiling or running its kernels into one that names the user's line."""
        raise NotImplementedError


class CompileError(Exception):
    """A user's kernel cannot be compiled. The line is 0 if it is not known."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


def _call(method: Method, args: tuple[Any, ...]) -> Any:
    """Call a method from plain Python, with Python's own numbers in place of NumPy's."""
    function = ctypes.cast(int(method), ctypes.py_object).value
    return function(*(arg.item() if isinstance(arg, np.generic) else arg for arg in args))


def ask(method: Method, *args: Any) -> int:
    return _call(method, args)


def ask_number(method: Method, *args: Any) -> float:
    return _call(method, args)


def tell(method: Method, *args: Any) -> None:
    _call(method, args)


def find(kind: type, args: tuple[Any, ...]) -> Any:
    """Return the first of that class among some arguments, which may be in tuples. None if there is none."""
    for arg in args:
        if isinstance(arg, kind):
            return arg
        if type(arg) is tuple and (found := find(kind, arg)) is not None:
            return found
    return None


def with_proxies(args: tuple[Any, ...]) -> tuple[Any, ...]:
    replaced = []
    for arg in args:
        if isinstance(arg, HasProxy):
            replaced.append(arg.proxy())
        else:
            replaced.append(with_proxies(arg) if type(arg) is tuple else arg)
    return tuple(replaced)
