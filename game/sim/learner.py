"""What every learner declares. Each one is a file in `learners/`, and nothing else needs to know of it."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from .engine.state import SAVED, Array, Role, Struct, arrays_of, within
from .schema import default_of

Fields = dict[str, Any]
_SYMBOL = re.compile(r"\{(.*?)\}")


class SettingValues(Protocol):
    @property
    def learner_class(self) -> Any: ...

    def value(self, key: str) -> Any: ...


@dataclass(frozen=True)
class Setup:
    """What a new learner is told."""

    settings: SettingValues
    generator: np.random.Generator  # for anything that starts at random

    def __getitem__(self, key: str) -> Any:
        """Return a setting's value."""
        return self.settings.value(key)


class Term(NamedTuple):
    text: str  # a symbol such as "α", or what stands between two of them
    value: float | None = None  # the symbol's, in the last step


class Equation(NamedTuple):
    terms: list[Term]
    meaning: str


class Learner(Struct):
    """A field that is an `int` or a `float` is a setting, and is filled in from the level by its name.

    Give it a number for this learner's default, or `setting(...)` to declare one that no other learner has.
    Every other field is made by `new_memory`.
    """

    TITLE: ClassVar[str]  # its name in a heading
    SUMMARY: ClassVar[str]  # a line about it
    RANK: ClassVar[int] = 100  # lists put the lowest first
    # The update as the window shows it, and what each line means. A symbol in braces stands for a number that
    # the learner notes. It gives them to `note_numbers` in the order in which the symbols first appear.
    EQUATIONS: ClassVar[dict[str, str]] = {}
    OTHER_SETTINGS: ClassVar[tuple[str, ...]] = ()  # those that only `new_memory` reads
    UNUSED_SETTINGS: ClassVar[tuple[str, ...]] = ()  # those that it inherits but never reads, so they get no slider

    @classmethod
    def new_memory(cls, setup: Any) -> Fields:
        """Return the learner's arrays by name, as they are before any learning."""
        return {}

    @classmethod
    def create(cls, setup: Setup) -> Self:
        return cls(**cls.new_memory(setup), **cls._settings_from(setup.settings))

    def tuned(self, settings: SettingValues) -> Self:
        """Return a learner with the same arrays and other settings."""
        return self.replace(**self._settings_from(settings))

    @classmethod
    def _settings_from(cls, settings: SettingValues) -> Fields:
        return {name: kind(settings.value(name)) for name, kind in cls.TYPES.items() if kind in (int, float)}

    @classmethod
    def defaults(cls) -> dict[str, float]:
        return {name: default_of(declared) for name, declared in cls.DEFAULTS.items()}

    @classmethod
    def reads(cls, key: str) -> bool:
        return key not in cls.UNUSED_SETTINGS and (cls.TYPES.get(key) in (int, float) or key in cls.OTHER_SETTINGS)

    @classmethod
    def symbols(cls) -> list[str]:
        return list(dict.fromkeys(_SYMBOL.findall("".join(cls.EQUATIONS))))

    @classmethod
    def equations_with(cls, numbers: Array) -> list[Equation]:
        values = dict(zip(cls.symbols(), numbers.tolist(), strict=True))
        equations = []
        for line, meaning in cls.EQUATIONS.items():
            parts = _SYMBOL.split(line)  # every second one is a symbol
            terms = [Term(part, values[part] if place % 2 else None) for place, part in enumerate(parts) if part]
            equations.append(Equation(terms, meaning))
        return equations

    def is_consistent(self) -> bool:
        """Return whether compiled code can safely run on this state. A learner that keeps indices must check them."""
        for array in arrays_of(self, (*SAVED, Role.NOTE)).values():
            columns = [array[name] for name in array.dtype.names] if array.dtype.names else [array]
            if not all(within(column, -1e300, 1e300) for column in columns if column.dtype.kind == "f"):
                return False
        return True
