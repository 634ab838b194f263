"""Hand-drawn terrain: a line a row, a character a cell. Spaces only set the cells apart."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .things import EMPTY, PLANT, POISON, ROCK

# symbol: (thing, whether the ground is fertile)
SYMBOLS = {
    ".": (EMPTY, False),
    "#": (ROCK, False),
    "*": (PLANT, False),
    "!": (POISON, False),
    ",": (EMPTY, True),
    "+": (PLANT, True),
    "?": (POISON, True),
}


class Terrain(NamedTuple):
    things: NDArray[np.uint8]  # (rows, columns)
    fertile: NDArray[np.bool_]


def drawn_rows(drawing: str) -> list[str]:
    return [row for line in drawing.splitlines() if (row := "".join(line.split()))]


def parse_terrain(drawing: str, rows: int, columns: int) -> Terrain:
    """Read a drawing of terrain. An empty one is bare ground, and one that does not fit raises ValueError."""
    lines = drawn_rows(drawing) or ["." * columns] * rows
    if len(lines) != rows:
        raise ValueError(f"terrain has {len(lines)} rows, but rows = {rows}")
    for row, line in enumerate(lines):
        if unknown := set(line) - SYMBOLS.keys():
            raise ValueError(f"terrain row {row} has {min(unknown)!r}: use only {' '.join(SYMBOLS)}")
        if len(line) != columns:
            raise ValueError(f"terrain row {row} has {len(line)} cells, but columns = {columns}")
    codes = np.frombuffer("".join(lines).encode(), np.uint8).reshape(rows, columns)
    things, fertile = np.zeros(128, np.uint8), np.zeros(128, np.bool_)
    for symbol, meaning in SYMBOLS.items():
        things[ord(symbol)], fertile[ord(symbol)] = meaning
    return Terrain(things[codes], fertile[codes])


def draw_terrain(terrain: Terrain) -> str:
    """Return the drawing that `parse_terrain` reads back. Animals are left out."""
    symbols = np.full((6, 2), (ord("."), ord(",")), np.uint8)
    symbols[ROCK] = ord("#")
    for symbol, (thing, fertile) in SYMBOLS.items():
        symbols[thing, int(fertile)] = ord(symbol)
    codes = symbols[terrain.things, terrain.fertile.astype(np.uint8)]
    return "".join(" " * (row % 2) + " ".join(line.tobytes().decode()) + "\n" for row, line in enumerate(codes))
