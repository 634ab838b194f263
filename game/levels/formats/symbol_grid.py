"""Grids of symbols whose meanings are not known yet, and the helpers that every maze reader uses."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...sim.limits import MAX_SIDE, MAX_WORDS
from ...sim.maze.layout import Cell

Grid = NDArray[np.bool_]


class NoMazeError(InputError):
    """The text is something else, such as a level's settings."""


class Line(NamedTuple):
    number: int  # in the file, from 1
    text: str


def numbered_lines(text: str, first: int = 1) -> list[Line]:
    return [Line(number, line) for number, line in enumerate(text.split("\n"), first)]


def cells_where(grid: Grid, limit: int | None = None) -> list[Cell]:
    return [divmod(cell, grid.shape[1]) for cell in np.flatnonzero(grid)[:limit].tolist()]


def format_cells(cells: list[Cell]) -> str:
    return " and ".join(f"{row},{column}" for row, column in cells)


def check_size(rows: int, columns: int, spare: int = 0) -> None:
    """Refuse a maze that is too large. `spare` allows for headings and margins that are yet to be cut off."""
    for count, name in ((rows, "rows"), (columns, "columns")):
        if count > MAX_SIDE + spare:
            raise InputError(f"the maze has {count:,} {name}, and the limit is {MAX_SIDE:,}")


def dedent(lines: list[Line]) -> list[Line]:
    """Remove the indentation that all of the lines share."""
    first, *others = (line.text.rstrip() for line in lines if line.text.strip())
    margins = [text[: len(text) - len(text.lstrip())] for text in others or [first]]
    indent = len(margin := min(margins, key=len))
    if len(others) > 1 and first == first.lstrip() and len(first) == max(map(len, others)) - indent:
        lines = [Line(lines[0].number, margin + lines[0].text), *lines[1:]]  # a paste often drops the first line's
    else:
        indent = min(indent, len(first) - len(first.lstrip()))
    return [Line(number, text[indent:]) for number, text in lines]


def characters(lines: list[Line], width: int, padding: str) -> NDArray[np.uint32]:
    """Return the lines' code points as an array, cut or padded to one width."""
    text = "".join(line.text[:width].ljust(width, padding) for line in lines)
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32).reshape(len(lines), width)


SPACE = "space"  # the name of a blank cell
MISSING = "\0"  # what a short row lacks
DARK, LIGHT = "dark", "light"  # a picture's two main symbols
SPARE_LINES = 8  # of a table, for its headings and empty margins
_WHOLE_NUMBER = re.compile(r"([-+]?\d+)(?:[.,]0*)?(?:e[-+]?0+)?", re.IGNORECASE)


def as_text(value: object) -> str:
    """Convert a cell to text. Gymnasium keeps its maps as bytes."""
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)


