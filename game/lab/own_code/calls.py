"""Every call into a user's code goes through here, alone or as a loop of many calls."""

from collections.abc import Callable
from typing import Any, Protocol

from ...errors import InputError
from .global_state import GlobalState
from .steps import BadAnswer, as_number, as_numbers


class LearnerError(InputError):
    """The user's code failed, or returned something impossible."""


class Stuck(BaseException):
    """Stops an endless loop. It is not an `Exception`, so that the user's own `except Exception` lets it through."""


class UsersCode(Protocol):
    @property
    def path(self) -> str: ...

    def explain(self, error: BaseException) -> LearnerError: ...


def call_explaining_errors(code: UsersCode, function: Callable[..., Any], *args: Any) -> Any:
    """Return `function(*args)`. If it fails, raise a LearnerError that points at the user's own line."""
    try:
        return function(*args)
    except (KeyboardInterrupt, LearnerError):
        raise
    except BadAnswer as error:
        raise LearnerError(f"{code.path}: {error}") from None
    except BaseException as error:
        raise code.explain(error) from None


class Caller:
    """Calls a user's code for one run, with that run's global state."""

    def __init__(self, code: UsersCode, state: GlobalState) -> None:
        self.code, self.path, self.state = code, code.path, state

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        self.state.activate()
        return call_explaining_errors(self.code, function, *args)

    def floats(self, function: Callable[..., Any], argument: Any, count: int) -> list[float]:
        return self.call(as_numbers, self.call(function, argument), count, _name_of(function))

    def number(self, function: Callable[..., Any], argument: Any) -> float:
        return self.call(as_number, self.call(function, argument), _name_of(function))


def _name_of(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", "a method")
