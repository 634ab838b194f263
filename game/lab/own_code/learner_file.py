"""A user's code, from a file or as a class, and errors that point at their own line."""

import inspect
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, Self

from ...errors import InputError
from ...levels.files import prefix_errors, read_limited, to_text
from ...sim.learner import Learner
from . import interface
from .calls import LearnerError, Stuck, call_explaining_errors
from .global_state import GlobalState, restore_globals
from .interface import SIGNATURES

GYMNASIUM_SCRIPT = (
    "this is a Gymnasium script with a training loop of its own, so it was not run. To watch that loop in Critter Lab, "
    "see docs/gymnasium.md. Otherwise,"
)


@contextmanager
def _neighbours_first(folder: Path) -> Iterator[None]:
    """Let a learner import the files beside it: even a `game.py`, although that is our own name in a checkout."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    ours = sys.modules.pop("game", None) if (folder / "game.py").is_file() else None
    sys.path.insert(0, str(folder))
    already_imported = set(sys.modules)
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - already_imported:  # the next run imports them again, with new variables
            if Path(vars(sys.modules[name]).get("__file__") or "/").parent == folder:
                del sys.modules[name]
        if ours:
            sys.modules["game"] = ours


@dataclass(frozen=True)
class LearnerFile:
    """A file and its text, which can be sent to another process; or a class that exists already, which cannot."""

    path: str  # or the class's name
    source: str
    given_class: type | None = None
    folder: Path | None = None  # where the file is, if not where `path` leads from the working folder

    @classmethod
    def read(cls, path: str | Path) -> Self:
        with prefix_errors(path), open(path, "rb") as file:
            return cls(str(path), to_text(read_limited(file)))

    @classmethod
    def of(cls, learner: type | str | Path) -> Self:
        if isinstance(learner, type | FunctionType):  # a function is for grading as a solver
            return cls(learner.__name__, "", learner)
        if isinstance(learner, str | Path):
            return cls.read(learner)
        name = type(learner).__name__
        raise InputError(f"a learner is a class or a file: give the class {name} itself, not an object made from it")

    def read_again(self) -> Self:
        return self.read(self.path)

    def anchored(self) -> Self:
        """Return the same file, in a form that survives a change of working folder."""
        return replace(self, folder=Path(self.path).resolve().parent)

    def __reduce__(self) -> Any:
        return type(self), (self.path, self.source, self.given_class, self.folder)

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call a function outside any run. If it fails, raise a LearnerError that points at the user's own line."""
        return call_explaining_errors(self, function, *args)

    def execute(self, code: CodeType, module: ModuleType) -> None:
        """Run the file's top level in a module. Its random numbers are the same each time."""
        folder = self.folder or Path(self.path).resolve().parent
        module.__file__ = str(folder / Path(self.path).name)
        with _neighbours_first(folder):
            GlobalState(seed=0).activate()
            try:
                self.call(exec, code, vars(module))
            finally:
                restore_globals()

    def function_named(self, name: str, parameters: str) -> Any:
        """Run the file, and return one of its functions."""
        if self.given_class:
            return self.given_class
        if name not in self.call(interface.functions_in, self.source):
            raise LearnerError(f"{self.path}: it needs a function {name}({parameters}), which returns the values")
        module = sys.modules["own_learner"] = ModuleType("own_learner")
        self.execute(self.call(compile, self.source, self.path, "exec"), module)
        if not callable(function := vars(module).get(name)):
            raise LearnerError(f"{self.path}: {name}({parameters}) must be at the top level, not inside a class")
        return function

    @cached_property
    def _classes(self) -> list[type]:
        if self.given_class:
            return [self.given_class]
        code = self.call(compile, self.source, self.path, "exec")
        if interface.is_gymnasium_script(self.source):
            raise LearnerError(f"{self.path}: {GYMNASIUM_SCRIPT} {interface.how_to_fit('Agent', self._functions)}")
        module = sys.modules["own_learner"] = ModuleType("own_learner")  # dataclasses look their module up
        try:
            self.execute(code, module)
        except LearnerError as error:
            if interface.has_all_methods(self._functions):
                raise
            kind = next((kind for kind in SIGNATURES if f"class {kind}" in self.source), "Agent")
            raise LearnerError(f"{error}\nAlso, {interface.how_to_fit(kind, self._functions)}") from None
        return list(dict.fromkeys(value for value in vars(module).values() if isinstance(value, type)))

    @property
    def _functions(self) -> list[str]:
        return list(vars(self.given_class)) if self.given_class else interface.functions_in(self.source)

    def _able(self, kind: str) -> list[type]:
        return [each for each in self._classes if all(hasattr(each, method) for method in SIGNATURES[kind])]

    def declared_settings(self) -> dict[str, Any]:
        """Return the learner's `SETTINGS`. A file that never mentions them is not run."""
        if not (self.given_class or "SETTINGS" in self.source):
            return {}
        declared: dict[str, Any] = {}
        for kind in SIGNATURES:
            for users_class in self._able(kind):
                if problem := interface.settings_problem(found := getattr(users_class, "SETTINGS", {})):
                    raise LearnerError(f"{self.path}: {problem}")
                declared |= found
        return declared

    def first_kind(self, *kinds: str) -> str:
        """Return the first of several kinds of learner that the file has, or else seems meant to have."""
        written = [each.__name__ for each in self._classes]
        able = [kind for kind in kinds if self._able(kind)]
        meant = [kind for kind in kinds if kind in written]
        usual = [kind for kind in kinds if kind != "Robot" or "prediction" in self._functions]
        return ([kind for kind in able if kind in meant] or able or meant or usual)[0]

    def class_for_a_new_run(self, kind: str) -> type:
        """Return the class to play. Each run after the first runs the file again, to get variables of its own."""
        is_used = vars(self).get("_is_used") and not self.given_class
        users_class = (replace(self) if is_used else self)._find_class(kind)
        vars(self)["_is_used"] = True
        if problem := interface.signature_problem(users_class, kind):
            raise LearnerError(f"{self.path}: {problem}")
        return users_class

    def _find_class(self, kind: str) -> type:
        """Return the class of that name, or else the only class with all the methods that is not another's base."""
        if self.given_class and issubclass(self.given_class, Learner):
            raise LearnerError(f"{self.path}: a subclass of a built-in learner must be given as a file")
        able = self._able(kind)
        able = [each for each in able if each.__name__ == kind] or able
        leaves = [each for each in able if not any(each in other.__mro__[1:] for other in able)]
        if len(leaves) == 1 or (leaves and leaves[-1].__name__ == kind):
            return leaves[-1]
        if leaves:
            names = " and ".join(each.__name__ for each in leaves)
            raise LearnerError(f"{self.path}: {names} could each be the learner: call the one to use {kind}")
        nearest = max(self._classes, key=lambda each: len(SIGNATURES[kind].keys() & dir(each)), default=None)
        missing = [method for method in SIGNATURES[kind] if not hasattr(nearest, method)]
        raise LearnerError(f"{self.path}: {interface.how_to_fit(kind, self._functions, missing)}")

    def explain(self, error: BaseException) -> LearnerError:
        """Describe an error, at the last of the user's own lines that was running."""
        if isinstance(error, Stuck):
            message = "this seems to loop for ever, so it was stopped"
        elif isinstance(error, SyntaxError):
            message = f"{type(error).__name__}: {error.msg}"
        else:
            message = f"{type(error).__name__}: {str(error)[:500]}"
        places = [(frame.f_code.co_filename, number) for frame, number in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((self.path if error.filename == "<unknown>" else error.filename or "", error.lineno or 0))
        files = self.own_files()
        for file, number in reversed(places):
            if file in files and number:
                return self.at_line(number, message, file)
        return self.at_line(0, message)

    def at_line(self, number: int, message: str, file: str = "") -> LearnerError:
        """Return an error that names and quotes a line. The number 0 stands for no line."""
        if not number:
            return LearnerError(f"{self.path}: {message}")
        lines = linecache.getlines(file) if self.given_class else self.source.split("\n")
        text = f"\n    {lines[number - 1].strip()[:200]}" if number <= len(lines) else ""
        return LearnerError(f"{self.path}, line {number}: {message}{text}")

    def own_files(self) -> set[str]:
        """Return the names of the files that hold the user's code. Each cell of a notebook counts as a file."""
        if not self.given_class:
            return {self.path}
        if isinstance(self.given_class, FunctionType):
            return {self.given_class.__code__.co_filename}
        return {method.__code__.co_filename for _, method in inspect.getmembers(self.given_class, inspect.isfunction)}
