"""The exact value of a policy in a grid with no slip. It needs no equations, and so no scipy."""

from ..engine.state import Array
from .grid import Grid


def value_of_path(grid: Grid, actions: Array, discount_rate: float) -> float | None:
    """It is enough to walk the policy once. None if it pays for ever, with no discount."""
    state, total, discount = grid.start, 0.0, 1.0
    rewards: list[float] = []
    first_visits: dict[int, int] = {}
    while state not in first_visits:
        first_visits[state] = len(rewards)
        state, reward, done = grid.move(state, int(actions[state]))
        rewards.append(float(reward))
        total += discount * rewards[-1]
        discount *= discount_rate
        if done:
            return total
    loop = rewards[first_visits[state] :]
    if not any(loop):
        return total
    if discount_rate == 1:
        return None
    one_lap = sum(reward * discount_rate**step for step, reward in enumerate(loop))
    return total + discount * one_lap / (1 - discount_rate ** len(loop))
