"""A user's own learner: a plain Python class behind the same seam as the built-in ones.

Only the command line and the Python API lead here. No level or save can.
"""

import operator
import random
from copy import deepcopy
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from ...sim.critters.brains import NONE, Brains, TeamSetup, Thought
from ...sim.critters.things import ACTIONS
from ...sim.engine.kernels import PlainPython
from ...sim.engine.state import Array
from ...sim.learner import Fields, Learner, SettingValues, Setup
from ...sim.maze.layout import Cell, neighbour
from ...sim.maze.learner import GridSetup
from ...sim.maze.robot import Robot
from .learner_file import LearnerError, LearnerFile, Wrapper


class OwnLearner(LearnerFile):
    """Makes the robot, or a team's brains, that a run asks for."""

    def __call__(self, setup: Setup) -> Any:
        kind = OwnRobot if isinstance(setup, GridSetup) else OwnBrains
        return kind.around(self, setup)


class UsersObjects(Wrapper):
    """Instances of a user's class, each with the `settings` that it was given."""

    def __init__(self, file: LearnerFile, name: str, settings: list[SimpleNamespace]) -> None:
        self.file, self.settings = file, settings
        users_class = file.find_class(name)
        self.instances = [file.call(users_class, each) for each in settings]

    def update_settings(self, rates: dict[str, float]) -> None:
        for each in self.settings:
            vars(each).update(rates)


def _rates(learner: type[Learner], settings: SettingValues) -> dict[str, float]:
    return {key: settings.value(key) for key in learner.OTHER_SETTINGS}


class OwnRobot(Robot, PlainPython):
    EQUATIONS = {"{Pred(s) was}, is now {Pred(s)}; {Pred(t)}": ""}
    OTHER_SETTINGS = ("learning_rate",)

    user: UsersObjects
    shape: Any  # the maze's rows and columns

    @classmethod
    def around(cls, file: LearnerFile, setup: Any) -> Self:
        settings = SimpleNamespace(random=random.Random(setup["seed"]), **_rates(cls, setup.settings))
        shape = setup.states // setup.columns, setup.columns
        return cls(**cls.new_memory(setup), user=UsersObjects(file, "Robot", [settings]), shape=shape)

    def tuned(self, settings: SettingValues) -> Self:
        self.user.update_settings(_rates(type(self), settings))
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


class OwnBrains(Brains, PlainPython):
    EQUATIONS = {"Your learner learned from a reward of {reward}": ""}
    OTHER_SETTINGS = ("learning_rate", "discount_rate", "exploitation_rate")

    user: UsersObjects

    @classmethod
    def around(cls, file: LearnerFile, setup: Any) -> Self:
        assert isinstance(setup, TeamSetup)
        common: Fields = {"inputs": setup["touch_cells"] * setup["textures"], "actions": ACTIONS}
        common |= _rates(cls, setup.settings)
        settings = [SimpleNamespace(random=random.Random(stream), **common) for stream in setup.streams.tolist()]
        return cls(**cls.new_memory(setup), textures=setup["textures"], user=UsersObjects(file, "Brain", settings))

    def tuned(self, settings: SettingValues) -> Self:
        self.user.update_settings(_rates(type(self), settings))
        return self

    def spelled_out(self, textures: Array) -> list[float]:
        """The exercise's inputs: for each cell, 1.0 for its texture and 0.0 for the others."""
        x = [0.0] * (len(textures) * self.textures)
        for cell, texture in enumerate(textures.tolist()):
            x[cell * self.textures + texture] = 1.0
        return x

    def activate(self, critter: int, x: Array) -> Array:
        return self.user.file.numbers(self.user.instances[critter].q_values, self.spelled_out(x), (ACTIONS,))

    def decide(self, critter: int, x: Array) -> int:
        answer = self.user.file.call(self.user.instances[critter].decide, self.spelled_out(x))
        if not (hasattr(answer, "__index__") and 0 <= operator.index(answer) < ACTIONS):
            raise LearnerError(f"{self.user.file.path}: decide() must return an action from 0 to 6, not {answer!r}")
        return operator.index(answer)

    def learn(self, critter: int, last_x: Array, last_u: int, reward: float, x: Array) -> None:
        experience = self.spelled_out(last_x), int(last_u), float(reward), self.spelled_out(x)
        self.user.file.call(self.user.instances[critter].learn, *experience)

    def step(self, critter: int, x: Array, reward: float) -> int:
        self.notes["q"][critter] = q = self.activate(critter, x)
        u = self.decide(critter, x)
        if self.last_u[critter] != NONE:
            self.learn(critter, self.last_x[critter], self.last_u[critter], reward, x)
            self.age[critter] += 1
            self.notes["numbers"][critter] = reward
        self.check_for_divergence(critter, q.max())
        return u

    def what_if(self, critter: int, x: Array) -> Thought:
        """It tells its Q-values, but not its chances."""
        return Thought(x, None, self.activate(critter, x), np.zeros(ACTIONS))

    def layers(self, critter: int) -> list[Array]:
        """The Q-values for each input alone, which are the weights of a linear network."""
        file, q_values = self.user.file, self.user.instances[critter].q_values
        inputs = np.eye(self.last_x.shape[1] * self.textures).tolist()
        return [np.array([file.numbers(q_values, x, (ACTIONS,)) for x in inputs])]

    def has_network_like(self, other: Brains) -> bool:
        return False
