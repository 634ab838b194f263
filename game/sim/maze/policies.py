"""Policies: ways of choosing an action, given a value for each."""

from ..engine.kernels import kernel
from ..engine.rng import below, happens
from ..engine.state import Array


@kernel
def higher(one: float, other: float) -> float:
    return other if other > one else one


@kernel
def highest(values: Array) -> float:
    if len(values) == 4:  # as in a grid. The processor compares the two pairs at the same time, which is faster
        return higher(higher(values[0], values[1]), higher(values[2], values[3]))
    best = float(values[0])
    for action in range(1, len(values)):
        best = higher(best, values[action])
    return best


@kernel
def greedy(values: Array, rng: Array) -> int:
    """Return the action with the highest value. A tie is broken at random."""
    best, ties = highest(values), 0
    for action in range(len(values)):
        ties += values[action] == best
    if ties > 1:
        return action_with(best, values, below(ties, rng))
    if len(values) == 4:  # in pairs, again for speed
        first, second = 1 if values[1] > values[0] else 0, 3 if values[3] > values[2] else 2
        return second if higher(values[2], values[3]) > higher(values[0], values[1]) else first
    return action_with(best, values, 0)


@kernel
def action_with(value: float, values: Array, to_skip: int) -> int:
    """Return the first action that has this value, after skipping `to_skip` others that have it."""
    seen = passed = 0
    for action in range(len(values) - 1):
        seen += values[action] == value
        passed += seen <= to_skip
    return passed


@kernel
def epsilon_greedy(values: Array, epsilon: float, rng: Array) -> int:
    """Return a random action with probability ε, and otherwise the greedy one."""
    if happens(epsilon, rng):
        return below(len(values), rng)
    return greedy(values, rng)
