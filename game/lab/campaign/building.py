"""From a level and a solution to the level that is run. Whatever the challenge does not allow is refused."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...levels.validation import with_settings
from ...sim.challenge import Challenge
from ...sim.critters.terrain import SYMBOLS, draw_terrain, parse_terrain
from ...sim.critters.things import EMPTY
from ...sim.level import Level, MazeLevel, WorldLevel
from ...sim.maze.layout import BLOCK, FLOOR, START
from .keys import challenge_of, value_of
from .solution import Piece, Solution
from .stops import slider_keys, stops

SomeLevel = TypeVar("SomeLevel", bound=Level)


def built(level: SomeLevel, solution: Solution) -> SomeLevel:
    challenge = challenge_of(level)
    if forbidden := solution.settings.keys() - set(challenge.allow):
        allowed = ", ".join(challenge.allow) or "no changes"
        raise InputError(f"this level's goal does not allow changing {min(forbidden)}: it allows {allowed}")
    if solution.moves and not challenge.walk:
        raise InputError("this level is not played by hand, so its solution has no moves")
    changed = with_settings(level, solution.settings) if solution.settings else level
    for key in solution.settings.keys() & challenge.choices.keys():
        _check_choice(level, changed, key)
    if not solution.pieces:
        return changed
    _check_pieces(level, challenge, solution.pieces)
    place: Any = _with_words if isinstance(changed, MazeLevel) else _with_terrain
    return place(changed, solution.pieces)


def check_could_be_played(level: Level, solution: Solution) -> None:
    """For one that earns stars to keep. Only `--set` may go past the ends of a slider that has no `choices`."""
    changed = built(level, solution)
    for key in solution.settings.keys() & set(slider_keys(level)):
        _check_choice(level, changed, key)


def _check_choice(level: Level, changed: Level, key: str) -> None:
    """It must be within its slider's reach, but a number may lie between two stops."""
    value, choices = value_of(changed, key), stops(level, level, key)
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
    _check_words(level, challenge)


def _check_words(level: Level, challenge: Challenge) -> None:
    known = [BLOCK, FLOOR, *level.settings.cells] if isinstance(level, MazeLevel) else list(SYMBOLS)
    if unknown := set(challenge.pieces) - set(known):
        word = min(unknown)
        raise InputError(f"the challenge has the piece {word!r}, which stands for nothing: use {' '.join(known)}")


def places_for(level: Level, word: str) -> NDArray[np.bool_]:
    """A piece goes on plain ground. In a grid, the piece `.` instead clears a cell that only pays."""
    if isinstance(level, WorldLevel):
        things, fertile = parse_terrain(level.settings.terrain, *level.shape)
        return (things == EMPTY) & ~fertile
    maze = level.maze
    places = level.cells_where(lambda kind: not kind.takes_robot_away) if word == FLOOR else maze.where(FLOOR)
    return places & ~(maze.solid | maze.goals | maze.where(START))


def _check_pieces(level: Level, challenge: Challenge, pieces: Sequence[Piece]) -> None:
    if not challenge.pieces:
        raise InputError("this level's goal allows no pieces")
    _check_words(level, challenge)
    if len(pieces) > challenge.most_pieces:
        raise InputError(f"this level allows {challenge.most_pieces} pieces at most")
    if len({(row, column) for row, column, _ in pieces}) < len(pieces):
        raise InputError("two pieces are in one cell")
    (rows, columns), places = level.shape, {word: places_for(level, word) for word in challenge.pieces}
    for row, column, word in pieces:
        if word not in challenge.pieces:
            raise InputError(f"this level has no piece {word!r}: it has {' '.join(challenge.pieces)}")
        if not (0 <= row < rows and 0 <= column < columns and places[word][row, column]):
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
