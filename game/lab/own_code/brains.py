"""A user's `Brain`, one for each critter, wrapped so that a run can use it like a built-in learner."""

import random
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from ...sim.critters.brains import Brains, ForwardPass, TeamSetup
from ...sim.critters.life import GENES, INHERITANCES, INSTINCTS, RATES
from ...sim.critters.proxy import BrainsProxy
from ...sim.critters.things import ACTIONS
from ...sim.engine.callbacks import HasProxy
from ...sim.engine.state import Array
from ...sim.learner import Fields, SettingValues
from . import steps
from .calls import LearnerError
from .users_objects import UsersObjects, rates_for


class Snapshots(dict[object, UsersObjects]):
    """The copy of the Brain that was last looked at. A fork of the run starts without it."""

    def __deepcopy__(self, _memo: object) -> "Snapshots":
        return Snapshots()


class OwnBrains(Brains, HasProxy):
    EQUATIONS = {"Your learner learned from a reward of {reward}": ""}
    OTHER_SETTINGS = GENES

    learning_rate: float
    discount_rate: float
    exploitation_rate: float
    user: UsersObjects
    instincts: dict[int, Array]  # the `weights` that each was born with
    snapshots: Snapshots
    own_values: dict[str, Any]  # of the settings that the class declares

    @classmethod
    def around(cls, user: UsersObjects, setup: Any) -> Self:
        assert isinstance(setup, TeamSetup)
        fields: Fields = cls.new_memory(setup) | rates_for(cls, setup.settings)
        brains = cls(
            **fields,
            textures=setup["textures"],
            user=user,
            instincts={},
            snapshots=Snapshots(),
            own_values=user.own_values(setup.settings),
        )
        life = getattr(setup.settings, "life", None)
        for critter in range(setup.critters - setup.unborn):
            brains.make_instance(critter)
            if life and life.inherit != INHERITANCES[RATES]:
                brains.instincts[critter] = brains.weights_of(critter)
        return brains

    def make_instance(self, critter: int) -> None:
        """Make a new `Brain` in a slot. Slots are first used in order, so the lists grow by one at most."""
        stream = int(self.rng[critter])
        settings = SimpleNamespace(
            random=random.Random(stream),
            rng=np.random.default_rng(stream),
            inputs=self.last_x.shape[1] * self.textures,
            actions=ACTIONS,
            **self.own_values | {key: getattr(self, key) for key in self.OTHER_SETTINGS},
        )
        self.user.make(critter, settings)

    def templates(self, setup: TeamSetup) -> Self:
        return self.replace(**self.new_memory(setup))

    def proxy(self) -> Any:
        user, steppers = self.user, np.zeros(len(self.age), np.int64)
        for critter in range(len(user.instances)):
            steppers[critter] = user.method(steps.think, critter)

        def birth(child: int, parent: int, inherit: int, mutation: float, *genes: float) -> None:
            self.replace(**dict(zip(GENES, genes, strict=True))).make_child(child, parent, inherit, mutation)
            steppers[child] = user.method(steps.think, child)

        shared = {name: getattr(self, name) for name in (*Brains.TYPES, *GENES)}
        scratch = {"inputs": np.zeros((2, self.last_x.shape[1] * self.textures)), "q": np.zeros(ACTIONS)}
        methods = {"steppers": steppers, "birth": user.python_method("birth", birth)}
        return user.new_proxy(BrainsProxy, **shared, **scratch, **methods)

    def supervise(self, loop: Callable[..., Any], *args: Any) -> Any:
        return self.user.file.call(loop, *args)

    def make_child(self, child: int, parent: int, inherit: int, mutation: float) -> None:
        """Make a child's `Brain`, with its own rates. Anything else that it inherits goes in its `weights`."""
        self.make_instance(child)
        if inherit == RATES:
            return
        if inherit == INSTINCTS:
            at_birth = self.instincts[parent]
            rng = np.random.default_rng([int(self.rng[child]), 1])
            weights = self.instincts[child] = at_birth + rng.normal(0, mutation, at_birth.shape)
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
        """Pass on the rates that have changed.

        The others are left alone, since each critter may have inherited its own.
        """
        rates = rates_for(type(self), settings)
        self.user.update_settings({key: rate for key, rate in rates.items() if rate != getattr(self, key)})
        own_values = self.user.own_values(settings)
        self.user.update_settings({key: value for key, value in own_values.items() if key not in rates})
        return self.replace(**rates, own_values=own_values)

    def q_values(self, critter: int, inputs: Array) -> Array:
        """Return the Q-values for each row of inputs. A snapshot is asked, since asking may change a Brain."""
        key = id(self.user.instances[critter]), int(self.age[critter]), int(self.last_u[critter])
        if key not in self.snapshots:
            self.snapshots.clear()
            self.snapshots[key], _ = self.user.copy(slice(critter, critter + 1))
        snapshot = self.snapshots[key]
        return np.array([snapshot.file.floats(snapshot.instances[0].q_values, x, ACTIONS) for x in inputs.tolist()])

    def forward_pass(self, critter: int, x: Array) -> ForwardPass:
        """Return the Q-values for `x`. A user's Brain does not tell its probabilities."""
        inputs = np.eye(self.textures)[x].reshape(1, -1)
        return ForwardPass(x, None, self.q_values(critter, inputs)[0], np.zeros(ACTIONS))

    def layers(self, critter: int) -> list[Array]:
        """Return the Q-values for each input alone, which are the weights of a linear network."""
        if critter >= len(self.user.instances):  # nobody has been born in that slot
            return []
        return [self.q_values(critter, np.eye(self.last_x.shape[1] * self.textures))]

    def has_network_like(self, other: Brains) -> bool:
        return False
