"""Ways of choosing among four actions, given a value for each."""

from ..engine.kernels import kernel
from ..engine.rng import below, uniform
from ..engine.state import Array
from .learner import ACTIONS


@kernel
def highest(values: Array) -> float:
    best = values[0]
    for action in range(1, ACTIONS):
        best = values[action] if values[action] > best else best
    return best


@kernel
def greedy(values: Array, rng: Array) -> int:
    """The action with the highest value. A tie is broken at random."""
    best, ties = highest(values), 0
    for action in range(ACTIONS):
        ties += values[action] == best
    to_skip = below(ties, rng) if ties > 1 else 0
    for action in range(ACTIONS - 1):
        if values[action] == best:
            if to_skip == 0:
                return action
            to_skip -= 1
    return ACTIONS - 1


@kernel
def epsilon_greedy(values: Array, epsilon: float, rng: Array) -> int:
    """With chance ε, any action. Otherwise the best."""
    if uniform(rng) < epsilon:
        return below(ACTIONS, rng)
    return greedy(values, rng)
