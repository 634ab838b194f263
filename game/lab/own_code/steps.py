"""The calls that make up a step of each kind of user's class, and the checks on what its methods return."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from operator import index
from typing import Any

import numpy as np

from ...sim.critters.brains import NONE
from ...sim.critters.proxy import BEFORE, NOW
from ...sim.critters.things import ACTIONS as CRITTER_ACTIONS
from ...sim.engine.state import Array
from ...sim.maze.layout import COLUMN_STEP, ROW_STEP, Cell
from ...sim.maze.proxies import unpack_place

_DIRECTIONS = [tuple(way for way in range(4) if ways >> way & 1) for ways in range(16)]


class BadAnswer(Exception):
    def __init__(self, method: str, wanted: str, answer: object) -> None:
        super().__init__(f"{method}() must return {wanted}, not {repr(answer)[:80]}")


def as_action(answer: Any, actions: int, method: str) -> int:
    try:
        if 0 <= (action := index(answer)) < actions:
            return action
    except TypeError:
        pass
    raise BadAnswer(method, f"an action from 0 to {actions - 1}, such as random.randrange({actions})", answer)


def as_number(answer: Any, method: str) -> float:
    try:
        if math.isfinite(answer):
            return float(answer)
    except (TypeError, ValueError, OverflowError):
        pass
    raise BadAnswer(method, "a finite number", answer)


def as_numbers(answer: Any, count: int, method: str) -> list[float]:
    try:
        listed = answer
        if isinstance(answer, np.ndarray) and answer.ndim == 1:
            listed = answer.tolist()  # much quicker than going through the array
        elif isinstance(answer, dict):
            listed = [answer[action] for action in range(count)]
        numbers = list(map(float, listed))
        if len(numbers) == count and math.isfinite(sum(numbers)):
            return numbers
    except (TypeError, ValueError, KeyError, OverflowError):
        pass
    raise BadAnswer(method, f"{count} finite numbers", answer)


@lru_cache(maxsize=2**20)
def surroundings(place: int) -> tuple[Cell, tuple[Cell, ...], tuple[int, ...]]:
    """Return a robot's cell, its open neighbours, and the direction of each."""
    row, column, ways = unpack_place(place)
    directions = _DIRECTIONS[ways]
    return (row, column), tuple([(row + ROW_STEP[way], column + COLUMN_STEP[way]) for way in directions]), directions


def as_neighbour(answer: Any, neighbours: tuple[Cell, ...]) -> int:
    """Return the index of a robot's answer among its neighbours."""
    try:
        return neighbours.index(tuple(answer))
    except (TypeError, ValueError):
        raise BadAnswer("choose", f"one of {list(neighbours)}", answer) from None


@cache
def chooser(actions: int) -> Callable[[Any, int], int]:
    return lambda agent, state: as_action(agent.choose(state), actions, "choose")


def learn(agent: Any, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
    agent.learn(state, action, reward, next_state, done)


def learn_with_next_action(
    agent: Any, state: int, action: int, reward: float, next_state: int, next_action: int, done: bool
) -> None:
    agent.learn(state, action, reward, next_state, next_action, done)


def begin_trial(agent: Any) -> None:
    agent.begin_trial()


def walk(robot: Any, place: int) -> int:
    here, neighbours, directions = surroundings(place)
    answer = robot.choose(here, [*neighbours])
    try:
        chosen = neighbours.index(answer)  # the usual case, which is worth doing without a call
    except ValueError:
        chosen = as_neighbour(answer, neighbours)
    robot.learn(here, neighbours[chosen])
    return directions[chosen]


def predict(robot: Any, state: int, columns: int) -> float:
    return as_number(robot.prediction(divmod(state, columns)), "prediction")


def think(brain: Any, inputs: Array, q: Array, last_u: int, reward: float) -> int:
    """Let a Brain decide and learn. Each call gets its own list of inputs, which it may keep or change."""
    x = inputs[NOW].tolist()
    q[:] = as_numbers(brain.q_values(x.copy()), CRITTER_ACTIONS, "q_values")
    u = as_action(brain.decide(x.copy()), CRITTER_ACTIONS, "decide")
    if last_u != NONE:
        brain.learn(inputs[BEFORE].tolist(), last_u, reward, x)
    return u
