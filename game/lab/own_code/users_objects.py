"""The instances of a user's class that play in a run, and how the loop reaches them."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from types import MethodType, SimpleNamespace
from typing import Any, NamedTuple, Self

import numpy as np

from ...sim.engine.callbacks import Method
from ...sim.engine.kernels import IS_DISABLED, PlainPython
from ...sim.engine.state import Array, Struct
from ...sim.learner import Learner, SettingValues
from .calls import Caller, LearnerError
from .copying import collector_off, quick_copy
from .harmless import Reading
from .learner_file import LearnerFile

LARGE_MAZE = 20_000  # states. A table for so many takes a good part of a frame to copy
Step = Callable[..., Any]  # one of the functions in steps.py


class Question(NamedTuple):
    """What an onlooker asks about each cell of a maze."""

    method: str  # the user's, which answers it
    width: int  # the numbers in an answer
    put: Callable[[Any, int, int, int], Any]  # is given the user's object, a state, its open ways, and the columns


class UsersObjects:
    """Instances of a user's class, each with the `settings` that it was given."""

    def __init__(self, file: LearnerFile, name: str) -> None:
        self.users_class, self.file = file.find_class(name), Caller(file, file.seed)
        self.settings: list[SimpleNamespace] = []
        self.instances: list[Any] = []
        self.has_plain_loop = IS_DISABLED  # a short run is over before the compiled loop would have loaded
        self._functions: dict[object, Callable[..., Any]] = {}  # the loop has only their addresses

    def make(self, number: int, settings: SimpleNamespace) -> None:
        """A new instance, in place of an old one or after the last."""
        self.instances[number : number + 1] = [self.file.call(self.users_class, settings)]
        self.settings[number : number + 1] = [settings]

    def instance(self, number: int = 0, to_change: bool = False) -> Any:
        """As it is now. Say if it is about to be changed from outside the loop."""
        return self.instances[number]

    def can_be_asked_directly(self, question: Question, states: int) -> bool:
        """Without a copy, in a maze of so many states."""
        return self.reading(question).is_harmless

    def reading(self, question: Question) -> Reading:
        return Reading(self.instances[0], self.settings[0], question.method)

    @collector_off()
    def answers(self, question: Question, states: Array, ways: Array, columns: int) -> Array:
        put, instance, cells = question.put, self.instance(), zip(states.tolist(), ways.tolist(), strict=True)
        reading = self.reading(question)
        with reading.undone() if reading.is_harmless else nullcontext():
            answers = self.file.call(lambda: [put(instance, state, its_ways, columns) for state, its_ways in cells])
        return np.array(answers, float).reshape(-1, question.width)

    def update_settings(self, rates: dict[str, float]) -> None:
        for number, settings in enumerate(self.settings):
            self.instance(number, to_change=True)
            vars(settings).update(rates)

    def method(self, step: Step, number: int = 0) -> Method:
        """For a proxy: a step of one instance."""
        return self.python_method((step, number), MethodType(step, self.instances[number]))

    def python_method(self, name: object, function: Callable[..., Any]) -> Method:
        """It is good until another has the same name."""
        self._functions[name] = function
        return function if self.has_plain_loop else id(function)

    def new_targets(self, count: int) -> Array:
        """Room for the second halves of so many methods."""
        return np.zeros(count, object if self.has_plain_loop else np.int64)

    def new_proxy(self, kind: Any, **fields: Any) -> Struct:
        return (_plain(kind) if self.has_plain_loop else kind)(**fields)

    def supervise(self, loop: Callable[..., Any], *args: Any) -> Any:
        return self.file.call(loop, *args)

    def __deepcopy__(self, _memo: dict[int, Any]) -> Self:
        """Rewinding, racing and onlookers all need copies."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _functions={})
        try:
            twin.file, twin.settings, twin.instances = quick_copy((self.file, self.settings, self.instances))
        except Exception as error:
            raise LearnerError(f"{self.file.path}: this needs a learner that can be copied ({error})") from None
        return twin


@cache
def _plain(kind: type[Struct]) -> type[Struct]:
    return type(kind.__name__, (kind, PlainPython), {})


def rates_for(learner: type[Learner], settings: SettingValues) -> dict[str, float]:
    return {key: settings.value(key) for key in learner.OTHER_SETTINGS}
