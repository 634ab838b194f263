"""All that a grid can do, as tables: what dynamic programming and the exact answers work from."""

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
    # Each is (states, directions): what comes of really going that way.
    next_states: Array
    rewards: Array
    ends: Array
    chances: Array  # (actions, directions): how likely an action is to go each way
    stands: Array  # (states,): whether the robot can take a step from there
    start: int
    discount_rate: float

    @classmethod
    def of(cls, grid: Grid, stands: Array, discount_rate: float) -> Self:
        shape = len(grid.cells), 4
        next_states, rewards, ends = np.zeros(shape, np.int32), np.zeros(shape), np.zeros(shape, np.bool_)
        _tabulate(grid, next_states, rewards, ends)
        chances = direction_chances(grid.slip)
        return cls(next_states, rewards, ends, chances, stands.ravel(), grid.start, float(discount_rate))

    def action_values(self, values: Array, states: Array | slice = EVERY_STATE) -> Array:
        """The Bellman sum for each state and action: Q(s, a) = Σ p × (r + γ × V(s′)), where V is 0 after an end."""
        later = np.where(self.ends[states], 0, values[self.next_states[states]])
        return self.by_action(self.rewards[states] + self.discount_rate * later)

    def by_action(self, by_direction: Array) -> Array:
        """Average a number for each direction over the ways that each action can go."""
        if by_direction.size <= 4 * STATES_AT_ONCE:
            return by_direction @ self.chances.T
        means = np.empty(by_direction.shape)
        for first in range(0, len(means), STATES_AT_ONCE):
            some = slice(first, first + STATES_AT_ONCE)
            np.matmul(by_direction[some], self.chances.T, out=means[some])
        return means

    def __deepcopy__(self, _memo: object) -> Self:
        return self


@compiled
def _tabulate(grid: Grid, next_states: Array, rewards: Array, ends: Array) -> None:
    for state in range(len(next_states)):
        for direction in range(4):
            next_state, reward, done = grid.move(state, direction)
            next_states[state, direction], rewards[state, direction], ends[state, direction] = next_state, reward, done
