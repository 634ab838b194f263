"""Every call into a user's code goes through here, alone or as a loop of many."""

from collections.abc import Callable
from typing import Any, Protocol

from ...errors import InputError
from .answers import BadAnswer, as_number, as_numbers
from .dice import GlobalDice


class LearnerError(InputError):
    """The user's code failed, or answered with something impossible."""


class Stuck(BaseException):
    """Stops an endless loop. It is no `Exception`, so that the user's own `except Exception` lets it through."""


class UsersCode(Protocol):
    @property
    def path(self) -> str: ...

    def explain(self, error: BaseException) -> LearnerError: ...


class Caller:
    """Calls a user's code for one run, with that run's global dice."""

    def __init__(self, code: UsersCode, seed: int) -> None:
        self.code, self.path, self.dice = code, code.path, GlobalDice(seed)

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """If it fails, point at the user's own line."""
        if not self.dice.is_in_use:
            self.dice.use()
        try:
            return function(*args)
        except (KeyboardInterrupt, LearnerError):
            raise
        except BadAnswer as error:
            raise LearnerError(f"{self.path}: {error}") from None
        except BaseException as error:
            raise self.code.explain(error) from None

    def floats(self, function: Callable[..., Any], argument: Any, count: int) -> list[float]:
        return self.call(as_numbers, self.call(function, argument), count, _name_of(function))

    def number(self, function: Callable[..., Any], argument: Any) -> float:
        return self.call(as_number, self.call(function, argument), _name_of(function))


def _name_of(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", "a method")
