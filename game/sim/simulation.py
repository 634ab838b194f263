"""What a maze run and a world run have in common. The window and every command drive `advance`."""

import copy
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Generic, Self, TypeVar

from game.sim.compiled import Array
from game.sim.history import History
from game.sim.level import Level, MazeLevel, WorldLevel
from game.sim.state import arrays_of

AnyLevel = TypeVar("AnyLevel", MazeLevel, WorldLevel)
Summary = dict[str, Any]
# Makes a user's own learner, in place of the built-in one that the level names.
LearnerFactory = Callable[..., Any]


class Simulation(ABC, Generic[AnyLevel]):
    CURVES: ClassVar[tuple[str, ...]]  # the measures that have a learning curve; the first is the usual one
    level: AnyLevel
    state: Any  # a named tuple of arrays: everything that a run remembers
    own_learner: LearnerFactory | None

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

    def warm_up(self) -> None:
        """Compile, or load from disk, what `advance` needs."""
        self.advance(0)

    def fork(self) -> Self:
        """An independent copy, with the same future."""
        return copy.deepcopy(self, {id(self.level): self.level})

    def arrays(self) -> dict[str, Array]:
        return arrays_of(self.state)

    def size(self) -> int:
        """The bytes that a fork takes, besides a user's own learner."""
        return sum(array.nbytes for array in self.arrays().values())

    def digest(self) -> str:
        digest = hashlib.sha256()
        for array in self.arrays().values():
            digest.update(array.reshape(-1).view("u1").data)
        return digest.hexdigest()[:16]


def curve(history: History, totals: Array) -> tuple[Array, Array]:
    """The end of each bucket, and its mean."""
    edges = history.edges()
    return edges[1:], totals / (edges[1:] - edges[:-1])


def start(level: Level, own_learner: LearnerFactory | None = None) -> Simulation[Any]:
    """A new run. Only the rules that this level needs are loaded."""
    if isinstance(level, MazeLevel):
        from game.sim.maze.run import MazeRun

        return MazeRun(level, own_learner)
    from game.sim.critters.run import WorldRun

    return WorldRun(level, own_learner)
