"""The functions that `kernels.py` has marked, waiting for `compiler.py`."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

all_kernels: set[Callable[..., Any]] = set()
# Those that numba has yet to be told of.
new_kernels: list[Callable[..., Any]] = []
new_entries: list[tuple[Callable[..., Any], Callable[..., Any]]] = []  # what callers see, and the function in it


def kernel(function: Function) -> Function:
    """Let compiled code call a function or a method. To Python it stays as it is."""
    new_kernels.append(function)
    all_kernels.add(function)
    return function
