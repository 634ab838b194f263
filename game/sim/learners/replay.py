"""The linear network, also learning from remembered steps.

A remembered step teaches more than one lesson, because the hexagon is symmetric. Its mirror image is as true
as it is; and a turn or a rest would have gone the same way from any other heading.

So many updates learn quickly, but also chase every stroke of luck. That is why η falls as the critter ages.
"""

import numpy as np

from ..critters.brains import NONE, TeamSetup
from ..critters.hexes import SYMMETRIES
from ..critters.things import ACTIONS, MOVE, REST
from ..engine.hints import assume, either, index, prefetch
from ..engine.kernels import kernel
from ..engine.rng import fill, foresee
from ..engine.state import Array, Scratch, prefetch_weights, records, within
from ..engine.vectors import highest, take
from ..learner import Fields
from ..schema import setting
from .linear import Linear

BEFORE, AFTER = range(2)
MOST_REPLAYS = 256
CROWD = 100  # so many critters' memories do not fit in the processor's cache
MIRRORED_ACTIONS = np.array([range(ACTIONS), (MOVE, 5, 4, 3, 2, 1, REST)], np.uint8)  # as it was, and in the mirror


class Replay(Linear):
    TITLE = "Replay"
    SUMMARY = "The linear network, also learning from remembered steps and their mirror images."
    RANK = 2
    THINKS_ALONE = True

    learning_rate: float = 0.08
    exploitation_rate: float = 0.005
    replays: int = setting(
        32, "Remembered steps that a critter learns from again, each step.", 0, MOST_REPLAYS,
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
    # Working space for one critter's step.
    rolls: Scratch  # for each lesson, the random numbers that pick it, mirror it and turn it
    lessons: Scratch  # the action and the reward of each
    recalled: Scratch  # (lessons, BEFORE and AFTER, touch_cells): its two states

    @classmethod
    def new_memory(cls, setup: TeamSetup) -> Fields:
        ring, pair = (setup.critters, setup["memory"]), (2, setup["touch_cells"])
        # Only whole rings of cells map onto themselves when they are mirrored or turned.
        has_whole_rings = setup["felt"] in (tuple(range(6)), tuple(range(18)))
        return super().new_memory(setup) | {
            "states": np.zeros(ring + pair, np.uint8),
            "actions": np.zeros(ring, np.uint8),
            "rewards": np.zeros(ring),
            "stored": np.zeros(setup.critters, np.int64),
            "rolls": np.zeros((MOST_REPLAYS, 3 if has_whole_rings else 1)),
            "lessons": records(MOST_REPLAYS, reward="f8", u="u4"),
            "recalled": np.zeros((MOST_REPLAYS, *pair), np.uint8),
        }

    linear_step = Linear.step  # compiled code has no super()

    @kernel
    def step(self, critter: int, x: Array, reward: float) -> int:
        if self.last_u[critter] != NONE:
            self.store(critter, x, reward)
            fill(self.rolls[: self.replays], self.rng, critter)
            for lesson in range(self.replays):
                self.recall(critter, lesson)
            eta = self.settled_rate(critter)
            for lesson in range(self.replays):
                self.replay(critter, lesson, eta)
        return self.linear_step(critter, x, reward)

    @kernel
    def step_size(self, critter: int, u: int) -> float:
        return self.held_down(self.settled_rate(critter), critter, u)

    @kernel
    def held_down(self, eta: float, critter: int, u: int) -> float:
        """Only `deep` needs to."""
        return eta

    @kernel
    def settled_rate(self, critter: int) -> float:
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
    def recall(self, critter: int, lesson: int) -> None:
        """Make a lesson of one of the remembered steps. Its rolls say which, and how to mirror and turn it."""
        rolls = self.rolls[lesson]
        slot = index(rolls[0] * min(self.stored[critter], self.memory))
        u, mirrored, turned = self.actions[critter, slot], 0, 0
        if len(rolls) > 1:
            mirrored = int(rolls[1] >= 0.5)
            turned = either(u == MOVE, 0, index(rolls[2] * 6))
        for when in (BEFORE, AFTER):
            take(self.recalled[lesson, when], self.states[critter, slot, when], SYMMETRIES[mirrored, turned])
        self.lessons[lesson].u, self.lessons[lesson].reward = MIRRORED_ACTIONS[mirrored, u], self.rewards[critter, slot]

    @kernel
    def replay(self, critter: int, lesson: int, eta: float) -> None:
        """The same update as for a live step, on a remembered one."""
        x, next_x = self.recalled[lesson, BEFORE], self.recalled[lesson, AFTER]
        u, reward = self.lessons[lesson].u, self.lessons[lesson].reward
        target = reward + self.discount_rate * highest(self.activate(critter, next_x))
        error = target - self.activate(critter, x)[u]
        self.update_weights(critter, x, u, self.held_down(eta, critter, u) * error)

    def is_consistent(self) -> bool:
        return (
            super().is_consistent()
            and within(self.states, 0, self.textures - 1)
            and within(self.actions, 0, ACTIONS - 1)
            and within(self.stored, 0, 2**62)
        )

    # For the compiler.

    @kernel
    def assume_sizes(self) -> None:
        assume(self.recalled.shape[2] == self.last_x.shape[1])

    @kernel
    def fetch_ahead(self, critter: int) -> None:
        """A copy of its dice tells which steps it will pick."""
        if len(self.age) > CROWD:
            prefetch_weights(self, critter)
            remembered = min(self.stored[critter] + 1, self.memory)
            rolls = self.rolls[: self.replays]
            foresee(rolls, self.rng[critter])
            for number in range(self.replays):
                self.fetch_slot(critter, index(rolls[number, 0] * remembered))
            self.fetch_slot(critter, self.stored[critter] % self.memory)

    @kernel
    def fetch_slot(self, critter: int, slot: int) -> None:
        states = self.states[critter, slot]
        prefetch(states, 0)
        prefetch(states, states.size - 1)
        prefetch(self.actions[critter], slot)
        prefetch(self.rewards[critter], slot)
