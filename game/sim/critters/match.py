"""A match: critters whose brains no longer learn share one meadow.

With the senses of `safe` there are only 4,096 sensations. So any learner's brain can be turned into a policy, a table
of the odds of each action in each. All of them then choose by the same rule, so their age and rates play no part.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from ..engine.kernels import compiled, kernel
from ..engine.rng import weighted
from ..engine.state import Array
from ..engine.vectors import copy_into
from ..learners.linear import Linear
from ..level import WorldLevel
from ..settings import Group, WorldSettings
from .brains import Brains, TeamSetup
from .run import WorldRun
from .things import ACTIONS

CELLS, TEXTURES = 6, 4
SENSATIONS = np.array(list(itertools.product(range(TEXTURES), repeat=CELLS)), np.uint8)
EXPLOITATION = 10  # E × age, for everyone. A greedy critter that cannot learn often turns on the spot for ever
SIDES, CRITTERS_A_SIDE, STEPS = 4, 4, 500


class Frozen(Brains):
    """Brains that follow one policy, and learn nothing."""

    odds: Array  # (sensations, actions). The team shares it, since a match has no births

    @kernel
    def step(self, critter: int, x: Array, reward: float) -> int:
        sensation = 0
        for cell in range(len(x)):
            sensation = sensation * TEXTURES + int(x[cell])
        return weighted(self.odds[sensation], self.rng, critter)


def why_not_in_arena(felt_cells: Sequence[int], textures: int) -> str:
    """Return the reason why a brain with these senses cannot play, or "" if it can."""
    if sorted(felt_cells) == list(range(1, CELLS + 1)) and textures == TEXTURES:
        return ""
    return (
        f"it feels cells {', '.join(map(str, felt_cells))} with {textures} textures, but the arena has the senses of "
        f"safe: cells 1 to {CELLS}, with {TEXTURES} textures"
    )


def policy_of(brains: Brains) -> Array:
    """Return the odds of each action in each sensation, for the first critter of a team."""
    q = np.zeros((len(SENSATIONS), ACTIONS))
    if isinstance(brains, Linear):  # as are all the built-in learners that learn
        _fill_q_values(brains, SENSATIONS, q)
    else:
        q[:] = [brains.forward_pass(0, x).q for x in SENSATIONS]
    softmax = np.exp(EXPLOITATION * (q - q.max(axis=1, keepdims=True)))
    return np.round(1 + 254 * softmax).astype(np.uint8)  # never 0, so that a critter can leave any loop


@compiled
def _fill_q_values(brains: Linear, sensations: Array, q: Array) -> None:
    for sensation in range(len(sensations)):
        copy_into(q[sensation], brains.activate(0, sensations[sensation]))


class Heat(WorldRun):
    """A world with a group for each policy. Its other settings are the defaults, which are those of `safe`."""

    def __init__(self, policies: Sequence[Array], seed: int) -> None:
        self.policies = policies
        # Spare sides are empty, so that the same compiled code serves every heat.
        groups = tuple(Group(critters=CRITTERS_A_SIDE * (side < len(policies))) for side in range(SIDES))
        super().__init__(WorldLevel(WorldSettings(learner="random", seed=seed, groups=groups)))

    def _new_brains(self, team: int, streams: Array) -> Brains:
        memory = Frozen.new_memory(TeamSetup(self.level.settings, np.random.default_rng(0), streams))
        return Frozen(**memory, textures=TEXTURES, odds=self.policies[team % len(self.policies)])

    def points(self) -> Array:
        """Return the reward that each side has earned so far, as a mean over its critters."""
        return self.world.bodies["earned"].reshape(-1, CRITTERS_A_SIDE).mean(axis=1)
