"""Ways of choosing among four actions, given a value for each."""

from ..engine.hints import either, rarely
from ..engine.kernels import kernel
from ..engine.rng import below, coin_flips, happens
from ..engine.state import Array
from .learner import ACTIONS


@kernel
def higher(one: float, other: float) -> float:
    return other if other > one else one


@kernel
def highest(values: Array) -> float:
    return higher(higher(values[0], values[1]), higher(values[2], values[3]))


@kernel
def greedy(values: Array, rng: Array) -> int:
    """The action with the highest value. A tie is broken at random."""
    best, ties = highest(values), 0
    for action in range(ACTIONS):
        ties += values[action] == best
    if rarely(ties > 1):
        return action_with(best, values, below(ties, rng))
    # Two semi-finals and a final take less time than three matches in a row.
    first_winner = either(values[1] > values[0], 1, 0)
    second_winner = either(values[3] > values[2], 3, 2)
    return either(higher(values[2], values[3]) > higher(values[0], values[1]), second_winner, first_winner)


@kernel
def action_with(value: float, values: Array, to_skip: int) -> int:
    """The first action that has this value, once so many that have it have been skipped."""
    seen = passed = 0
    for action in range(ACTIONS - 1):
        seen += values[action] == value
        passed += seen <= to_skip
    return passed


@kernel
def epsilon_greedy(values: Array, epsilon: float, rng: Array) -> int:
    """With chance ε, any action. Otherwise the best."""
    if happens(epsilon, rng):
        return coin_flips(2, rng)
    return greedy(values, rng)
