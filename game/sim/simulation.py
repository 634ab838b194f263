"""What a maze run and a world run have in common. The window and every command drive `advance`."""

import copy
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

from .engine.state import Array, Role, Struct, arrays_of
from .level import MazeLevel, WorldLevel

AnyLevel = TypeVar("AnyLevel", MazeLevel, WorldLevel)
Summary = dict[str, Any]
# Makes a user's own learner, in place of the built-in one that the level names.
LearnerFactory = Callable[..., Any]


class Simulation(ABC, Generic[AnyLevel]):
    CURVES: dict[str, str]  # the measures that have a curve, the usual one first, and what each goes by
    level: AnyLevel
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
        """The measurements that `run` reports."""

    @abstractmethod
    def learning_curve(self, measure: str | None = None) -> tuple[Array, Array]:
        """Trials or steps, and one of `CURVES` at each. A trial that was cut short has no length: it is NaN."""

    @abstractmethod
    def is_consistent(self) -> bool:
        """Whether compiled code can safely run on this state."""

    @abstractmethod
    def warm_up(self) -> None:
        """Compile, or load from disk, what `advance` needs."""

    def fork(self) -> Self:
        """An independent copy, with the same future."""
        return copy.deepcopy(self, {id(self.level): self.level})

    def arrays(self) -> dict[str, Array]:
        """Those that decide its future."""
        return arrays_of(self.state)

    def size(self) -> int:
        """The bytes that a fork takes, besides a user's own learner."""
        return sum(array.nbytes for array in arrays_of(self.state, list(Role)).values())

    def digest(self) -> str:
        digest = hashlib.sha256()
        for array in self.arrays().values():
            digest.update(array.reshape(-1).view("u1").data)
        return digest.hexdigest()[:16]
