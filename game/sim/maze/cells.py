"""Turns a grid's words into rules: what each cell pays, and where the robot goes next.

How each type of cell looks, and its tool in the editor, are declared in `render/maze/cell_types.py`.
"""

import re
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ..settings import MazeSettings
from ..settings.common import HUGE
from .layout import FLOOR, GOAL, LONE_FLOOR, START, Maze

END = "end"
NOWHERE = -1
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)


class GridError(InputError):
    """A grid and its settings disagree. A file's reader adds the line, from `word` or else from `key`."""

    def __init__(self, message: str, key: tuple[str, ...] = (), word: str = "", stage: int = 0) -> None:
        super().__init__(message)
        self.key, self.word, self.stage = key, word, stage


class Kind(NamedTuple):
    """The rule of a cell that is more than floor."""

    reward: float
    ends: bool = False
    destination: int = NOWHERE  # the state that it sends the robot to
    on_leaving: bool = False

    @property
    def takes_robot_away(self) -> bool:
        return self.ends or self.destination != NOWHERE

    @property
    def can_be_stood_on(self) -> bool:
        return self.on_leaving or not self.takes_robot_away

    @property
    def is_prize(self) -> bool:
        """Whether it is an exit with a positive reward, which counts as a goal."""
        return self.ends and self.reward > 0


def number_in(word: str) -> float | None:
    return float(word) if _NUMBER.fullmatch(word) else None


def kinds_in(maze: Maze, settings: MazeSettings) -> dict[str, Kind]:
    """Return the rule for each of the maze's words, except those that are only floor or a jump's destination."""
    for word in settings.cells:
        if word in (FLOOR, LONE_FLOOR, START, GOAL, "#"):
            advice = "set goal_reward" if word == GOAL else "choose another word"
            raise GridError(f"{word} has its own meaning in a grid: {advice}", ("cells", word))
    destinations = {declared.then for declared in settings.cells.values()}
    places = _places_of(maze, destinations)
    kinds = {}
    for word in maze.vocabulary:
        if declared := settings.cells.get(word):
            reward = settings.step_reward if declared.reward is None else declared.reward
            ends = declared.then is not None and declared.then.lower() == END
            destination = NOWHERE if ends or declared.then is None else _destination(places, word, declared.then)
            kinds[word] = Kind(float(reward), ends, destination, declared.pays == "leaving")
        elif (number := number_in(word)) is not None:
            if abs(number) > HUGE:
                raise GridError(f"an exit can pay at most {HUGE:g}, not {word[:40]}", word=word)
            kinds[word] = Kind(number, ends=True, on_leaving=settings.exits_pay == "leaving")
        elif word not in (FLOOR, LONE_FLOOR) and word not in destinations:
            raise GridError(_undefined(word[:40], settings), word=word)
    return kinds


def _places_of(maze: Maze, words: set[str | None]) -> dict[str, list[int]]:
    """Find the states that have each of the words, in one pass over the grid."""
    places = {word: np.flatnonzero(maze.where(word)).tolist() for word in (START, GOAL) if word in words}
    is_wanted = np.array([word in words and word not in (FLOOR, LONE_FLOOR) for word in maze.vocabulary])
    if is_wanted.any():
        states = np.flatnonzero(is_wanted[maze.words])
        for state, place in zip(states.tolist(), maze.words.ravel()[states].tolist(), strict=True):
            places.setdefault(maze.vocabulary[place], []).append(state)
    return places


def _destination(places: dict[str, list[int]], word: str, then: str) -> int:
    states = places.get(then, [])
    if len(states) != 1:
        found = f"{len(states):,} cells of the grid have" if len(states) else "no cell of the grid has"
        raise GridError(
            f"{word} sends the robot to {then!r}, but {found} that word: "
            f'write it in exactly one cell, or use then = "{START}" or then = "{END}"',
            ("cells", word, "then"),
        )
    return states[0]


def _undefined(word: str, settings: MazeSettings) -> str:
    for known in settings.cells:
        if known.lower() == word.lower():
            return f"the grid has {word!r}, but the word in [cells] is {known!r}: letter case counts"
    return (
        f"the grid has {word!r}, which is not defined: add a table [cells.{word}] with its reward, "
        "or use . for floor, # for wall, S, G or a number. Put spaces between the cells"
    )
