"""Checks on what a user's methods return."""

import math
from functools import lru_cache
from operator import index
from typing import Any

import numpy as np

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
    raise BadAnswer(method, f"an action from 0 to {actions - 1}", answer)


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
    """A robot's cell, its open neighbours, and the direction of each."""
    row, column, ways = unpack_place(place)
    directions = _DIRECTIONS[ways]
    return (row, column), tuple([(row + ROW_STEP[way], column + COLUMN_STEP[way]) for way in directions]), directions


def as_neighbour(answer: Any, neighbours: tuple[Cell, ...]) -> int:
    """Its place among them."""
    try:
        return neighbours.index(tuple(answer))
    except (TypeError, ValueError):
        raise BadAnswer("choose", f"one of {list(neighbours)}", answer) from None
