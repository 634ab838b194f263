"""Lines of text, and the grids of characters in them: what every reader works with."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...sim.limits import MAX_SIDE
from ...sim.maze.layout import Cell

Grid = NDArray[np.bool_]


class NoMaze(InputError):
    """The text is something else, such as a level's settings."""


class Line(NamedTuple):
    number: int  # in the file, from 1
    text: str


def cells_where(grid: Grid, most: int | None = None) -> list[Cell]:
    return [divmod(cell, grid.shape[1]) for cell in np.flatnonzero(grid)[:most].tolist()]


def spell(cells: list[Cell]) -> str:
    return " and ".join(f"{row},{column}" for row, column in cells)


def check_size(rows: int, columns: int, spare: int = 0) -> None:
    """`spare` is room for headings and margins that are yet to be cut off."""
    for count, name in ((rows, "rows"), (columns, "columns")):
        if count > MAX_SIDE + spare:
            raise InputError(f"the maze has {count:,} {name}, and the limit is {MAX_SIDE:,}")


def dedent(lines: list[Line]) -> list[Line]:
    """Without the indentation that all of the lines share."""
    first, *others = (line.text.rstrip() for line in lines if line.text.strip())
    margins = [text[: len(text) - len(text.lstrip())] for text in others or [first]]
    indent = len(margin := min(margins, key=len))
    if len(others) > 1 and first == first.lstrip() and len(first) == max(map(len, others)) - indent:
        lines = [Line(lines[0].number, margin + lines[0].text), *lines[1:]]  # a paste often drops the first line's
    else:
        indent = min(indent, len(first) - len(first.lstrip()))
    return [Line(number, text[indent:]) for number, text in lines]


def characters(lines: list[Line], width: int, padding: str) -> NDArray[np.uint32]:
    """The lines' code points, cut or padded to one width."""
    text = "".join(line.text[:width].ljust(width, padding) for line in lines)
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32).reshape(len(lines), width)


def classify(codes: NDArray[np.uint32], meanings: dict[str, int], unknown: int) -> NDArray[np.uint8]:
    """Each character's meaning, in either letter case."""
    table = np.full(0x10000, unknown, np.uint8)
    for symbols, meaning in meanings.items():
        table[[ord(symbol) for symbol in symbols + symbols.swapcase()]] = meaning
    return table[np.minimum(codes, 0xFFFF).astype(np.uint16)]


def complaint(lines: list[Line], bad: Grid, advice: str) -> InputError:
    """An error about the first bad character."""
    row, column = cells_where(bad, most=1)[0]
    symbol = lines[row].text[column : column + 1] or " "
    return InputError(f"line {lines[row].number}: {symbol!r}, character {column + 1} of the drawing, {advice}")
