"""A user's `Robot`, behind the same seam as the built-in ones."""

import random
from copy import deepcopy
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from ...sim.engine.kernels import PlainPython
from ...sim.engine.state import Array
from ...sim.learner import SettingValues
from ...sim.maze.layout import Cell, neighbour
from ...sim.maze.robot import Robot
from .learner_file import LearnerError, LearnerFile
from .users_objects import UsersObjects, rates_for


class OwnRobot(Robot, PlainPython):
    EQUATIONS = {"{Pred(s) was}, is now {Pred(s)}; {Pred(t)}": ""}
    OTHER_SETTINGS = ("learning_rate",)

    user: UsersObjects
    shape: Any  # the maze's rows and columns

    @classmethod
    def around(cls, file: LearnerFile, setup: Any) -> Self:
        settings = SimpleNamespace(
            random=random.Random(setup["seed"]), rng=setup.generator, **rates_for(cls, setup.settings)
        )
        shape = setup.states // setup.columns, setup.columns
        return cls(**cls.new_memory(setup), user=UsersObjects(file, "Robot", [settings]), shape=shape)

    def tuned(self, settings: SettingValues) -> Self:
        self.user.update_settings(rates_for(type(self), settings))
        return self

    def pred(self, cell: Cell) -> float:
        file, prediction = self.user.file, self.user.instances[0].prediction
        answer = file.call(prediction, cell)
        if type(answer) in (float, int) and abs(answer) < 1e300:
            return answer
        return float(file.numbers(prediction, cell, ()))

    def choose(self, cell: Cell, ways: int) -> int:
        directions = [direction for direction in range(4) if ways >> direction & 1]
        neighbours = [neighbour(cell, direction) for direction in directions]
        chosen = self.user.file.call(self.user.instances[0].choose, cell, list(neighbours))
        if not isinstance(chosen, tuple) or chosen not in neighbours:
            raise LearnerError(f"{self.user.file.path}: choose() must return one of {neighbours}, not {chosen!r}")
        return directions[neighbours.index(chosen)]

    def learn(self, cell: Cell, direction: int) -> None:
        self.user.file.call(self.user.instances[0].learn, cell, neighbour(cell, direction))

    def step(self, state: int, ways: int) -> int:
        cell = divmod(state, self.shape[1])
        seen = [self.pred(neighbour(cell, way)) if ways >> way & 1 else 0 for way in range(4)]
        direction, before = self.choose(cell, ways), self.pred(cell)
        self.learn(cell, direction)
        self.note["options"], self.note["numbers"] = seen, (before, self.pred(cell), seen[direction])
        return direction

    def _cells(self, states: Array) -> list[Cell]:
        return [divmod(state, self.shape[1]) for state in states.ravel().tolist()]

    def values(self, states: Array) -> Array:
        return np.reshape([float(self.pred(cell)) for cell in self._cells(states)], states.shape)

    def policy(self, states: Array, ways: Array) -> Array:
        """Asks a copy, and puts the global dice back, so that asking changes nothing."""
        try:
            copy = deepcopy(self)
        except LearnerError:
            copy = self
        dice = random.getstate(), np.random.get_state()
        cells = zip(self._cells(states), ways.ravel().tolist(), strict=True)
        actions = [copy.choose(cell, open_ways) if open_ways else 0 for cell, open_ways in cells]
        random.setstate(dice[0])
        np.random.set_state(dice[1])
        return np.reshape(actions, states.shape)

    def reason(self) -> str:
        return "Your own learner chose this move and made this update."
