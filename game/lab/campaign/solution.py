"""A solution holds all that a player decides in one try. This module reads one, checks it and applies it to a level."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import tomlkit
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from ...errors import InputError
from ...levels.files import prefix_errors, to_text
from ...levels.validation import fold_key, with_settings
from ...sim.challenge import MOST_MOVES, MOST_PIECES, Challenge, flattened
from ...sim.critters.terrain import SYMBOLS, draw_terrain, parse_terrain
from ...sim.critters.things import EMPTY
from ...sim.level import Level, MazeLevel, WorldLevel
from ...sim.maze.layout import BLOCK, FLOOR, START
from .level_settings import challenge_of, slider_keys, stops, value_of

MOST_BYTES = 400_000
Piece = tuple[int, int, str]  # row, column, and the word or symbol put there


class Solution(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    level: str = ""  # a bundled level's name, or else chapter/name
    settings: dict[str, Any] = {}  # those that differ from the level's, with dotted keys
    pieces: tuple[Piece, ...] = Field(default=(), max_length=MOST_PIECES)
    seed: int = Field(default=0, ge=0, lt=2**63)  # of a try that is played by hand
    moves: str = Field(default="", max_length=MOST_MOVES)  # a digit for each action that was taken by hand

    @field_validator("settings")
    @classmethod
    def _keys_are_dotted(cls, settings: dict[str, Any]) -> dict[str, Any]:
        folded = {fold_key(key): value for key, value in settings.items()}
        wiring = {"wiring": folded.pop("wiring")} if "wiring" in folded else {}  # one setting, though it is a table
        return {fold_key(key): value for key, value in flattened(folded).items()} | wiring

    @field_validator("moves")
    @classmethod
    def _moves_are_digits(cls, moves: str) -> str:
        moves = "".join(moves.split())
        if strange := set(moves) - set("0123456"):
            raise ValueError(f"each move is a digit, not {min(strange)!r}")
        return moves

    def but(self, **changes: Any) -> "Solution":
        return self.model_copy(update=changes)

    def as_text(self) -> str:
        """Write the solution as TOML. That has no null, so an unset value is "default", as with `--set`."""
        fields = self.model_dump(exclude_defaults=True, mode="json")
        if self.settings:
            fields["settings"] = {key: "default" if each is None else each for key, each in fields["settings"].items()}
        return tomlkit.dumps(fields)


def read_solution(path: Path) -> Solution:
    with prefix_errors(path), path.open("rb") as file:
        if len(data := file.read(MOST_BYTES + 1)) > MOST_BYTES:
            raise InputError(f"a solution is at most {MOST_BYTES:,} bytes")
        try:
            table = tomllib.loads(to_text(data))
            return Solution.model_validate({fold_key(key): value for key, value in table.items()})
        except ValidationError as failure:
            error = failure.errors()[0]
            if error["type"] == "extra_forbidden":
                raise InputError(
                    f"a solution has no {error['loc'][0]!r}: it holds level, pieces, seed, moves and [settings]"
                ) from None
            raise InputError(f"{error['loc'][0]}: {error['msg'].removeprefix('Value error, ')}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not valid TOML: {error}") from None


SomeLevel = TypeVar("SomeLevel", bound=Level)


def built(level: SomeLevel, solution: Solution) -> SomeLevel:
    """Apply a solution to a level. Refuse whatever the level's challenge does not allow."""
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
    """Refuse a stored solution that the sliders could not make. Only `--set` may go past a slider's usual ends."""
    changed = built(level, solution)
    for key in solution.settings.keys() & set(slider_keys(level)):
        _check_choice(level, changed, key)


def _check_choice(level: Level, changed: Level, key: str) -> None:
    """Check that a setting is within its slider's range. A number may lie between two stops."""
    value, choices = value_of(changed, key), stops(level, level, key)
    if value in choices:
        return
    numbers = [choice for choice in choices if isinstance(choice, int | float)]
    if not numbers:
        raise InputError(f"this level's goal allows {key} to be {', '.join(dict.fromkeys(choices))}, but not {value}")
    if value is None or not min(numbers) <= value <= max(numbers):
        raise InputError(f"this level's goal allows {key} from {min(numbers):g} to {max(numbers):g}, but not {value}")


def check_offers(level: Level) -> None:
    """Check, for a level's author, that every choice and piece that its challenge offers can be used."""
    challenge = challenge_of(level)
    for key in challenge.allow:
        value_of(level, key)
        for choice in challenge.choices.get(key, ()):
            with_settings(level, {key: choice})
    if challenge.predict:
        built(level, Solution(settings=challenge.predict.change))
    _check_words(level, challenge)


def _check_words(level: Level, challenge: Challenge) -> None:
    known = [BLOCK, FLOOR, *level.settings.cells] if isinstance(level, MazeLevel) else list(SYMBOLS)
    if unknown := set(challenge.pieces) - set(known):
        word = min(unknown)
        raise InputError(f"the challenge has the piece {word!r}, which stands for nothing: use {' '.join(known)}")


def places_for(level: Level, word: str) -> NDArray[np.bool_]:
    """Return the cells where a piece may go: plain ground or, for the piece `.`, a cell that only pays."""
    if isinstance(level, WorldLevel):
        things, fertile = parse_terrain(level.settings.terrain, *level.shape)
        return (things == EMPTY) & ~fertile
    assert isinstance(level, MazeLevel)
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
    rows, columns, places = (
        level.shape[0],
        level.shape[-1],
        {word: places_for(level, word) for word in challenge.pieces},
    )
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
