"""Every call into a user's code goes through here."""

import math
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ...errors import InputError
from ...sim.engine.state import Array
from .dice import GlobalDice


class LearnerError(InputError):
    """The user's code failed, or answered with something impossible."""


class Stuck(BaseException):
    """Stops an endless loop. It is no `Exception`, so that the user's own `except Exception` lets it through."""


class UsersCode(Protocol):
    @property
    def path(self) -> str: ...

    def find_class(self, name: str) -> Any: ...

    def explain(self, error: BaseException) -> LearnerError: ...


class Caller:
    """Calls a user's code for one run, with that run's global dice."""

    def __init__(self, code: UsersCode, seed: int) -> None:
        self.code, self.path, self.dice = code, code.path, GlobalDice(seed)

    def find_class(self, name: str) -> Any:
        return self.code.find_class(name)

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """If it fails, point at the user's own line."""
        if not self.dice.is_in_use:
            self.dice.use()
        try:
            return function(*args)
        except (KeyboardInterrupt, LearnerError):
            raise
        except BaseException as error:
            raise self.code.explain(error) from None

    def numbers(self, function: Callable[..., Any], argument: Any, shape: tuple[int, ...]) -> Array:
        return np.array(self.floats(function, argument, shape[0]))

    def floats(self, function: Callable[..., Any], argument: Any, count: int) -> list[float]:
        answer = self.call(function, argument)
        try:
            listed = [answer[action] for action in range(count)] if isinstance(answer, dict) else answer
            numbers = list(map(float, listed))
            if len(numbers) == count and math.isfinite(sum(numbers)):
                return numbers
        except (TypeError, ValueError, KeyError, OverflowError):
            pass
        raise self.bad_answer(function, f"{count} finite numbers", answer)

    def number(self, function: Callable[..., Any], argument: Any) -> float:
        answer = self.call(function, argument)
        try:
            if math.isfinite(answer):
                return float(answer)
        except (TypeError, ValueError, OverflowError):
            pass
        raise self.bad_answer(function, "a finite number", answer)

    def bad_answer(self, function: Callable[..., Any], wanted: str, answer: object) -> LearnerError:
        name = getattr(function, "__name__", "a method")
        return LearnerError(f"{self.path}: {name}() must return {wanted}, not {repr(answer)[:80]}")
