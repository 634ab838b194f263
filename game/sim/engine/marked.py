"""The functions that `kernels.py` has marked, waiting for `compiler.py`."""

from collections.abc import Callable
from typing import Any

all_kernels: set[Callable[..., Any]] = set()
# Those that numba has yet to be told of.
new_kernels: list[Callable[..., Any]] = []
new_entries: list[tuple[Callable[..., Any], Callable[..., Any]]] = []  # what callers see, and the function in it
