"""A user's code, from a file or as a class, and errors that point at their own line."""

import inspect
import linecache
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from ...errors import InputError
from ...levels.files import blaming, read_limited, to_text
from .calls import Caller, LearnerError, Stuck
from .dice import put_dice_back

__all__ = ["METHODS", "LearnerError", "LearnerFile"]

METHODS = {
    "Robot": ("choose", "learn", "prediction"),
    "Agent": ("choose", "learn", "q_values"),
    "Brain": ("decide", "learn", "q_values"),
}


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
    """A file's text, which travels with it to other processes. Or a class that exists already, which does not."""

    path: str  # or the class's name
    source: str
    given_class: type | None = None
    seed: int = 0  # for the global dice of the run that it is about to play
    folder: Path | None = None  # where the file is, if not where `path` leads from the working folder

    @classmethod
    def read(cls, path: str | Path) -> Self:
        with blaming(path), open(path, "rb") as file:
            return cls(str(path), to_text(read_limited(file)))

    @classmethod
    def of(cls, learner: type | str | Path) -> Self:
        if isinstance(learner, type):
            return cls(learner.__name__, "", learner)
        if isinstance(learner, str | Path):
            return cls.read(learner)
        name = type(learner).__name__
        raise InputError(f"a learner is a class or a file: give the class {name} itself, not an object made from it")

    def read_again(self) -> Self:
        return self.read(self.path)

    def seeded(self, seed: int) -> Self:
        """It is not loaded again."""
        twin = replace(self, seed=seed)
        vars(twin)["_classes"] = self._classes
        return twin

    def anchored(self) -> Self:
        """The same, but proof against a change of working folder."""
        return replace(self, folder=Path(self.path).resolve().parent)

    def __reduce__(self) -> Any:
        return type(self), (self.path, self.source, self.given_class, self.seed, self.folder)

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    @cached_property
    def _classes(self) -> list[type]:
        if self.given_class:
            return [self.given_class]
        module = sys.modules["own_learner"] = ModuleType("own_learner")  # dataclasses look their module up
        folder = self.folder or Path(self.path).resolve().parent
        module.__file__ = str(folder / Path(self.path).name)
        with _neighbours_first(folder):
            Caller(self, seed=0).call(lambda: exec(compile(self.source, self.path, "exec"), vars(module)))
        put_dice_back()
        return list(dict.fromkeys(value for value in vars(module).values() if isinstance(value, type)))

    def _able(self, name: str) -> list[type]:
        return [each for each in self._classes if all(hasattr(each, method) for method in METHODS[name])]

    def first_kind(self, *names: str) -> str:
        """Of several kinds of learner, the first that it has, or else seems meant to have."""
        written = [each.__name__ for each in self._classes]
        able = [name for name in names if self._able(name)]
        meant = [name for name in names if name in written]
        return ([name for name in able if name in meant] or able or meant or list(names))[0]

    def find_class(self, name: str) -> Any:
        """The class of that name, or else the only class with all of its methods that is not another's base."""
        able = self._able(name)
        able = [each for each in able if each.__name__ == name] or able
        leaves = [each for each in able if not any(each in other.__mro__[1:] for other in able)]
        if len(leaves) == 1 or (leaves and leaves[-1].__name__ == name):
            return leaves[-1]
        if leaves:
            names = " and ".join(each.__name__ for each in leaves)
            raise LearnerError(f"{self.path}: {names} could each be the learner: call the one to use {name}")
        found = self.given_class or next((each for each in self._classes if each.__name__ == name), None)
        missing = ", ".join(method for method in METHODS[name] if not hasattr(found, method))
        problem = f"but yours lacks {missing}" if found else f"with the methods {missing}"
        if not found and name != "Brain":
            other = "Robot" if name == "Agent" else "Agent"
            problem += f"; or a class {other}, with {', '.join(METHODS[other])}"
        raise LearnerError(f"{self.path}: this level needs a class {name}, {problem}")

    def explain(self, error: BaseException) -> LearnerError:
        """What went wrong, at the last of the user's own lines that was running."""
        if isinstance(error, Stuck):
            message = "this seems to loop for ever, so it was stopped"
        elif isinstance(error, SyntaxError):
            message = f"{type(error).__name__}: {error.msg}"
        else:
            message = f"{type(error).__name__}: {str(error)[:500]}"
        places = [(frame.f_code.co_filename, number) for frame, number in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 0))
        files = self.own_files()
        for file, number in reversed(places):
            if file in files and number:
                return self.at_line(number, message, file)
        return self.at_line(0, message)

    def at_line(self, number: int, message: str, file: str | None = None) -> LearnerError:
        """0 for no line. Without a `file`, the line is quoted only if there is no doubt which file it is in."""
        if not number:
            return LearnerError(f"{self.path}: {message}")
        files = [file] if file else list(self.own_files())
        lines = self.source.split("\n")
        if self.given_class:
            lines = linecache.getlines(files[0]) if len(files) == 1 else []
        text = f"\n    {lines[number - 1].strip()[:200]}" if number <= len(lines) else ""
        return LearnerError(f"{self.path}, line {number}: {message}{text}")

    def own_files(self) -> set[str]:
        """Each cell of a notebook counts as a file."""
        if not self.given_class:
            return {self.path}
        return {method.__code__.co_filename for _, method in inspect.getmembers(self.given_class, inspect.isfunction)}
