"""Checks on what a user's methods return."""

import math
from functools import lru_cache
from operator import index
from typing import Any

import numpy as np

from ...sim.maze.layout import Cell, neighbour
from ...sim.maze.proxies import unpack_place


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


Move = tuple[int, Cell]  # a direction, and the cell that it leads to


@lru_cache(maxsize=2**15)
def surroundings(place: int) -> tuple[Cell, list[Cell], dict[Cell, Move]]:
    """A robot's cell, its open neighbours, and the move to each."""
    row, column, ways = unpack_place(place)
    moves = [(way, neighbour((row, column), way)) for way in range(4) if ways >> way & 1]
    return (row, column), [cell for _, cell in moves], {move[1]: move for move in moves}


def as_move(answer: Any, moves: dict[Cell, Move]) -> Move:
    try:
        return moves[tuple(answer)]
    except (TypeError, KeyError):
        raise BadAnswer("choose", f"one of {list(moves)}", answer) from None