@dataclass
class SymbolGrid:
    """A grid from text, an array or a picture, before its symbols have roles."""

    cells: NDArray[np.int32]  # (rows, columns): each cell's place in `symbols`
    symbols: list[str]  # each of them occurs
    line_numbers: list[int] = field(default_factory=list)  # of the rows, if they came from text
    notes: list[str] = field(default_factory=list)
    is_moving_ai: bool = False

    @classmethod
    def of_array(cls, array: NDArray[Any], spell: Callable[[Any], str] = as_text) -> Self:
        """Make a grid from an array, whose values `spell` turns into text. 1, 1.0 and "1" become one symbol."""
        values = np.unique(array)
        _check_variety(len(values))
        symbols = [symbol_for(spell(value)) for value in values.tolist()]
        places = {symbol: place for place, symbol in enumerate(dict.fromkeys(symbols))}
        cells = np.array([places[symbol] for symbol in symbols], np.int32)[np.searchsorted(values, array)]
        return cls(cells, list(places))

    @classmethod
    def of_characters(cls, lines: list[Line], width: int) -> Self:
        check_size(len(lines), width)
        # A tab has no known width, so it must not pass for a blank cell.
        grid = cls.of_array(characters(lines, width, MISSING), lambda code: chr(code).replace("\t", "tab"))
        return replace(grid, line_numbers=[line.number for line in lines])

    @classmethod
    def of_lines(cls, lines: list[Line], split: Callable[[str], Sequence[str]]) -> Self:
        """Make a grid from lines of text, which `split` divides into cells."""
        grid = cls.of_words((f"row {row} on line {number}", split(text)) for row, (number, text) in enumerate(lines))
        return replace(grid, line_numbers=[line.number for line in lines])

    @classmethod
    def of_words(cls, rows: Iterable[tuple[str, Sequence[str]]]) -> Self:
        """Make a grid from rows of words. Each row comes with a name for error messages."""
        indices, words = index_words(rows)
        return cls.of_array(indices, words.__getitem__)

    def part(self, rows: slice | Grid, columns: slice) -> Self:
        return self.of_array(self.cells[rows][:, columns], self.symbols.__getitem__)

    @cached_property
    def counts(self) -> dict[str, int]:
        return dict(zip(self.symbols, np.bincount(self.cells.ravel()).tolist(), strict=True))

    def where(self, symbols: Iterable[str]) -> Grid:
        """Return a mask of the cells that hold any of the symbols."""
        wanted = set(symbols)
        return np.array([symbol in wanted for symbol in self.symbols])[self.cells]

    def first_place(self, symbol: str) -> Cell:
        return cells_where(self.where([symbol]), limit=1)[0]


def index_words(rows: Iterable[tuple[str, Sequence[str]]]) -> tuple[NDArray[np.int32], list[str]]:
    """Return each cell's index in a list of the different words, and that list.

    Each row comes with a name for error messages, such as "line 3".
    """
    indices: dict[str, int] = defaultdict(itertools.count().__next__)
    table: list[NDArray[np.int32]] = []
    first = ""
    for name, words in rows:
        first = first or name
        check_size(len(table) + 1, len(words), SPARE_LINES)
        if table and len(words) != len(table[0]):
            raise InputError(f"{name} has {len(words)} cells, but {first} has {len(table[0])}: give every row as many")
        table.append(np.fromiter(map(indices.__getitem__, words), np.int32, len(words)))
        _check_variety(len(indices))
    if not indices:
        raise InputError("there is nothing in it")
    return np.stack(table), list(indices)


def unquoted(spelling: str) -> str:
    """Remove the spaces and quotes around a word."""
    word = spelling.strip()
    is_quoted = len(word) > 1 and word[0] == word[-1] and word[0] in "\"'"
    return word[1:-1].strip() if is_quoted else word


def symbol_for(spelling: str) -> str:
    """Return the standard spelling of a symbol, so that 1, 1.0 and True are the same."""
    word = unquoted(spelling).replace("−", "-")
    if number := _WHOLE_NUMBER.fullmatch(word):
        return number[1]
    return {"": SPACE, "true": "1", "false": "0"}.get(word.lower(), word)


def _check_variety(symbols: int) -> None:
    if symbols > MAX_WORDS:
        raise InputError(f"it has over {MAX_WORDS:,} different values, which is the limit for a grid")


def border(cells: NDArray[Any]) -> NDArray[Any]:
    """Return the values of the border's cells, clockwise from the top left."""
    if min(cells.shape) == 1:
        return cells.ravel()
    return np.concatenate([np.rot90(cells, turns)[0, :-1] for turns in range(4)])


def fills_border(cells: Grid) -> bool:
    """Return whether these cells fill the border, apart from a few gaps or marks."""
    around = border(cells)
    return min(cells.shape) > 2 and int(np.count_nonzero(~around)) <= max(2, len(around) // 5)


def border_gaps(floor: Grid) -> list[Cell]:
    """Return the first cell of each gap in the border, if the border is mostly wall."""
    is_open, places = border(floor), border(np.arange(floor.size).reshape(floor.shape))
    firsts = places[is_open & ~np.roll(is_open, 1)].tolist() if is_open.mean() <= 0.5 else []
    return [divmod(place, floor.shape[1]) for place in sorted(firsts)]
