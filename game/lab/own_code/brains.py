"""A user's `Brain`, one for each critter, behind the same seam as the built-in ones."""

import operator
import random
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from ...sim.critters.brains import NONE, Brains, TeamSetup, Thought
from ...sim.critters.life import INHERITANCES, INSTINCTS, RATES, LifeRules
from ...sim.critters.things import ACTIONS
from ...sim.engine.kernels import PlainPython
from ...sim.engine.state import Array
from ...sim.learner import Fields, SettingValues
from .learner_file import LearnerError, LearnerFile
from .users_objects import UsersObjects, rates_for


class OwnBrains(Brains, PlainPython):
    EQUATIONS = {"Your learner learned from a reward of {reward}": ""}
    OTHER_SETTINGS = ("learning_rate", "discount_rate", "exploitation_rate")

    learning_rate: float
    discount_rate: float
    exploitation_rate: float
    user: UsersObjects
    instincts: dict[int, Array]  # the `weights` that each was born with

    @classmethod
    def around(cls, file: LearnerFile, setup: Any) -> Self:
        assert isinstance(setup, TeamSetup)
        fields: Fields = cls.new_memory(setup) | rates_for(cls, setup.settings)
        brains = cls(**fields, textures=setup["textures"], user=UsersObjects(file, "Brain", []), instincts={})
        life = getattr(setup.settings, "life", None)
        for critter in range(setup.critters - setup.unborn):
            brains.make_instance(critter)
            if life and life.inherit != INHERITANCES[RATES]:
                brains.instincts[critter] = brains.weights_of(critter)
        return brains

    def make_instance(self, critter: int) -> None:
        """A new `Brain` in a slot. Slots are first used in order, so the lists grow by one at most."""
        user, stream = self.user, int(self.rng[critter])
        settings = SimpleNamespace(
            random=random.Random(stream),
            rng=np.random.default_rng(stream),
            inputs=self.last_x.shape[1] * self.textures,
            actions=ACTIONS,
            **{key: getattr(self, key) for key in self.OTHER_SETTINGS},
        )
        user.instances[critter : critter + 1] = [user.file.call(user.file.find_class("Brain"), settings)]
        user.settings[critter : critter + 1] = [settings]

    def blanks(self, setup: TeamSetup) -> Self:
        return self.replace(**self.new_memory(setup))

    def begin_life(self, child: int, parent: int, rules: LifeRules) -> None:
        """A child is a new `Brain` with its own rates. What else it inherits goes in its `weights`."""
        self.make_instance(child)
        if rules.inherit == RATES:
            return
        if rules.inherit == INSTINCTS:
            at_birth = self.instincts[parent]
            dice = np.random.default_rng([int(self.rng[child]), 1])
            weights = self.instincts[child] = at_birth + dice.normal(0, rules.mutation, at_birth.shape)
        else:
            weights = self.weights_of(parent)
        instance = self.user.instances[child]
        is_array = isinstance(getattr(instance, "weights", None), np.ndarray)
        self.user.file.call(setattr, instance, "weights", weights.copy() if is_array else weights.tolist())

    def weights_of(self, critter: int) -> Array:
        try:
            weights = self.user.instances[critter].weights
            return np.array(weights, np.float64)
        except (AttributeError, TypeError, ValueError):
            raise LearnerError(
                f"{self.user.file.path}: children here inherit weights, so a Brain must keep its own in self.weights, "
                "as an array or as lists of equal length. Or use --set life.inherit=rates"
            ) from None

    def tuned(self, settings: SettingValues) -> Self:
        """A rate that has not changed is left alone, since each critter may have inherited its own."""
        rates = rates_for(type(self), settings)
        self.user.update_settings({key: rate for key, rate in rates.items() if rate != getattr(self, key)})
        return self.replace(**rates)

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
        if critter >= len(self.user.instances):  # nobody has been born in that slot
            return []
        file, q_values = self.user.file, self.user.instances[critter].q_values
        inputs = np.eye(self.last_x.shape[1] * self.textures).tolist()
        return [np.array([file.numbers(q_values, x, (ACTIONS,)) for x in inputs])]

    def has_network_like(self, other: Brains) -> bool:
        return False
