"""A user's `Brain`, one for each critter, behind the same seam as the built-in ones."""

import operator
import random
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from ...sim.critters.brains import NONE, Brains, TeamSetup, Thought
from ...sim.critters.things import ACTIONS
from ...sim.engine.kernels import PlainPython
from ...sim.engine.state import Array
from ...sim.learner import Fields, SettingValues
from .learner_file import LearnerError, LearnerFile
from .users_objects import UsersObjects, rates_for


class OwnBrains(Brains, PlainPython):
    EQUATIONS = {"Your learner learned from a reward of {reward}": ""}
    OTHER_SETTINGS = ("learning_rate", "discount_rate", "exploitation_rate")

    user: UsersObjects

    @classmethod
    def around(cls, file: LearnerFile, setup: Any) -> Self:
        assert isinstance(setup, TeamSetup)
        common: Fields = {"inputs": setup["touch_cells"] * setup["textures"], "actions": ACTIONS}
        common |= rates_for(cls, setup.settings)
        settings = [
            SimpleNamespace(random=random.Random(stream), rng=np.random.default_rng(stream), **common)
            for stream in setup.streams.tolist()
        ]
        return cls(**cls.new_memory(setup), textures=setup["textures"], user=UsersObjects(file, "Brain", settings))

    def tuned(self, settings: SettingValues) -> Self:
        self.user.update_settings(rates_for(type(self), settings))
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
