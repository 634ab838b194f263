"""Load a user's Python file, and call into it so that a failure points at their own line."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import numpy as np

from ...errors import InputError
from ...levels.files import blaming, read_limited, to_text
from ...sim.engine.state import Array

METHODS = {"Robot": ("choose", "learn", "prediction"), "Brain": ("decide", "learn", "q_values")}


class LearnerError(InputError):
    """The user's code failed, or answered with something impossible."""


@contextmanager
def _neighbours_first(folder: Path) -> Iterator[None]:
    """A learner may import the files beside it: even a `game.py`, though that is our own name in a checkout."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    ours = sys.modules.pop("game", None) if (folder / "game.py").is_file() else None
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        if ours:
            sys.modules["game"] = ours


@dataclass(frozen=True)
class LearnerFile:
    """A file's text, which travels with it to other processes."""

    path: str
    source: str

    @classmethod
    def read(cls, path: str | Path) -> Self:
        with blaming(path), open(path, "rb") as file:
            return cls(str(path), to_text(read_limited(file)))

    def __reduce__(self) -> Any:
        return type(self), (self.path, self.source)

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    @cached_property
    def _module(self) -> ModuleType:
        module = sys.modules["own_learner"] = ModuleType("own_learner")  # dataclasses look their module up
        module.__file__ = self.path
        with _neighbours_first(Path(self.path).resolve().parent):
            self.call(lambda: exec(compile(self.source, self.path, "exec"), vars(module)))
        return module

    def find_class(self, name: str) -> Any:
        """The class of that name, or else the file's only class with all of its methods."""
        classes = [value for value in vars(self._module).values() if isinstance(value, type)]
        able = [each for each in classes if all(hasattr(each, method) for method in METHODS[name])]
        named = [each for each in able if each.__name__ == name]
        if not named and len(able) != 1:
            found = vars(self._module).get(name)
            missing = ", ".join(method for method in METHODS[name] if not hasattr(found, method))
            problem = f"but yours lacks {missing}" if found else f"with the methods {missing}"
            raise LearnerError(f"{self.path}: this level needs a class {name}, {problem}")
        return (named or able)[0]

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """Run the user's code. If it fails, point at the user's own line."""
        try:
            return function(*args)
        except (Exception, SystemExit) as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self.path]
            number = frames[-1].lineno if frames else getattr(error, "lineno", None)
            lines = self.source.split("\n")
            message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            if number and number <= len(lines):
                raise LearnerError(f"{self.path}, line {number}: {message}\n    {lines[number - 1].strip()}") from None
            raise LearnerError(f"{self.path}: {message}") from None

    def numbers(self, function: Callable[..., Any], argument: Any, shape: tuple[int, ...]) -> Array:
        answer = self.call(function, argument)
        try:
            numbers = np.asarray(answer, np.float64)
            if numbers.shape == shape and np.isfinite(numbers).all():
                return numbers
        except (TypeError, ValueError):
            pass
        wanted = f"{shape[0]} finite numbers" if shape else "a finite number"
        raise LearnerError(f"{self.path}: {function.__name__}() must return {wanted}, not {repr(answer)[:80]}")


class Wrapper:
    """Holds a user's objects, which rewinding and racing must copy."""

    file: LearnerFile

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = object.__new__(type(self))
        try:
            vars(twin).update(deepcopy(vars(self), memo))
        except Exception as error:
            raise LearnerError(f"{self.file.path}: this needs a learner that can be copied ({error})") from None
        return twin
