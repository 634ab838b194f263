"""A child's brain. This works for any learner, because it sees only arrays with a row for each critter."""

from typing import Self

import numpy as np

from ..engine.kernels import kernel
from ..engine.rng import below, new_stream, normal
from ..engine.state import SAVED, Array, Role, Struct, arrays_of, sum_over
from .brains import Brains
from .life import INSTINCTS, LEARNING, LifeRules

Pairs = tuple[tuple[Array, Array], ...]


class Inheritance(Struct):
    """Views of one team's arrays. It holds no state of its own."""

    memories: Pairs  # the bytes of each array, and those of the same array in some brains that have never lived
    networks: Pairs  # each array of weights, and the same weights as they were at birth
    streams: Array

    @classmethod
    def of(cls, brains: Brains, templates: Brains, instincts: tuple[Array, ...]) -> Self:
        ours, fresh = (arrays_of(each, (*SAVED, Role.NOTE)) for each in (brains, templates))
        # A record, which has no rows, belongs to the whole team.
        memories = [(_rows(ours[name]).view("u1"), _rows(fresh[name]).view("u1")) for name in ours if ours[name].ndim]
        networks = zip(map(_rows, brains.network().values()), instincts, strict=True)
        return cls(memories=tuple(memories), networks=tuple(networks), streams=brains.rng)

    @kernel
    def make_brain(self, child: int, parent: int, rules: LifeRules, rng: Array) -> None:
        """Wipe all that the slot's last owner left, and then put in what the child inherits."""
        sum_over(_wipe, self.memories, child, below(len(self.memories[0][1]), rng))
        self.streams[child] = new_stream(rng)
        sum_over(_inherit, self.networks, child, parent, rules, rng)


@kernel
def _wipe(memory: tuple[Array, Array], _: int, child: int, blank: int) -> int:
    used, fresh = memory[0][child], memory[1][blank]
    for byte in range(len(used)):
        used[byte] = fresh[byte]
    return 0


@kernel
def _inherit(network: tuple[Array, Array], _: int, child: int, parent: int, rules: LifeRules, rng: Array) -> int:
    weights, at_birth = network
    for weight in range(weights.shape[1]):
        if rules.inherit == LEARNING:
            weights[child, weight] = weights[parent, weight]
        elif rules.inherit == INSTINCTS:
            at_birth[child, weight] = at_birth[parent, weight] + rules.mutation * normal(rng)
            weights[child, weight] = at_birth[child, weight]
    return 0


def instincts_of(brains: Brains, rules: LifeRules) -> tuple[Array, ...]:
    """Return a copy of a team's weights as they are now, or empty arrays where children do not inherit instincts."""
    kept = None if rules.inherit == INSTINCTS else 0
    return tuple(_rows(weights)[:kept].copy() for weights in brains.network().values())


def _rows(array: Array) -> Array:
    return array.reshape(len(array), int(np.prod(array.shape[1:])))
