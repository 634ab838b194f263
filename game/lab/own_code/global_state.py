"""The state that a user's learner keeps outside its own objects, of which each run needs its own.

That is the state of `random` and `np.random`, the global variables that its code uses, and its classes' attributes.
Python has only one of each, so a run swaps its own in before it calls the user's code.
"""

import dis
import random
import sys
from collections.abc import Iterator
from copy import copy
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, ClassVar

import numpy as np

from .copying import CODE, copy_of, is_users_file

Variable = tuple[Any, str]  # a module's dict or a class, and a name in it


class _Unset:
    """The value of a global variable that has not been assigned yet."""


class GlobalState:
    active: ClassVar["GlobalState | None"] = None  # whose values are in place now

    def __init__(self, seed: int, users_class: type | None = None) -> None:
        seed = random.Random(seed).getrandbits(32)  # so that the numbers differ from those of `settings.random`
        self._first_values = [(each, _read(each)) for each in variables_of(users_class)]
        # While this state is active, these two hold the values that it replaced.
        self._generators = random.Random(seed).getstate(), np.random.RandomState(seed).get_state()
        self._variables: list[tuple[Variable, Any]] = []  # the first run has none: it uses the real variables

    def activate(self) -> None:
        if GlobalState.active is not self:
            restore_globals()
            self.swap()
            GlobalState.active = self

    def swap(self) -> None:
        coming, self._generators = self._generators, (random.getstate(), np.random.get_state(legacy=False))
        random.setstate(coming[0])
        np.random.set_state(coming[1])
        self._variables = [(variable, _exchange(variable, value)) for variable, value in self._variables]

    def variables(self) -> list[tuple[Variable, Any]]:
        """Return each variable, with the value that it has in this run."""
        restore_globals()
        return self._variables or [(each, _read(each)) for each, _ in self._first_values]

    def copy_with(self, objects: Any) -> tuple["GlobalState", Any, bool]:
        """Copy this state together with objects that may refer to it. Also returns whether the copy is exact."""
        held = self.variables()
        (objects, values), is_exact = copy_of((objects, [value for _, value in held]))
        twin = copy(self)
        twin._variables = [(variable, value) for (variable, _), value in zip(held, values, strict=True)]
        return twin, objects, is_exact

    def has_data(self) -> bool:
        """Return whether any of the variables has changed since the run began, or could have changed inside."""
        constant = *CODE, int, float, str, tuple
        return any(_read(each) is not first or not isinstance(first, constant) for each, first in self._first_values)


def restore_globals() -> None:
    """Give the global state back to the program around the run, as the program left it."""
    if GlobalState.active:
        GlobalState.active.swap()
        GlobalState.active = None


def variables_of(users_class: type | None) -> list[Variable]:
    """Find the class's attributes, the global variables that its methods name, and so on through what those hold."""
    found: dict[tuple[int, str], Variable] = {}
    waiting: list[Any] = [users_class]
    while waiting:
        for owner, name in _variables_in(waiting.pop()):
            if (id(owner), name) not in found:
                found[id(owner), name] = owner, name
                waiting.append(_read((owner, name)))
    return list(found.values())


def _variables_in(item: Any) -> Iterator[Variable]:
    if isinstance(item, property | staticmethod | classmethod | FunctionType):  # look under a decorator too
        yield from _variables_in(getattr(item, "fget", None) or getattr(item, "__wrapped__", None))
    if isinstance(item, FunctionType) and is_users_file(item.__code__.co_filename):
        yield from ((item.__globals__, name) for name in _global_names(item.__code__))
    elif isinstance(item, ModuleType) and is_users_file(vars(item).get("__file__") or "<frozen"):
        yield from ((vars(item), name) for name in vars(item) if not name.startswith("__"))
    elif isinstance(item, type):
        for base in filter(_is_users_class, item.__mro__):
            for name, value in vars(base).items():
                if isinstance(value, FunctionType) or not name.startswith(("__", "_abc")):
                    yield base, name


def _is_users_class(cls: type) -> bool:
    module = sys.modules.get(cls.__module__)
    return cls.__module__ == "__main__" or not module or is_users_file(vars(module).get("__file__") or "<frozen")


@cache
def _global_names(code: CodeType) -> set[str]:
    names = {each.argval for each in dis.get_instructions(code) if each.opname.endswith("_GLOBAL")}
    return names.union(*(_global_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _read(variable: Variable) -> Any:
    owner, name = variable
    return (owner if isinstance(owner, dict) else vars(owner)).get(name, _Unset)


def _exchange(variable: Variable, value: Any) -> Any:
    """Give a variable a value, and return the value that it had."""
    (owner, name), old = variable, _read(variable)
    if value is old:
        return old
    if not isinstance(owner, dict):
        setattr(owner, name, value)
    elif value is _Unset:
        del owner[name]
    else:
        owner[name] = value
    return old
