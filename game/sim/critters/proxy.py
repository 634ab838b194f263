"""What stands in the compiled tick for a team of a user's `Brain`s. See engine/callbacks.py."""

from typing import Any

from ..engine.callbacks import Method, Proxy, ask, tell
from ..engine.hints import index
from ..engine.kernels import kernel
from ..engine.state import Array, Scratch
from .brains import NONE, Brains
from .things import ACTIONS

NOW, BEFORE = range(2)


class BrainsProxy(Brains, Proxy):
    learning_rate: float
    discount_rate: float
    exploitation_rate: float
    steppers: Scratch  # for each critter, the `Method` for its step
    birth: Method
    inputs: Scratch  # (2, inputs): one critter's x, NOW and BEFORE
    q: Scratch  # where it puts its Q-values

    @kernel
    def step(self, critter: int, x: Array, reward: float) -> int:
        self.one_hot(x, self.inputs[NOW])
        self.one_hot(self.last_x[critter], self.inputs[BEFORE])
        u = index(ask(self.steppers[critter], self.inputs, self.q, self.last_u[critter], reward))
        if self.last_u[critter] != NONE:
            self.age[critter] += 1
            self.notes[critter].numbers[0] = reward
        best = self.q[0]
        for action in range(ACTIONS):
            self.notes[critter].q[action] = self.q[action]
            best = max(best, self.q[action])
        self.check_for_divergence(critter, best)
        return u

    @kernel
    def one_hot(self, x: Array, inputs: Array) -> None:
        """Write `x` as one-hot inputs: for each cell, 1.0 for its texture and 0.0 for the others."""
        for each in range(len(inputs)):
            inputs[each] = 0.0
        for cell in range(len(x)):
            inputs[self.active_input(cell, x)] = 1.0

    @kernel
    def begin_life(self, child: int, parent: int, rules: Any) -> None:
        genes = self.learning_rate, self.discount_rate, self.exploitation_rate
        tell(self.birth, child, parent, rules.inherit, rules.mutation, genes[0], genes[1], genes[2])
