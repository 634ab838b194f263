"""The linear network, also learning from remembered steps.

A remembered step teaches more than one lesson, because the hexagon is symmetric. Its mirror image is as true
as it is; and a turn or a rest would have gone the same way from any other heading.

So many updates learn quickly, but also chase every stroke of luck. That is why η falls as the critter ages.
"""

import numpy as np

from ..critters.brains import NONE, TeamSetup
from ..critters.hexes import SYMMETRIES
from ..critters.things import ACTIONS, MOVE, REST
from ..engine.kernels import kernel
from ..engine.rng import below
from ..engine.state import Array, Scratch, within
from ..learner import Fields
from ..schema import setting
from .linear import Linear

BEFORE, AFTER = range(2)


class Replay(Linear):
    TITLE = "Replay"
    SUMMARY = "The linear network, also learning from remembered steps and their mirror images."
    RANK = 2
    THINKS_ALONE = True

    learning_rate: float = 0.08
    exploitation_rate: float = 0.005
    replays: int = setting(
        32, "Remembered steps that a critter learns from again, each step.", 0, 256,
        live=True, slider=(0, 1, 2, 4, 8, 16, 32),
    )  # fmt: skip
    memory: int = setting(
        512, "How many of its latest steps a critter remembers.", 1, 100_000,
        slider=(1, 8, 32, 128, 512, 1024, 2048, 4096),
    )  # fmt: skip
    settling_age: int = setting(
        500, "The age by which η has fallen to half. At 0 it never falls.", 0, 10**9,
        live=True, slider=(0, 100, 200, 500, 1000, 3000, 10_000),
    )  # fmt: skip
    # A ring of each critter's latest steps.
    states: Array  # (critters, memory, BEFORE and AFTER, touch_cells)
    actions: Array  # (critters, memory)
    rewards: Array
    stored: Array  # how many steps each has put in its ring
    recalled: Scratch  # the two states of the step being replayed
    has_whole_rings: Scratch  # only whole rings of cells map onto themselves when they are mirrored or turned

    @classmethod
    def new_memory(cls, setup: TeamSetup) -> Fields:
        ring, pair = (setup.critters, setup["memory"]), (2, setup["touch_cells"])
        return super().new_memory(setup) | {
            "states": np.zeros(ring + pair, np.uint8),
            "actions": np.zeros(ring, np.uint8),
            "rewards": np.zeros(ring),
            "stored": np.zeros(setup.critters, np.int64),
            "recalled": np.zeros(pair, np.uint8),
            "has_whole_rings": np.array([setup["felt"] in (tuple(range(6)), tuple(range(18)))]),
        }

    linear_step = Linear.step  # compiled code has no super()

    @kernel
    def step(self, critter: int, x: Array, reward: float) -> int:
        if self.last_u[critter] != NONE:
            self.store(critter, x, reward)
            for _ in range(self.replays):
                self.replay(critter, below(min(self.stored[critter], self.memory), self.rng, critter))
        return self.linear_step(critter, x, reward)

    @kernel
    def step_size(self, critter: int, u: int) -> float:
        """η / (1 + age / settling_age)"""
        if self.settling_age == 0:
            return self.learning_rate
        return self.learning_rate / (1 + float(self.age[critter]) / self.settling_age)

    @kernel
    def store(self, critter: int, x: Array, reward: float) -> None:
        """Remember the last step, in place of the oldest."""
        slot = self.stored[critter] % self.memory
        self.stored[critter] += 1
        self.actions[critter, slot] = self.last_u[critter]
        self.rewards[critter, slot] = reward
        for cell in range(len(x)):
            self.states[critter, slot, BEFORE, cell] = self.last_x[critter, cell]
            self.states[critter, slot, AFTER, cell] = x[cell]

    @kernel
    def replay(self, critter: int, slot: int) -> None:
        """The same update as for a live step, on a remembered one."""
        u = self.recall(critter, slot)
        x, next_x = self.recalled[BEFORE], self.recalled[AFTER]
        target = self.rewards[critter, slot] + self.discount_rate * self.activate(critter, next_x).max()
        error = target - self.activate(critter, x)[u]
        self.update_weights(critter, x, u, self.step_size(critter, u) * error)

    @kernel
    def recall(self, critter: int, slot: int) -> int:
        """Put a remembered step in `recalled`, mirrored and turned at random. Returns its action."""
        u, touch_cells = int(self.actions[critter, slot]), self.recalled.shape[1]
        mirrored = turned = 0
        if self.has_whole_rings[0]:
            mirrored = below(2, self.rng, critter)
            turned = below(1 if u == MOVE else 6, self.rng, critter)
        for cell in range(touch_cells):
            source = SYMMETRIES[mirrored, turned, cell]
            self.recalled[BEFORE, cell] = self.states[critter, slot, BEFORE, source]
            self.recalled[AFTER, cell] = self.states[critter, slot, AFTER, source]
        is_turn = u != MOVE and u != REST
        return 6 - u if mirrored and is_turn else u

    def is_consistent(self) -> bool:
        return (
            super().is_consistent()
            and within(self.states, 0, self.textures - 1)
            and within(self.actions, 0, ACTIONS - 1)
            and within(self.stored, 0, 2**62)
        )
