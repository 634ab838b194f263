"""Policies: ways of choosing an action, given a value for each."""

from ..engine.kernels import kernel
from ..engine.rng import below, happens
from ..engine.state import Array


@kernel
def highest(values: Array) -> float:
    best = values[0]
    for action in range(1, len(values)):
        best = values[action] if values[action] > best else best
    return float(best)


@kernel
def greedy(values: Array, rng: Array) -> int:
    """Return the action with the highest value. A tie is broken at random."""
    best, ties, chosen = highest(values), 0, 0
    for action in range(len(values)):
        ties += values[action] == best
        chosen = action if values[action] == best else chosen
    return action_with(best, values, below(ties, rng)) if ties > 1 else chosen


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
