"""The settings that every level has."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import asdict
from functools import cache
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from pydantic import create_model, field_validator, model_validator
from pydantic.fields import FieldInfo

from ...errors import InputError
from ..challenge import Challenge
from ..learner import Learner
from ..schema import Setting, Table, setting

HUGE = 1e12  # energy and rewards stay far from overflow
RATES = (0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1)
DISCOUNTS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99)


class AddedLearner(Hashable, Protocol):
    """A user's file that holds a learner like the built-in ones."""

    @property
    def name(self) -> str: ...

    @property
    def learner_class(self) -> type[Learner]: ...


class OwnSettings(NamedTuple):
    """The settings that a user's plain class declares in `SETTINGS`, each with its default."""

    name: str  # of its file or class
    defaults: tuple[tuple[str, Any], ...]
    is_playing: bool = False  # if not, the keys are allowed, but the defaults do not apply


Addition = AddedLearner | OwnSettings


class Settings(Table):
    """A learning setting left unset takes the learner's own default."""

    KIND: ClassVar[str]  # "maze", "task" or "world"
    FAMILY: ClassVar[type[Learner]]  # the base class of its learners
    LEARNERS: ClassVar[Mapping[str, Any]]
    ADDED: ClassVar[tuple[Addition, ...]] = ()  # the users' files among those, and the settings of users' classes
    OWN: ClassVar[Mapping[str, Any]] = {}  # the defaults of the user's class that is playing

    title: str = setting("", "The level's name on screen.", live=True)
    brief: str = setting("", "A sentence or two that introduce the level.", live=True)
    seed: int = setting(0, "The seed of the random number generators.", 0, 2**63 - 1)
    learner: str = setting("", "Which built-in learner plays.")
    challenge: Challenge | None = setting(None, "The player's goal.", live=True)

    @property
    def learner_class(self) -> Any:
        return self.LEARNERS[self.learner]

    def value(self, key: str) -> Any:
        """Return a numeric setting, or the learner's default where it is unset."""
        chosen = getattr(self, key)
        if chosen is not None:
            return chosen
        return self.OWN[key] if key in self.OWN else self.learner_class.defaults().get(key, 0)

    def uses(self, key: str) -> bool:
        """Return False for a setting that only other learners read."""
        return self.learner_class.reads(key) or key in self.OWN or not self.is_for_learners(key)

    @classmethod
    def is_for_learners(cls, key: str) -> bool:
        """Return whether a setting belongs to a learner, and not to the maze or the world itself."""
        return key in cls.keys_for_learners()

    @classmethod
    @cache
    def keys_for_learners(cls) -> frozenset[str]:
        keys = {key for learner in cls.LEARNERS.values() for key in (*learner.DEFAULTS, *learner.OTHER_SETTINGS)}
        return frozenset(
            keys | {key for each in cls.ADDED if isinstance(each, OwnSettings) for key, _ in each.defaults}
        )

    @classmethod
    def has_added_learners(cls) -> bool:
        return not all(isinstance(each, OwnSettings) for each in cls.ADDED)

    @classmethod
    def adjustable(cls) -> list[str]:
        """Return the settings that the game has a slider for."""
        return [key for key in cls.model_fields if key in ("learner", "k", "seed") or cls.about(key).slider]

    @classmethod
    def adjustable_for_learners(cls) -> list[str]:
        return [key for key in cls.adjustable() if cls.is_for_learners(key)]

    @classmethod
    def with_learners(cls, files: Iterable[Addition]) -> type[Self]:
        """Return a subclass that also knows these learners and their settings. A file replaces one of the same name."""
        by_name = {
            each.name: each
            for each in (*cls.ADDED, *files)
            if isinstance(each, OwnSettings) or issubclass(each.learner_class, cls.FAMILY)
        }
        return _subclass_with(cls.__base__ if cls.ADDED else cls, tuple(by_name.values())) if by_name else cls

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Pickle cannot find a subclass from `with_learners` by its name, so it is made again."""
        if not self.ADDED:
            return super().__reduce_ex__(protocol)
        return _rebuild, (type(self).__base__, self.ADDED, self.model_dump(exclude_unset=True))

    @field_validator("learner")
    @classmethod
    def _learner_is_known(cls, name: str) -> str:
        return known_learner(name, cls.LEARNERS)

    @model_validator(mode="after")
    def _challenge_fits(self) -> Self:
        if self.challenge:
            self.challenge.check_fits(self.KIND, self.adjustable())
        return self


def numbers_in(given: Any) -> Any:
    """Split a list that is given as text, as in `--set wind=0,1,1`."""
    return given.strip("[] ").replace(",", " ").split() if isinstance(given, str) else given


def known_learner(name: str, known: Mapping[str, type[Learner]]) -> str:
    if name not in known:
        raise ValueError(f"there is no learner {name!r} for this kind of level: use {', '.join(known)}")
    return name


def with_settings_of(learners: Iterable[type[Learner]], base: type[Settings] = Settings, **fields: Any) -> Any:
    """Return a subclass of `base` that also has the settings that these learners declare in their own files."""
    for learner in learners:
        for key, declared in learner.DEFAULTS.items():
            if isinstance(declared, FieldInfo):
                about = next(item for item in declared.metadata if isinstance(item, Setting))
                fields[key] = learner.TYPES[key] | None, setting(None, **asdict(about))
    return create_model(base.__name__, __base__=base, **fields)


@cache
def _subclass_with(base: type[Settings], files: tuple[Addition, ...]) -> Any:
    added = {file.name: file.learner_class for file in files if not isinstance(file, OwnSettings)}
    own = [each for each in files if isinstance(each, OwnSettings)]
    fields = {key: field for each in own for key, field in _fields_for(each, base).items()}
    subclass = with_settings_of(added.values(), base, **fields)
    subclass.LEARNERS, subclass.ADDED = {**base.LEARNERS, **added}, files
    subclass.OWN = {key: default for each in own if each.is_playing for key, default in each.defaults}
    for name, learner in added.items():
        for key, kind in learner.TYPES.items():
            if kind in (int, float) and key not in subclass.model_fields:
                example = f'{key}: {kind.__name__} = setting(1, "What it means.", 0, 100, live=True, slider=(0, 1, 2))'
                raise InputError(f"{name}: {key} is a new setting, so declare it like this:\n    {example}")
    return subclass


def _fields_for(own: OwnSettings, base: type[Settings]) -> dict[str, Any]:
    """Declare a user's settings. One that a built-in learner has too keeps that learner's range and slider."""
    fields: dict[str, Any] = {}
    for key, default in own.defaults:
        if base.is_for_learners(key):
            continue
        if key in base.model_fields or hasattr(base, key):
            raise InputError(f"{own.name}: SETTINGS cannot have {key!r}, since the level uses that name: rename it")
        meaning = f"A setting of {own.name}."
        if isinstance(default, bool | str):
            declared = setting(None, meaning, slider=(False, True) if isinstance(default, bool) else ())
        else:
            declared = setting(None, meaning, -HUGE, HUGE, slider=_stops_around(default))
        fields[key] = type(default) | None, declared
    return fields


def _stops_around(default: float) -> tuple[float, ...]:
    if isinstance(default, int):
        return tuple(sorted({1, 2, 3, 4, 5, 8, 16, 32, *(default * times for times in (1, 2, 4))}))
    if 0 <= default <= 1:  # it is probably a rate or a probability
        return tuple(sorted({*RATES, 0.9, 0.95, 0.99, default}))
    return tuple(sorted(float(f"{default * times:.6g}") for times in (0.1, 0.2, 0.5, 1, 2, 5, 10)))


def _rebuild(base: type[Settings], files: tuple[Addition, ...], values: dict[str, Any]) -> Settings:
    return base.with_learners(files).model_validate(values)
