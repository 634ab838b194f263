"""Tell numba about the kernels, the first time that one of them must run as machine code."""

import inspect
import pkgutil
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import overload, register_jitable, register_model

from . import compile_errors, intrinsics, marked, state, vector_code  # noqa: F401
from .callbacks import CompileError, Proxy, UsersKernels, find
from .code_cache import CodeCache, is_writable, note_source
from .codegen import INLINED, OPTIONS, EntryCompiler, ForwardingCompiler

_FORWARDING = OPTIONS | {"pipeline_class": ForwardingCompiler}
_LOCK = threading.Lock()
_bound: dict[Any, Any] = {}  # numba asks about a method many times, and must get the same answer


def machine_code_for(function: Callable[..., Any], args: tuple[Any, ...]) -> Callable[..., Any]:
    """Compile a function, or load it from disk. The result checks no types: give it only arguments of these kinds."""
    dispatcher = compile_entry(function, bool(find(Proxy, args)))
    if not find(UsersKernels, args):
        return cast(Callable[..., Any], dispatcher._compile_for_args(*args))
    with global_compiler_lock:
        compile_errors.causes.clear()
        try:
            return cast(Callable[..., Any], dispatcher._compile_for_args(*args))
        except Exception as error:
            raise (compile_errors.causes or [CompileError(compile_errors.summary_of(error))])[0] from None


def signature_of(args: tuple[Any, ...]) -> tuple[tuple[Any, ...], bool]:
    """Return numba's types for some arguments, and whether a function that is given them calls Python."""
    return tuple(map(numba.typeof, args)), bool(find(Proxy, args))


def could_be_cached(function: Callable[..., Any], args: tuple[Any, ...]) -> bool:
    """Return whether a function's machine code is missing from the cache, and could be put there."""
    types, calls_python = signature_of(args)
    dispatcher = compile_entry(function, calls_python)
    return is_writable() and not dispatcher._cache.path(types, dispatcher.targetctx.codegen()).exists()


def compile_by_name(module: str, name: str, types: tuple[Any, ...], calls_python: bool) -> None:
    """Compile a function for these types of arguments, or load it from disk."""
    compile_entry(inspect.unwrap(pkgutil.resolve_name(f"{module}:{name}")), calls_python).compile(types)


def compile_entry(function: Callable[..., Any], calls_python: bool = False) -> Any:
    """Return numba's dispatcher for a function, after telling numba about any new kernels."""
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
    dispatcher = numba.njit(nogil=not calls_python, pipeline_class=EntryCompiler, **OPTIONS)(function)
    dispatcher._cache = CodeCache(function)
    return dispatcher


def _register_entry(wrapper: Callable[..., Any], function: Callable[..., Any]) -> None:
    """Let one `@compiled` function call another, whose code then comes from the disk cache if it is there."""
    dispatcher = _dispatcher(function, False)
    overload(wrapper, jit_options=_FORWARDING, strict=False)(lambda *_: lambda *args: dispatcher(*args))


@infer_getattr
class _Methods(AttributeTemplate):  # type: ignore[misc]
    """`struct.name(...)` calls the kernel of that name in the struct's own class, as it does in Python."""

    key = numba.types.BaseNamedTuple

    def generic_resolve(self, struct: Any, name: str) -> Any:
        method = getattr(struct.instance_class, name, None)
        if not (callable(method) and method in marked.all_kernels):
            if inspect.isfunction(method) and compile_errors.is_users(method):
                compile_errors.note_bad_call(method, (), is_kernel=False)
            return None
        function = self.context.resolve_value_type(method)

        class Call(AbstractTemplate):  # type: ignore[misc]
            key = function

            def generic(self, args: Any, keywords: Any) -> Any:
                if compile_errors.is_users(method) and not keywords:
                    compile_errors.note_bad_call(method, (struct, *args), is_kernel=True)
                return function.get_call_type(self.context, (struct, *args), keywords).as_method()

        return _bound.setdefault((struct, name), _BoundKernel(Call, struct))


class _BoundKernel(numba.types.BoundFunction):  # type: ignore[misc]
    def get_impl_key(self, signature: Any) -> Any:
        return self.typing_key.get_impl_key(signature)


register_model(_BoundKernel)(lambda models, bound: models[bound.this])


@overload(state.sum_over, jit_options=_FORWARDING, strict=False)  # type: ignore[untyped-decorator]
def _sum_over(function: Any, items: Any, *args: Any) -> Any:
    """Make a call for each item, by recursion while compiling.

    numba's own way, `literal_unroll`, takes more of the stack each time round an outer loop, until it crashes.
    """
    if not len(items):
        return lambda function, items, *args: 0
    last, callee = len(items) - 1, function.typing_key

    def all_before_then_the_last(function: Any, items: Any, *args: Any) -> int:
        return state.sum_over(callee, items[:last], *args) + callee(items[last], last, *args)

    return all_before_then_the_last
