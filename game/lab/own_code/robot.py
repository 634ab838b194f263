"""A user's `Robot`, behind the same seam as the built-in ones."""

from math import nan
from typing import Any, Self

import numpy as np

from ...sim.engine.state import Array
from ...sim.learner import Equation
from ...sim.maze.layout import Cell, neighbour
from ...sim.maze.learner import NO_ACTION
from ...sim.maze.robot import Robot
from .learner_file import LearnerFile
from .maze_learner import OwnMazeLearner
from .onlooker import Onlooker, side_by_side
from .users_objects import UsersObjects

_DIRECTIONS = [[direction for direction in range(4) if ways >> direction & 1] for ways in range(16)]


def _prediction(user: UsersObjects, cell: Cell) -> float:
    return user.file.number(user.instances[0].prediction, cell)


def _choice(user: UsersObjects, place: tuple[Cell, int]) -> int:
    """The direction that it chooses, given a cell and its open ways."""
    cell, ways = place
    if not ways:
        return 0
    neighbours = [neighbour(cell, direction) for direction in _DIRECTIONS[ways]]
    choose = user.instances[0].choose
    chosen = user.file.call(choose, cell, list(neighbours))
    try:
        return _DIRECTIONS[ways][neighbours.index(tuple(chosen))]
    except (TypeError, ValueError):
        raise user.file.bad_answer(choose, f"one of {neighbours}", chosen) from None


class RobotOnlooker(Onlooker):
    cell: Cell
    ways: int

    @property
    def options(self) -> Array:
        cells = [neighbour(self.cell, direction) for direction in _DIRECTIONS[self.ways]]
        options = np.zeros(4)
        options[_DIRECTIONS[self.ways]] = self.ask_before(_prediction, cells, nan) or self.ask(_prediction, cells, nan)
        return np.nan_to_num(options)


class OwnRobot(OwnMazeLearner, Robot):
    OTHER_SETTINGS = ("learning_rate",)

    columns: Any

    @classmethod
    def around(cls, file: LearnerFile, setup: Any) -> Self:
        user = UsersObjects(file, "Robot", [cls.new_settings(setup)])
        return cls(note=RobotOnlooker(user), user=user, columns=setup.columns)

    def step(self, state: int, ways: int) -> int:
        user, note, cell = self.user, self.note, divmod(state, self.columns)
        direction = _choice(user, (cell, ways))
        user.file.call(user.instances[0].learn, cell, neighbour(cell, direction))
        note.cell, note.ways = cell, ways
        note.steps += 1
        return direction

    def fewest_steps(self, state: int) -> float:
        """Only a claim: the run checks it before it counts as a proof."""
        return _prediction(self.user, divmod(int(state), self.columns))

    def _cells(self, states: Array) -> list[Cell]:
        return [divmod(state, self.columns) for state in states.ravel().tolist()]

    def values(self, states: Array) -> Array:
        return np.reshape(self.note.ask(_prediction, self._cells(states), nan), states.shape)

    def policy(self, states: Array, ways: Array) -> Array:
        places = list(zip(self._cells(states), ways.ravel().tolist(), strict=True))
        return np.array(self.note.ask(_choice, places, NO_ACTION), int).reshape(states.shape)

    def equations(self) -> list[Equation]:
        note = self.note
        if note.action == NO_ACTION:
            return []
        before = note.ask_before(_prediction, [note.cell], nan)
        here, there = note.ask(_prediction, [note.cell, neighbour(note.cell, note.action)], nan)
        numbers = {"Pred(s) was": before[0]} if before else {}
        return [] if note.failure else side_by_side(numbers | {"Pred(s) is now": here, "Pred(t)": there})

    def reason(self) -> str:
        return "Your own learner chose this move and made this update."
