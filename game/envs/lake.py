"""FrozenLake's own arguments and habits, so that its tutorials run on our grid."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium.envs.toy_text import frozen_lake

from ..errors import InputError
from ..sim.engine.state import Array
from ..sim.level import MazeLevel
from ..sim.maze.layout import DIRECTION_NAMES

TIME_LIMIT = 100
_MARKED = "\x1b[41m{}\x1b[0m"


def map_named(name: str | None) -> list[str]:
    """With no name, a random one."""
    if name is None:
        return frozen_lake.generate_random_map()
    if name not in frozen_lake.MAPS:
        raise InputError(f"map_name must be {' or '.join(map(repr, frozen_lake.MAPS))}, not {name!r}")
    return frozen_lake.MAPS[name]


def rows_of(desc: Iterable[Any]) -> list[str]:
    return desc.splitlines() if isinstance(desc, str) else list(map(_row_text, desc))


def _row_text(row: Any) -> str:
    """FrozenLake's own `desc` is an array of single bytes."""
    if isinstance(row, bytes):
        return row.decode()
    return "".join(map(_row_text, row)) if isinstance(row, list | tuple | np.ndarray) else str(row)


def letters_of(level: MazeLevel) -> Array:
    """The grid as FrozenLake spells it. A solid cell is #; a wall between two cells cannot be shown."""
    letters = np.full(level.shape, b"F", "c")
    letters[level.maze.solid] = b"#"
    letters[level.cells_where(lambda kind: kind.takes_robot_away and not kind.is_prize)] = b"H"
    letters[level.maze.start] = b"S"
    letters[level.safe_maze.goals] = b"G"
    return letters


def ansi_of(level: MazeLevel, state: int, last_action: int | None) -> str:
    rows = letters_of(level).astype(str).tolist()
    row, column = level.maze.cell_of(state)
    rows[row][column] = _MARKED.format(rows[row][column])
    heading = "" if last_action is None else f"  ({DIRECTION_NAMES[last_action].title()})"
    return "\n".join([heading, *map("".join, rows)]) + "\n"
