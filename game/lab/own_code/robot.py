"""A user's `Robot`, behind the same seam as the built-in ones."""

from typing import Any, Self

import numpy as np

from ...sim.engine.state import Array
from ...sim.learner import Equation
from ...sim.maze.layout import COLUMN_STEP, ROW_STEP, open_ways
from ...sim.maze.learner import NO_ACTION
from ...sim.maze.proxies import RobotProxy, place_of
from . import steps
from .answers import as_neighbour, surroundings
from .maze_learner import OwnMazeLearner
from .onlooker import Onlooker, side_by_side
from .users_objects import Question, UsersObjects


def _choice(robot: Any, state: int, ways: int, columns: int) -> int:
    if not ways:
        return 0
    here, neighbours, directions = surroundings(place_of(state, ways, columns))
    return directions[as_neighbour(robot.choose(here, [*neighbours]), neighbours)]


_PREDICTION = Question("prediction", 1, lambda robot, state, _, columns: steps.predict(robot, state, columns))
_CHOICE = Question("choose", 1, _choice)


class RobotOnlooker(Onlooker):
    def predictions(self, states: Array) -> Array:
        return self.ask(_PREDICTION, states)[..., 0]

    def predictions_before(self, states: Array) -> Array | None:
        before = self.ask_before(_PREDICTION, states)
        return None if before is None else before[..., 0]

    @property
    def beside(self) -> Array:
        """The state in each direction from the one that it left."""
        return self.last.state + np.array(ROW_STEP) * self.columns + COLUMN_STEP

    @property
    def options(self) -> Array:
        options, is_open = np.zeros(4), open_ways(np.array(self.last.ways, np.uint8))
        before = self.predictions_before(self.beside[is_open])
        options[is_open] = self.predictions(self.beside[is_open]) if before is None else before
        return np.nan_to_num(options)


class OwnRobot(OwnMazeLearner):
    COUNTS_STEPS = True
    OTHER_SETTINGS = ("learning_rate",)

    @classmethod
    def around(cls, user: UsersObjects, setup: Any) -> Self:
        user.make(0, cls.new_settings(setup))
        return cls(note=RobotOnlooker(user, setup), user=user)

    def proxy(self) -> Any:
        user, note = self.user, self.note
        methods = {"stepper": user.method(steps.walk), "predictor": user.method(steps.predict)}
        return user.new_proxy(RobotProxy, note=note.last, left_at=note.left_at, columns=note.columns, **methods)

    def values(self, states: Array) -> Array:
        return self.note.predictions(states)

    def policy(self, states: Array, ways: Array) -> Array:
        choices = self.note.ask(_CHOICE, states, ways)[..., 0]
        return np.nan_to_num(choices, nan=NO_ACTION).astype(int)

    def equations(self) -> list[Equation]:
        note = self.note
        if note.action == NO_ACTION:
            return []
        before = note.predictions_before(np.array(note.last.state))
        here, there = note.predictions(np.array([note.last.state, note.beside[note.action]]))
        numbers = {} if before is None else {"Pred(s) was": float(before)}
        return [] if note.failure else side_by_side(numbers | {"Pred(s) is now": here, "Pred(t)": there})

    def reason(self) -> str:
        return "Your own learner chose this move and made this update."
