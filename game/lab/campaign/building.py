"""From a level and a solution to the level that is run. Whatever the challenge does not allow is refused."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from ...errors import InputError
from ...levels.validation import with_settings
from ...sim.challenge import Challenge
from ...sim.critters.terrain import SYMBOLS, draw_terrain, parse_terrain
from ...sim.level import Level, MazeLevel, WorldLevel
from ...sim.maze.layout import BLOCK, FLOOR, Cell
from ...sim.schema import Setting, Table
from .solution import Piece, Solution

SomeLevel = TypeVar("SomeLevel", bound=Level)


def challenge_of(level: Level) -> Challenge:
    if not level.settings.challenge:
        raise InputError("this level has no goal")
    return level.settings.challenge


def value_of(level: Level, key: str) -> Any:
    """Of a setting with a dotted key. One that is unset has the value that the run will use."""
    if isinstance(level, MazeLevel) and key in ("k", "step_limit"):
        return getattr(level, key)
    table, name = _place_of(level, key)
    return level.settings.value(key) if table is level.settings and key != "capacity" else getattr(table, name)


def about(level: Level, key: str) -> Setting:
    table, name = _place_of(level, key)
    return table.about(name)


def _place_of(level: Level, key: str) -> tuple[Table, str]:
    """The table that holds a setting such as `groups.0.critters`, and its name there."""
    *path, name = key.split(".")
    table: Any = level.settings
    for part in path:
        inside = dict(enumerate(table)) if isinstance(table, tuple) else dict(table or {})
        table = inside.get(int(part) if isinstance(table, tuple) and part.isdecimal() else part)
        table = table if isinstance(table, Table | dict | tuple) else None
    if not (isinstance(table, Table) and name in type(table).model_fields):
        raise InputError(f"the challenge allows {key}, but this level has no such setting")
    return table, name


def built(level: SomeLevel, solution: Solution) -> SomeLevel:
    challenge = challenge_of(level)
    for key in solution.settings.keys() - set(challenge.allow):
        allowed = ", ".join(challenge.allow) or "no changes"
        raise InputError(f"this level's goal does not allow changing {key}: it allows {allowed}")
    if solution.moves and not challenge.walk:
        raise InputError("this level is not played by hand, so its solution has no moves")
    changed = with_settings(level, solution.settings) if solution.settings else level
    for key in solution.settings.keys() & challenge.choices.keys():
        _check_choice(key, value_of(changed, key), [*challenge.choices[key], value_of(level, key)])
    if not solution.pieces:
        return changed
    _check_pieces(level, challenge, solution.pieces)
    place: Any = _with_words if isinstance(changed, MazeLevel) else _with_terrain
    return place(changed, solution.pieces)


def _check_choice(key: str, value: Any, choices: list[Any]) -> None:
    """A number may also lie between two choices."""
    if value in choices:
        return
    numbers = [choice for choice in choices if isinstance(choice, int | float)]
    if not numbers:
        raise InputError(f"this level's goal allows {key} to be {', '.join(dict.fromkeys(choices))}, but not {value}")
    if value is None or not min(numbers) <= value <= max(numbers):
        raise InputError(f"this level's goal allows {key} from {min(numbers):g} to {max(numbers):g}, but not {value}")


def check_offers(level: Level) -> None:
    """For a level's author: that each choice and each piece which its challenge offers can be used."""
    challenge = challenge_of(level)
    for key in challenge.allow:
        value_of(level, key)
        for choice in challenge.choices.get(key, ()):
            with_settings(level, {key: choice})
    known = [BLOCK, FLOOR, *level.settings.cells] if isinstance(level, MazeLevel) else list(SYMBOLS)
    for word in set(challenge.pieces) - set(known):
        raise InputError(f"the challenge has the piece {word!r}, which stands for nothing: use {' '.join(known)}")


def can_take(level: Level, cell: Cell, word: str) -> bool:
    """A piece goes on plain ground. In a grid, the piece `.` instead clears a cell that only pays."""
    if not all(0 <= place < size for place, size in zip(cell, level.shape, strict=True)):
        return False
    if isinstance(level, WorldLevel):
        things, fertile = parse_terrain(level.settings.terrain, *level.shape)
        return not (things[cell] or fertile[cell])
    maze = level.maze
    if maze.solid[cell] or maze.goals[cell] or cell == maze.start:
        return False
    there = maze.vocabulary[maze.words[cell]]
    if word == FLOOR:
        return there in level.kinds and not level.kinds[there].takes_robot_away
    return there == FLOOR


def _check_pieces(level: Level, challenge: Challenge, pieces: Sequence[Piece]) -> None:
    if not challenge.pieces:
        raise InputError("this level's goal allows no pieces")
    check_offers(level)
    if len(pieces) > challenge.most_pieces:
        raise InputError(f"this level allows {challenge.most_pieces} pieces at most")
    if len({(row, column) for row, column, _ in pieces}) < len(pieces):
        raise InputError("two pieces are in one cell")
    for row, column, word in pieces:
        if word not in challenge.pieces:
            raise InputError(f"this level has no piece {word!r}: it has {' '.join(challenge.pieces)}")
        if not can_take(level, (row, column), word):
            raise InputError(f"the piece {word!r} cannot go at {row},{column}")


def _with_words(level: MazeLevel, pieces: Sequence[Piece]) -> MazeLevel:
    maze = level.maze
    words, vocabulary, blocks = maze.words.copy(), list(maze.vocabulary), np.zeros(level.shape, np.bool_)
    for row, column, word in pieces:
        if word == BLOCK:
            blocks[row, column] = True
        else:
            words[row, column] = len(vocabulary)
            vocabulary.append(word)
    changed = level.with_maze(maze.with_words(words, vocabulary).without(blocks))
    if level.safe_maze.shortest is not None and changed.safe_maze.shortest is None:
        raise InputError("that would leave no way to the flag")
    return changed


def _with_terrain(level: WorldLevel, pieces: Sequence[Piece]) -> WorldLevel:
    settings = level.settings
    terrain = parse_terrain(settings.terrain, *level.shape)
    for row, column, symbol in pieces:
        terrain.things[row, column], terrain.fertile[row, column] = SYMBOLS[symbol]
    return with_settings(level, {"terrain": draw_terrain(terrain), "rocks": settings.rocks, "plants": settings.plants})
