"""How the rules are marked for compiling. Every one of them is also plain Python.

A `@kernel` is a function or a method that compiled code may call. Python enters compiled code through a
`@compiled` function. Compiled code allocates nothing, checks no bounds and hears no Ctrl-C, so Python validates
first, and calls it in short batches. With `NUMBA_DISABLE_JIT=1` nothing is compiled, and a debugger can step in.
Both ways give the same results, so the window runs a function as Python until its machine code is ready.

This file does not import numba, so that reading a level or a learner's settings stays quick.
"""

import itertools
import os
from collections.abc import Callable, Hashable
from functools import partial, wraps
from typing import Any, cast

import numpy as np

from . import background, marked
from .callbacks import HasProxy, UsersKernels, find, with_proxies
from .marked import Function
from .marked import kernel as kernel
from .state import Struct

IS_JIT_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


class PlainPython:
    """A learner that cannot be compiled. A `@compiled` function that is given one runs as Python."""

    __slots__ = ()


def compiled(function: Function) -> Function:
    """Run a function as machine code, which is kept on disk and lets other threads run."""
    versions: dict[Hashable, Callable[..., Any]] = {}  # one for each set of kinds of arguments

    @wraps(function)
    def call(*args: Any) -> Any:
        kinds = tuple(map(kind_of, args))
        version = versions.get(kinds)
        if version is None:
            version = versions[kinds] = _version_for(function, args)
        return version(*args)

    marked.new_entries.append((call, function))
    return cast(Function, call)


def _version_for(function: Callable[..., Any], args: tuple[Any, ...]) -> Callable[..., Any]:
    if find(HasProxy, args):
        return partial(_call_with_proxy, function, {})
    if find(UsersKernels, args):
        return partial(_call_users_kernels, function, [])
    return _plain_or_compiled(function, args)


def _plain_or_compiled(function: Callable[..., Any], args: tuple[Any, ...]) -> Callable[..., Any]:
    plain = np.errstate(all="ignore")(function)  # as in machine code. The random streams count on overflow
    if IS_JIT_DISABLED or find(PlainPython, args):
        return plain
    from .compiler import machine_code_for

    if not find(UsersKernels, args) and background.can_compile_later(function, args):
        return background.PlainUntilCompiled(function, plain, args)
    return machine_code_for(function, args)


def _call_users_kernels(function: Callable[..., Any], version: list[Callable[..., Any]], *args: Any) -> Any:
    try:
        if not version:
            version.append(_plain_or_compiled(function, args))
        return version[0](*args)
    except Exception as error:
        raise find(UsersKernels, args).explain(error) from None


def _call_with_proxy(function: Callable[..., Any], versions: dict[Hashable, Callable[..., Any]], *args: Any) -> Any:
    """Call a function with a proxy in place of a user's learner. Compiling is done first, outside its watch."""
    learner, args = find(HasProxy, args), with_proxies(args)
    kinds = tuple(map(kind_of, args))
    if kinds not in versions:
        versions[kinds] = _version_for(function, args)
    return learner.supervise(versions[kinds], *args)


def usual_threads() -> int:
    """Return the number of cores that this process may use, or the value of the variable NUMBA_NUM_THREADS."""
    import numba

    return int(numba.config.NUMBA_NUM_THREADS)


_SIMPLE = frozenset({int, float, bool, type(None)})
_numbers: dict[Hashable, int] = {}
_counter = itertools.count()


def kind_of(value: Any) -> Any:
    """Return a key that two values share only if they have the same type in compiled code.

    A struct caches its key. numba would inspect each of its arrays at every call, which takes as long as ten ticks.
    """
    cls: Any = type(value)
    if cls in _SIMPLE:
        return cls
    if cls is np.ndarray:
        return value.dtype, value.ndim, value.flags.num
    if (known := getattr(value, "kind_number", None)) is not None:
        return known
    if isinstance(value, Struct):
        kind = cls, *map(kind_of, cast(tuple[Any, ...], value))
        return vars(value).setdefault("kind_number", number_for(kind))
    if isinstance(value, tuple):
        return cls, *map(kind_of, value)
    if isinstance(value, np.generic):
        return cls, value.dtype
    return getattr(value, "_numba_type_", cls)


def number_for(kind: Hashable) -> int:
    """Return a number that stands for a kind, since a number is quicker to look up."""
    return _numbers.setdefault(kind, next(_counter))
