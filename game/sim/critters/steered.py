"""Critters that are moved from outside, as by Gymnasium, through the same seam as any learner."""

import numpy as np

from ..engine.kernels import kernel
from ..engine.state import Array
from ..learner import Fields
from .brains import Brains, TeamSetup


class Steered(Brains):
    actions: Array  # what each is to do in its next step

    @classmethod
    def new_memory(cls, setup: TeamSetup) -> Fields:
        return super().new_memory(setup) | {"actions": np.zeros(setup.critters, np.uint8)}

    @kernel
    def step(self, critter: int, x: Array, reward: float) -> int:
        return self.actions[critter]
