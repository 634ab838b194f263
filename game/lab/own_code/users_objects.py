"""The instances of a user's class that play in a run, and how the compiled loop reaches them."""

from collections.abc import Callable
from copy import copy
from functools import cache
from types import MethodType, SimpleNamespace
from typing import Any, Self

from ...levels.validation import fold_key
from ...sim.engine.callbacks import Method
from ...sim.engine.kernels import PlainPython
from ...sim.engine.state import Struct
from ...sim.learner import Learner, SettingValues
from ...sim.simulation import NoExactCopy
from .calls import Caller, LearnerError
from .global_state import GlobalState
from .learner_file import LearnerFile


class UsersObjects:
    """Instances of a user's class, each with the `settings` that it was given."""

    def __init__(self, file: LearnerFile, kind: str, seed: int) -> None:
        self.users_class, self._is_from_a_file = file.class_for_a_new_run(kind), not file.given_class
        self.file = Caller(file, GlobalState(seed, self.users_class))
        self.settings: list[SimpleNamespace] = []
        self.instances: list[Any] = []
        self.has_plain_loop = False  # a short run is over before the compiled loop would have loaded
        self._functions: dict[object, Callable[..., Any]] = {}  # the compiled loop has only their addresses

    def make(self, number: int, settings: SimpleNamespace) -> None:
        """Make a new instance, in place of an old one or after the last."""
        self.instances[number : number + 1] = [self.file.call(self.users_class, settings)]
        self.settings[number : number + 1] = [settings]

    def own_values(self, settings: SettingValues) -> dict[str, Any]:
        """Return the values of the settings that the class declares for itself."""
        declared = getattr(self.users_class, "SETTINGS", {})
        chosen = {key: getattr(settings, fold_key(key), None) for key in declared}
        return {key: declared[key] if value is None else value for key, value in chosen.items()}

    def update_settings(self, values: dict[str, float]) -> None:
        for settings in self.settings:
            vars(settings).update(values)

    def method(self, step: Callable[..., Any], number: int = 0) -> Method:
        """Bind one of the functions in steps.py to an instance, for a proxy to call."""
        return self.python_method((step, number), MethodType(step, self.instances[number]))

    def python_method(self, name: object, function: Callable[..., Any]) -> Method:
        """Prepare a function for a proxy to call. It is kept alive until another one is given the same name."""
        self._functions[name] = function
        return id(function)

    def new_proxy(self, kind: Any, **fields: Any) -> Struct:
        return (_plain(kind) if self.has_plain_loop else kind)(**fields)

    def copy(self, chosen: slice = slice(None)) -> tuple[Self, bool]:
        """Return a copy of the chosen instances that shares no state with them, and whether it is exact."""
        twin = copy(self)
        try:
            state, objects, is_exact = self.file.state.copy_with((self.settings[chosen], self.instances[chosen]))
        except Exception as error:
            raise LearnerError(f"{self.file.path}: this needs a learner that can be copied ({error})") from None
        twin.file, (twin.settings, twin.instances), twin._functions = Caller(self.file.code, state), objects, {}
        return twin, is_exact

    def __deepcopy__(self, _memo: dict[int, Any]) -> Self:
        twin, is_exact = self.copy()
        if is_exact:
            return twin
        if self._is_from_a_file or not self.file.state.has_data():
            raise NoExactCopy
        raise LearnerError(
            f"{self.file.path} cannot be copied exactly, because it holds a set, a generator or an open file. "
            "It cannot be run again from the start either, because it uses global variables or class attributes: "
            "keep those on self"
        )


@cache
def _plain(kind: type[Struct]) -> type[Struct]:
    return type(kind.__name__, (kind, PlainPython), {})


def rates_for(learner: type[Learner], settings: SettingValues) -> dict[str, float]:
    return {key: settings.value(key) for key in learner.OTHER_SETTINGS}
