"""The baseline: critters that act at random and learn nothing."""

import numpy as np

from ..critters.brains import Brains, ForwardPass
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

    def last_forward_pass(self, critter: int) -> ForwardPass:
        return self.forward_pass(critter, self.last_x[critter])

    def forward_pass(self, critter: int, x: Array) -> ForwardPass:
        return ForwardPass(x, None, np.zeros(ACTIONS), np.full(ACTIONS, 1 / ACTIONS))
