"""All that a grid or a task can do, as tables: what dynamic programming and the exact answers work from."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from ..engine.kernels import compiled
from ..engine.state import Array
from .grid import Grid

EVERY_STATE = slice(None)
STATES_AT_ONCE = 4096  # for many more, NumPy would keep every core busy, and be no quicker


class Transition(NamedTuple):
    chance: float
    next_state: int
    reward: float  # its mean, where there is noise
    done: bool


def direction_chances(slip: float) -> Array:
    """Return the probability that each action goes each way, as (actions, directions)."""
    return np.array(
        [[(1 - slip, slip / 2, 0, slip / 2)[(way - action) % 4] for way in range(4)] for action in range(4)]
    )


@lru_cache(maxsize=8)
def ways_of(slip: float) -> list[list[tuple[float, int]]]:
    """Return the probability and the direction of each way that each action can go, in FrozenLake's order."""
    ways = []
    for action, chances in enumerate(direction_chances(slip).tolist()):
        directions = (action - 1) % 4, action, (action + 1) % 4
        ways.append([(chances[direction], direction) for direction in directions if chances[direction]])
    return ways


def transitions(grid: Grid, state: int) -> dict[int, list[Transition]]:
    """Return the outcomes of each action in a state. Two of them may be the same."""
    moves = [grid.move(state, direction) for direction in range(4)]
    outcomes = [(int(next_state), float(reward), bool(done)) for next_state, reward, done in moves]
    return {
        action: [Transition(chance, *outcomes[direction]) for chance, direction in ways]
        for action, ways in enumerate(ways_of(grid.slip))
    }


@dataclass(frozen=True, eq=False)
class Model:
    """From each state there are several *ways* that a step can go. In a grid, they are the four directions."""

    # Each is (states, ways): what comes of really going that way.
    next_states: Array
    rewards: Array
    ends: Array
    chances: Array  # (states, actions, ways): how likely an action is to go each way. In a grid, all states share one
    stands: Array  # (states,): whether a step can be taken from there
    starts: Array  # the states that a trial may begin in
    start_chances: Array
    discount_rate: float

    @classmethod
    def of(cls, grid: Grid, stands: Array, discount_rate: float) -> Self:
        shape = len(grid.cells), 4
        next_states, rewards, ends = np.zeros(shape, np.int32), np.zeros(shape), np.zeros(shape, np.bool_)
        _tabulate(grid, next_states, rewards, ends)
        chances, start = direction_chances(grid.slip)[None], (np.array([grid.start]), np.ones(1))
        return cls(next_states, rewards, ends, chances, stands.ravel(), *start, float(discount_rate))

    @property
    def every_action(self) -> Array:
        """(states, actions): true wherever a step can be taken."""
        return np.repeat(self.stands[:, None], self.chances.shape[1], axis=1)

    def chances_in(self, states: Array | slice) -> Array:
        return self.chances if len(self.chances) == 1 else self.chances[states]

    def action_values(self, values: Array, states: Array | slice = EVERY_STATE) -> Array:
        """The Bellman sum for each state and action: Q(s, a) = Σ p × (r + γ × V(s′)), where V is 0 after an end."""
        later = np.where(self.ends[states], 0, values[self.next_states[states]])
        return self.by_action(self.rewards[states] + self.discount_rate * later, states)

    def by_action(self, by_way: Array, states: Array | slice = EVERY_STATE) -> Array:
        """Average a number for each way over the ways that each action can go."""
        return times(self.chances_in(states), by_way)

    def __deepcopy__(self, _memo: object) -> Self:
        return self


def times(matrices: Array, vectors: Array) -> Array:
    """Multiply each state's vector by its matrix, or by the one matrix that all the states share."""
    if len(matrices) > 1:
        return np.einsum("sij,sj->si", matrices, vectors)
    products = np.empty((len(vectors), matrices.shape[1]), np.result_type(matrices, vectors))
    for first in range(0, len(vectors), STATES_AT_ONCE):
        some = slice(first, first + STATES_AT_ONCE)
        np.matmul(vectors[some], matrices[0].T, out=products[some])
    return products


@compiled
def _tabulate(grid: Grid, next_states: Array, rewards: Array, ends: Array) -> None:
    for state in range(len(next_states)):
        for direction in range(4):
            next_state, reward, done = grid.move(state, direction)
            next_states[state, direction], rewards[state, direction], ends[state, direction] = next_state, reward, done
