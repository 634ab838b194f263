"""The interface of a learner in a grid or a task. `robot.py`, `agent.py` and `solver.py` are its three families."""

from dataclasses import dataclass
from functools import reduce
from math import inf
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..engine.kernels import kernel
from ..engine.state import Array, Note, record
from ..learner import Equation, Fields, Learner, Setup
from .environment import Outcome

NO_ACTION = -1


@dataclass(frozen=True)
class GridSetup(Setup):
    states: int
    actions: int
    columns: int  # 0 in a task
    room: int = 0  # for a memory that grows: its size, or 0 for the size that it starts at


class Update(NamedTuple):
    target: float
    error: float
    new_value: float


class MazeLearner(Learner):
    COUNTS_STEPS: ClassVar[bool] = False  # its values are steps to the goal, so that lower is better
    NEEDS_GRID: ClassVar[bool] = False  # it relies on rows and columns, so it cannot learn a task
    NEEDS_MODEL: ClassVar[bool] = False  # it is given the probabilities of every transition
    IS_USERS: ClassVar[bool] = False  # a user wrote it, so nothing about its numbers can be taken on trust
    HIGHLIGHT: ClassVar[str] = ""  # what `highlight` marks, for a legend

    note: Note  # what it worked out in its last step

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        note = record(
            action=int,
            options=(float, (setup.actions,)),  # its number for each action, as it chose
            numbers=(float, (len(cls.symbols()),)),
        )
        note.action = NO_ACTION
        return {"note": note}

    @kernel
    def action_count(self) -> int:
        return len(self.note.options)

    @kernel
    def check_shapes(self) -> None:
        """Check that each table has a column for every action. The compiler can then unroll the loops over them."""

    def take_step(self, env: Any, state: int) -> Outcome:
        """Choose, move and learn. Each family has its own order for those."""
        raise NotImplementedError

    @kernel
    def begin_trial(self) -> None:
        """Get ready for a new trial. The robot is back at the start."""

    @kernel
    def fewest_steps(self, state: int) -> float:
        """Return a lower bound on the steps from a state to a goal."""
        return -inf

    def take_over_from(self, other: "MazeLearner") -> None:
        """Copy whatever can be used from another learner's memory, at the start of a race."""

    def why_halted(self) -> str | None:
        """Return why the learner cannot go on, or None if it can."""
        return None

    # For a memory that grows. Kernels cannot allocate, so they stop and leave that to Python.

    @kernel
    def needs_room(self) -> bool:
        return False

    @property
    def room(self) -> int:
        return 0

    def with_more_room(self, setup: GridSetup) -> Self:
        return self

    # For the window and the API. `states` is an array of any shape.

    def values(self, states: Array) -> Array:
        """Return the learner's value for each state, or NaN where it has none."""
        raise NotImplementedError

    def policy(self, states: Array, ways: Array) -> Array:
        """Return the greedy action in each state, the first on a tie. Bit d of `ways` is set where d is safe."""
        raise NotImplementedError

    def q_values(self, states: Array) -> Array | None:
        """Return the value of each action, along one more axis, or None if the learner keeps no such values."""
        return None

    def chances(self, states: Array) -> Array | None:
        """Return the probability of each action, along one more axis, or None unless the learner learns those."""
        return None

    def highlight(self, states: Array) -> Array | None:
        """Return a strength from 0 to 1 for each state, to mark something of this learner's, such as its trace."""
        return None

    def has_generalised_to(self, states: Array) -> Array | bool:
        """Return which states it has learned something about, whether or not it has been there."""
        return False

    @kernel
    def note_numbers(self, numbers: tuple[float, ...]) -> None:
        if len(numbers) != len(self.note.numbers):
            raise ValueError("note_numbers needs one number for each symbol in braces in EQUATIONS")
        for place in range(len(numbers)):
            self.note.numbers[place] = numbers[place]

    def equations(self) -> list[Equation]:
        """Return the equations of the last update, with their numbers."""
        return self.equations_with(self.note.numbers)

    def last_update(self) -> Update | None:
        """Return what the last step's equation comes to, if it has the usual form of a step towards a target."""
        terms = [term for equation in self.equations() for term in equation.terms]
        match [term.text for term in terms], [term.value for term in terms if term.value is not None]:
            case [_, " += ", "α", " × (", "r", " + ", "γ", " × ", _, " − ", _, ")"], [old, alpha, r, gamma, later, _]:
                return Update(r + gamma * later, r + gamma * later - old, old + alpha * (r + gamma * later - old))
            case [_, " += ", "α", " × (", "G", " − ", _, ")"], [old, alpha, g, _]:
                return Update(g, g - old, old + alpha * (g - old))
        return None

    def reason(self) -> str:
        """Return a sentence that explains the last choice."""
        return ""

    def is_consistent(self) -> bool:
        return super().is_consistent() and NO_ACTION <= self.note.action < self.action_count()


def marked(states: Array, marks: Array, strengths: Array | float = 1.0) -> Array:
    """Return the greatest strength with which each of `states` is among `marks`, or 0."""
    strongest = np.zeros(max(np.max(states, initial=0), np.max(marks, initial=0)) + 1)
    np.maximum.at(strongest, marks, strengths)
    return strongest[states]


def over_actions(combine: np.ufunc, table: Array) -> Array:
    """Return `combine.reduce(table, axis=-1)`. NumPy's own is several times slower for such short rows."""
    return reduce(combine, np.moveaxis(table, -1, 0))
