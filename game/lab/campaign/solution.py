"""All that a player decides in one try. It is plain data, and the same solution always gets the same verdict."""

import tomllib
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from ...errors import InputError
from ...levels.files import blaming, to_text
from ...levels.validation import fold_key
from ...sim.challenge import MOST_MOVES, MOST_PIECES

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
        dotted: dict[str, Any] = {}
        for key, value in settings.items():
            if isinstance(value, dict) and fold_key(key) != "wiring":
                dotted |= cls._keys_are_dotted({f"{key}.{name}": item for name, item in value.items()})
            else:
                dotted[fold_key(key)] = value
        return dotted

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
        """TOML has no way to write an unset value, which `--set` calls default."""
        fields = self.model_dump(exclude_defaults=True, mode="json")
        if self.settings:
            fields["settings"] = {key: "default" if each is None else each for key, each in fields["settings"].items()}
        return tomlkit.dumps(fields)


def read_solution(path: Path) -> Solution:
    with blaming(path), path.open("rb") as file:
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
