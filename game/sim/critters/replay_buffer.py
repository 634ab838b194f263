"""A replay buffer for each critter: its latest transitions, from which it samples a minibatch at each step.

A stored transition teaches more than one thing, because the hexagon is symmetric. Its mirror image is as true as it
is, and a turn or a rest would have gone the same way from any other heading. So each sample is mirrored and rotated
at random.
"""

import numpy as np

from ..engine.hints import index, prefetch, prefetch_weights
from ..engine.kernels import kernel
from ..engine.rng import below, peek
from ..engine.state import Array, Scratch, records, within
from ..engine.vectors import take
from ..learner import Fields
from ..schema import setting
from .brains import LOOK_AHEAD, Brains, TeamSetup
from .hexes import SYMMETRIES
from .things import ACTIONS, MOVE, REST, USUAL_CELLS

BEFORE, AFTER = range(2)
MOST_REPLAYS = 256
MANY_BUFFERS = 100  # so many do not fit in the processor's cache
MIRRORED_ACTIONS = np.array([range(ACTIONS), (MOVE, 5, 4, 3, 2, 1, REST)], np.uint8)  # as it was, and in the mirror


class ReplayBuffer(Brains):
    """Subclass this beside a network, as `replay` does, to give the network a replay buffer."""

    replays: int = setting(
        32, "Remembered steps that a critter learns from again, each step.", 0, MOST_REPLAYS,
        live=True, slider=(0, 1, 2, 4, 8, 16, 32),
    )  # fmt: skip
    memory: int = setting(
        512, "How many of its latest steps a critter remembers.", 1, 100_000,
        slider=(1, 8, 32, 128, 512, 1024, 2048, 4096),
    )  # fmt: skip

    states: Array  # (critters, memory, BEFORE and AFTER, touch_cells)
    actions: Array  # (critters, memory)
    rewards: Array
    stored: Array  # how many transitions each critter has stored
    # The minibatch of the critter whose turn it is.
    batch: Scratch  # the action and the reward of each sample
    batch_states: Scratch  # (samples, BEFORE and AFTER, touch_cells)
    is_symmetric: bool  # only whole rings of cells map onto themselves when they are mirrored or rotated

    @classmethod
    def new_memory(cls, setup: TeamSetup) -> Fields:
        buffer, pair = (setup.critters, setup["memory"]), (2, setup["touch_cells"])
        return super().new_memory(setup) | {
            "states": np.zeros(buffer + pair, np.uint8),
            "actions": np.zeros(buffer, np.uint8),
            "rewards": np.zeros(buffer),
            "stored": np.zeros(setup.critters, np.int64),
            "batch": records(MOST_REPLAYS, reward="f8", u="u4"),
            "batch_states": np.zeros((MOST_REPLAYS, *pair), np.uint8),
            "is_symmetric": setup["felt"] in (tuple(range(6)), tuple(range(18))),
        }

    @kernel
    def store(self, critter: int, x: Array, reward: float) -> None:
        """Store the last transition, in place of the oldest."""
        slot = self.stored[critter] % self.memory
        self.stored[critter] += 1
        self.actions[critter, slot] = self.last_u[critter]
        self.rewards[critter, slot] = reward
        for cell in range(len(x)):
            self.states[critter, slot, BEFORE, cell] = self.last_x[critter, cell]
            self.states[critter, slot, AFTER, cell] = x[cell]

    @kernel
    def sample_batch(self, critter: int) -> None:
        """Sample `replays` transitions, and mirror and rotate each of them at random."""
        count = min(self.stored[critter], self.memory)
        for sample in range(self.replays):
            slot = below(count, self.rng, critter)
            u, mirrored, rotated = self.actions[critter, slot], 0, 0
            if self.is_symmetric:
                mirrored = below(2, self.rng, critter)
                rotated = below(6, self.rng, critter) * (u != MOVE)
            for when in (BEFORE, AFTER):
                take(self.batch_states[sample, when], self.states[critter, slot, when], SYMMETRIES[mirrored, rotated])
            self.batch[sample].u, self.batch[sample].reward = MIRRORED_ACTIONS[mirrored, u], self.rewards[critter, slot]

    @kernel
    def transition(self, sample: int) -> tuple[Array, int, float, Array]:
        """Return one sample of the minibatch: its state, action, reward and next state."""
        states = self.batch_states[sample]
        return states[BEFORE], self.batch[sample].u, self.batch[sample].reward, states[AFTER]

    def is_consistent(self) -> bool:
        return (
            super().is_consistent()
            and within(self.states, 0, self.textures - 1)
            and within(self.actions, 0, ACTIONS - 1)
            and within(self.stored, 0, 2**62)
        )

    # These change only the speed.

    @kernel
    def has_usual_sizes(self) -> bool:
        return self.last_x.shape[1] == self.batch_states.shape[2] == USUAL_CELLS

    @kernel
    def prefetch_after(self, critter: int) -> None:
        """Start loading the transitions that a later critter will sample. A large world runs three times as fast."""
        later = critter + LOOK_AHEAD
        if len(self.age) > max(MANY_BUFFERS, later):
            prefetch_weights(self, later)
            count, numbers_each = min(self.stored[later] + 1, self.memory), 3 if self.is_symmetric else 1
            for sample in range(self.replays):
                self.prefetch_slot(later, index(peek(self.rng, later, sample * numbers_each) * count))
            self.prefetch_slot(later, self.stored[later] % self.memory)

    @kernel
    def prefetch_slot(self, critter: int, slot: int) -> None:
        states = self.states[critter, slot]
        prefetch(states, 0)
        prefetch(states, states.size - 1)  # which may be in the next line of the cache
        prefetch(self.actions[critter], slot)
        prefetch(self.rewards[critter], slot)
