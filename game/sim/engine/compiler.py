"""Tells numba about the kernels, the first time that one must run as machine code."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import overload, register_jitable, register_model

from . import intrinsics, marked, state, vector_code  # noqa: F401
from .callbacks import Proxy, find
from .code_cache import CodeCache, note_source
from .codegen import INLINED, OPTIONS, ForwardingCompiler

_FORWARDING = OPTIONS | {"pipeline_class": ForwardingCompiler}
_LOCK = threading.Lock()
_bound: dict[Any, Any] = {}  # numba asks about a method many times, and must get the same answer


def machine_code_for(function: Callable[..., Any], args: tuple[Any, ...]) -> Callable[..., Any]:
    """Compiled, or loaded from disk. It checks no types, so it must be given only arguments of these kinds."""
    machine_code: Callable[..., Any] = compile_entry(function, bool(find(Proxy, args)))._compile_for_args(*args)
    return machine_code


def compile_entry(function: Callable[..., Any], calls_python: bool = False) -> Any:
    """numba's stand-in for a function. It compiles, or loads from disk, at its first call."""
    with _LOCK:
        while marked.new_entries:
            _register_entry(*marked.new_entries.pop())
        while marked.new_kernels:
            note_source(marked.new_kernels[0].__code__.co_filename)
            register_jitable(**INLINED)(marked.new_kernels[0])
            del marked.new_kernels[0]  # only now, so that no other thread goes ahead without it
        return _dispatcher(function, calls_python)


@cache
def _dispatcher(function: Callable[..., Any], calls_python: bool) -> Any:
    note_source(function.__code__.co_filename)
    dispatcher = numba.njit(nogil=not calls_python, **OPTIONS)(function)
    dispatcher._cache = CodeCache(function)
    return dispatcher


def _register_entry(wrapper: Callable[..., Any], function: Callable[..., Any]) -> None:
    """One `@compiled` function can call another, whose code then comes from the disk if it is there."""
    dispatcher = _dispatcher(function, False)
    overload(wrapper, jit_options=_FORWARDING, strict=False)(lambda *_: lambda *args: dispatcher(*args))


@infer_getattr
class _Methods(AttributeTemplate):  # type: ignore[misc]
    """`struct.name(...)` calls the kernel of that name in the struct's own class, as it does in Python."""

    key = numba.types.BaseNamedTuple

    def generic_resolve(self, struct: Any, name: str) -> Any:
        method = getattr(struct.instance_class, name, None)
        if not (callable(method) and method in marked.all_kernels):
            return None
        function = self.context.resolve_value_type(method)

        class Call(AbstractTemplate):  # type: ignore[misc]
            key = function

            def generic(self, args: Any, keywords: Any) -> Any:
                return function.get_call_type(self.context, (struct, *args), keywords).as_method()

        return _bound.setdefault((struct, name), _BoundKernel(Call, struct))


class _BoundKernel(numba.types.BoundFunction):  # type: ignore[misc]
    def get_impl_key(self, signature: Any) -> Any:
        return self.typing_key.get_impl_key(signature)


register_model(_BoundKernel)(lambda models, bound: models[bound.this])


@overload(state.sum_over, jit_options=_FORWARDING, strict=False)  # type: ignore[untyped-decorator]
def _sum_over(function: Any, items: Any, *args: Any) -> Any:
    """A call for each item, by recursion while compiling.

    numba's own way, `literal_unroll`, takes more of the stack each time round an outer loop, until it crashes.
    """
    if not len(items):
        return lambda function, items, *args: 0
    last, callee = len(items) - 1, function.typing_key

    def all_before_then_the_last(function: Any, items: Any, *args: Any) -> int:
        return state.sum_over(callee, items[:last], *args) + callee(items[last], last, *args)

    return all_before_then_the_last
