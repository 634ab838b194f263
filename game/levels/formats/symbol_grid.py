"""A grid of symbols whose meanings are not known yet, whether it came from text, an array or a picture."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...sim.limits import MAX_WORDS
from ...sim.maze.layout import Cell
from .characters import Grid, Line, cells_where, characters, check_size

SPACE = "space"  # the name of a blank cell
MISSING = "\0"  # what a short row lacks
DARK, LIGHT = "dark", "light"  # a picture's two main symbols
SPARE_LINES = 8  # of a table, for its headings and empty margins
QUOTES = "\"'"
_WHOLE_NUMBER = re.compile(r"([-+]?\d+)(?:[.,]0*)?(?:e[-+]?0+)?", re.IGNORECASE)


class Source(NamedTuple):
    """Where a grid's cells are in its text."""

    rows: list[Line]  # without indentation, brackets or comments
    separator: str = ""  # between the cells; none if each is one character
    step: int = 1  # characters from one such cell to the next
    first_column: int = 0  # those before it are margin or row numbers
    is_code: bool = False  # the cells are values in a list, where a bare letter would be an error


@dataclass
class SymbolGrid:
    cells: NDArray[np.int32]  # (rows, columns): each cell's place in `symbols`
    symbols: list[str]  # each of them occurs
    source: Source | None = None
    notes: list[str] = field(default_factory=list)
    is_moving_ai: bool = False

    @classmethod
    def of_spellings(cls, cells: NDArray[np.integer], spellings: Sequence[str]) -> Self:
        """`cells` has places in `spellings`, of which several may be one symbol: 1, 1.0 and "1"."""
        symbols = [symbol_for(spelling) for spelling in spellings]
        places = {symbol: place for place, symbol in enumerate(dict.fromkeys(symbols))}
        return cls(np.array([places[symbol] for symbol in symbols], np.int32)[cells], list(places))

    @classmethod
    def of_characters(cls, lines: list[Line], width: int) -> Self:
        check_size(len(lines), width)
        codes = characters(lines, width, MISSING)
        occurs = np.bincount(codes.ravel()) > 0
        spellings = [chr(code).replace("\t", "tab") for code in np.flatnonzero(occurs).tolist()]  # of unknown width
        places = np.cumsum(occurs, dtype=np.int32) - 1
        return cls.of_spellings(places[codes], spellings)

    @classmethod
    def of_words(cls, rows: Iterable[tuple[str, Sequence[str]]]) -> Self:
        """Each row comes with its name, such as "line 3", for an error."""
        places: dict[str, int] = defaultdict(count().__next__)
        table: list[NDArray[np.int32]] = []
        first_name = ""
        for name, words in rows:
            check_size(len(table) + 1, len(words), SPARE_LINES)
            if table and len(words) != len(table[0]):
                raise InputError(
                    f"{name} has {len(words)} cells, but {first_name} has {len(table[0])}: give every row as many"
                )
            first_name = first_name or name
            table.append(np.fromiter(map(places.__getitem__, words), np.int32, len(words)))
            _check_variety(len(places))
        if not places:
            raise InputError("there is nothing in it")
        return cls.of_spellings(np.stack(table), list(places))

    @classmethod
    def of_array(cls, array: NDArray[Any]) -> Self:
        values = np.unique(array)
        _check_variety(len(values))
        spellings = [value.decode("latin-1") if isinstance(value, bytes) else str(value) for value in values.tolist()]
        return cls.of_spellings(np.searchsorted(values, array), spellings)

    def part(self, rows: slice | Grid, columns: slice) -> "SymbolGrid":
        kept = SymbolGrid.of_array(self.cells[rows][:, columns])
        return SymbolGrid(kept.cells, [self.symbols[int(place)] for place in kept.symbols])

    @cached_property
    def counts(self) -> dict[str, int]:
        return dict(zip(self.symbols, np.bincount(self.cells.ravel()).tolist(), strict=True))

    def where(self, symbols: Iterable[str]) -> Grid:
        wanted = set(symbols)
        return np.array([symbol in wanted for symbol in self.symbols])[self.cells]

    def first_place(self, symbol: str) -> Cell:
        return cells_where(self.where([symbol]), most=1)[0]


def bare(spelling: str) -> str:
    """Without the spaces and quotes around it."""
    word = spelling.strip()
    is_quoted = len(word) > 1 and word[0] == word[-1] and word[0] in QUOTES
    return word[1:-1].strip() if is_quoted else word


def symbol_for(spelling: str) -> str:
    word = bare(spelling).replace("−", "-")
    if number := _WHOLE_NUMBER.fullmatch(word):
        return number[1]
    return {"": SPACE, "true": "1", "false": "0"}.get(word.lower(), word)


def _check_variety(symbols: int) -> None:
    if symbols > MAX_WORDS:
        raise InputError(f"it has over {MAX_WORDS:,} different values, which is the limit for a grid")
