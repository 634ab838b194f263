"""Short explanations of why a user's kernel cannot be compiled. numba's own messages run to many pages."""

import inspect
import re
from pathlib import PurePath
from typing import Any

from numba import types
from numba.core import ir

from .callbacks import CompileError, UsersKernels

# numba tries other ways after a failure, and wraps each error in another. So the cause is noted where it happens.
causes: list[CompileError] = []
_NO_ALLOCATION = "a kernel cannot make a new array, list or dict. Use a loop, or make the array in new_memory()"
_EXPLANATIONS = {
    r"NRT|\breflected list|\blist\(|DictType|BUILD_MAP|\bset\(": _NO_ALLOCATION,
    r"name '(\w+)' is not defined": r"\1 is not defined",
    r"Untyped global name '(\w+)'": r"a kernel cannot use \1. It can call functions that are marked @kernel",
    r"Unknown attribute '(\w+)'": r"\1 is not a field or a method that a kernel can use here",
    r"Only accept returning of array": "a kernel cannot return an array. Fill in one that it is given",
    r"Can't unify return type": "the function returns different kinds of value",
    r"Cannot unify .* for '(\w+)": r"\1 is given different kinds of value",
    r">>> (?:static_)?[gs]etitem\((.*)\)": r"these cannot be used for indexing: \1",
    r">>> (\w+)\((.*)\)": r"\1 cannot be used with (\2)",
}
_RETURN_TYPES = {int: (types.Integer, types.Boolean), float: (types.Integer, types.Float)}


def has_users_kernels(kind: Any) -> bool:
    """Return whether a numba type is a learner that a user wrote, or a tuple with one in it."""
    is_users = issubclass(getattr(kind, "instance_class", object), UsersKernels)
    return is_users or (isinstance(kind, types.BaseTuple) and any(map(has_users_kernels, kind.types)))


def is_users(function: Any) -> bool:
    return str(function.__module__).startswith("own_learner")


def note_failure(function: Any, state: Any, error: Exception) -> None:
    """Note why one of the user's kernels failed to compile. `state` is the compiler's."""
    if state.typemap and state.return_type:
        check_return_type(function, state)
    name = re.escape(PurePath(function.__code__.co_filename).name)
    # The message may leave out the place, as it does for an undefined name.
    lines = re.findall(rf'{name}(?:", line | \()(\d+)', f"{error} {getattr(error, 'loc', '')}")
    causes.append(CompileError(summary_of(error), int(lines[0]) if lines else function.__code__.co_firstlineno + 1))


def summary_of(error: Exception) -> str:
    text = re.sub(r"\x1b\[[\d;]*m|Failed in \w+ mode pipeline.*\n", "", str(error)).strip()
    for pattern, explanation in _EXPLANATIONS.items():
        if found := re.search(pattern, text):
            text = found.expand(explanation)
            break
    return re.sub(r"Checked\(.*|Literal\[\w+\]", "", text.partition("\n")[0])[:200]


def note_bad_call(method: Any, args: tuple[Any, ...], is_kernel: bool) -> None:
    """Note why compiled code could not call one of the user's methods, if the cause is its `def` line."""
    function = inspect.unwrap(method)
    name, line = function.__name__, function.__code__.co_firstlineno + is_kernel
    if not is_kernel:
        causes.append(CompileError(f"compiled code calls {name}(), so write @kernel above it", line))
        return
    try:
        inspect.signature(function).bind(*args)
    except TypeError:
        causes.append(CompileError(f"{name}() is called with {len(args)} arguments, counting self", line))


def check_return_type(function: Any, state: Any) -> None:
    """Check a user's method against the annotation of the built-in method that it overrides."""
    owner = getattr(state.args[0], "instance_class", object) if state.args else object
    overridden = [vars(base)[function.__name__] for base in owner.__mro__ if function.__name__ in vars(base)]
    expected = inspect.get_annotations(overridden[-1]).get("return") if overridden[1:] else None
    if expected in _RETURN_TYPES and not isinstance(state.return_type, _RETURN_TYPES[expected]):
        ends = [block.terminator for block in state.func_ir.blocks.values()]
        line = max((end.loc.line for end in ends if isinstance(end, ir.Return)), default=state.func_ir.loc.line)
        problem = f"{function.__name__}() must always return one {expected.__name__}, not {state.return_type}"
        causes.append(CompileError(problem, line))
        raise causes[-1]
