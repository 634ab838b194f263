"""The baseline: critters that act at random and learn nothing."""

import numpy as np

from ..critters.brains import Brains, Thought
from ..critters.things import ACTIONS
from ..engine.kernels import kernel
from ..engine.rng import below
from ..engine.state import Array


class Random(Brains):
    TITLE = "Random"
    SUMMARY = "Acts at random and learns nothing."
    RANK = 1000
    IS_THREAD_SAFE = True

    @kernel
    def step(self, critter: int, x: Array, reward: float) -> int:
        return below(ACTIONS, self.rng, critter)

    def last_thought(self, critter: int) -> Thought:
        return self.what_if(critter, self.last_x[critter])

    def what_if(self, critter: int, x: Array) -> Thought:
        return Thought(x, None, np.zeros(ACTIONS), np.full(ACTIONS, 1 / ACTIONS))
