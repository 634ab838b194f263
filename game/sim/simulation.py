"""What the runs of a maze, a task and a world have in common. The window and every command drive `advance`."""

import copy
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, Self, TypeVar, cast

from ..errors import InputError
from .engine.state import Array, Role, Struct, arrays_of
from .level import MazeLevel, TaskLevel, WorldLevel

AnyLevel = TypeVar("AnyLevel", MazeLevel, TaskLevel, WorldLevel)
Run = TypeVar("Run", bound="Simulation[Any]")
Arguments = ParamSpec("Arguments")
Edit = tuple[int, Callable[..., None], tuple[Any, ...]]  # a step, a function that changed the run, its arguments
Summary = dict[str, Any]
# Makes a user's own learner, in place of the built-in one that the level names.
LearnerFactory = Callable[..., Any]


class NoExactCopy(Exception):
    """A copy of a user's learner might behave differently from the original."""


class Recipe(NamedTuple):
    """All that is needed to make a run again by replaying it from the start."""

    start: Callable[[], "Simulation[Any]"]
    edits: tuple[Edit, ...]
    steps: int
    digest: str

    def fork(self) -> Any:
        run = self.start()
        for step, change, args in self.edits:
            run.advance(step - run.steps)
            change(run, *args)
        run.advance(self.steps - run.steps)
        if run.digest() != self.digest:
            raise InputError(
                "your learner cannot be copied exactly, and it took other steps when it was run again from the start: "
                "take its random numbers from settings.rng, and do not use the clock"
            )
        run.edits = self.edits
        return run


def edits_the_run(change: Callable[Concatenate[Run, Arguments], None]) -> Callable[Concatenate[Run, Arguments], None]:
    """Record each call of a function that changes a run from outside, so that a `Recipe` can repeat it."""

    @wraps(change)
    def record(run: Run, /, *args: Arguments.args, **named: Arguments.kwargs) -> None:
        change(run, *args, **named)
        if run.own_learner:
            run.edits += ((run.steps, partial(change, **named), args),)

    return record


class Simulation(ABC, Generic[AnyLevel]):
    CURVES: dict[str, str]  # the measures that have a curve, the usual one first, and what each goes by
    level: AnyLevel
    first_level: AnyLevel  # before any edits
    edits: tuple[Edit, ...] = ()  # recorded only with a user's own learner
    state: Struct  # everything that a run remembers
    own_learner: LearnerFactory | None
    threads: int | None = None  # the most that `advance` may use; None for one a core. No result depends on it

    @property
    @abstractmethod
    def steps(self) -> int: ...

    @property
    @abstractmethod
    def halt(self) -> str | None:
        """Why the run cannot go on, if it cannot."""

    @abstractmethod
    def advance(self, steps: int) -> None:
        """Take this many steps, or fewer if the run halts. How they are split up makes no difference."""

    @abstractmethod
    def change(self, level: AnyLevel) -> None:
        """Go on from the present state under other settings, or in an edited maze."""

    @abstractmethod
    def summary(self) -> Summary:
        """Return the measurements that `run` reports."""

    @abstractmethod
    def learning_curve(self, measure: str | None = None) -> tuple[Array, Array]:
        """Trials or steps, and one of `CURVES` at each. A trial that was cut short has no length: it is NaN."""

    @abstractmethod
    def is_consistent(self) -> bool:
        """Return whether compiled code can safely run on this state."""

    @abstractmethod
    def warm_up(self) -> None:
        """Compile, or load from disk, what `advance` needs."""

    def fork(self) -> Self:
        """Return an independent copy, with the same future."""
        snapshot = self.snapshot()
        return snapshot.fork() if isinstance(snapshot, Recipe) else snapshot

    def snapshot(self) -> Self | Recipe:
        """Return a copy; or, if a user's learner cannot be copied exactly, a recipe for making one."""
        try:
            return copy.deepcopy(self, {id(part): part for part in (self.level, self.first_level, self.edits)})
        except NoExactCopy:
            start = partial(cast(Any, type(self)), self.first_level, self.own_learner)
            return Recipe(start, self.edits, self.steps, self.digest())

    def arrays(self) -> dict[str, Array]:
        """Return the arrays that decide the run's future."""
        return arrays_of(self.state)

    def size(self) -> int:
        """Return the bytes that a fork takes, besides a user's own learner."""
        return sum(array.nbytes for array in arrays_of(self.state, list(Role)).values())

    def digest(self) -> str:
        digest = hashlib.sha256()
        for array in self.arrays().values():
            digest.update(array.reshape(-1).view("u1").data)
        return digest.hexdigest()[:16]
