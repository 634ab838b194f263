"""Put an edit into a grid of symbols, in the grid's own symbols and spacing."""

import re

import numpy as np

from ...sim.maze.layout import Maze
from .legend import FLOOR, GOAL, START, WALL, Reading
from .parsed_maze import Sketch
from .symbol_grid import QUOTES, SPACE, Grid, Source, bare, cells_where

_NEW_SYMBOLS = {WALL: "#", FLOOR: ".", START: "S", GOAL: "G"}  # for a role that the grid has no symbol for
Span = tuple[int, int]


def redraw_grid(file: list[str], lines_above: int, sketch: Sketch, maze: Maze, starts: Grid, goals: Grid) -> None:
    """A grid has no thin walls, so it can show only cells that were walled in, or opened up, on every side.

    `sketch` was read from the text that follows `lines_above` lines of the file. What cannot be shown is left as it is.
    """
    reading = sketch.reading
    if not (reading and (source := reading.grid.source)) or sketch.floor is None:
        return
    if any("\n" in row.text for row in source.rows):
        return
    old = Maze.from_passages(sketch.across, sketch.down, maze.start, maze.goals)
    walls = np.where(old.exits != maze.exits, maze.solid, ~sketch.floor) & ~starts & ~goals
    if 2 * np.count_nonzero(walls == sketch.floor) > walls.size:
        return  # that is no edit: a legend has the walls and the floor the other way round
    changed = (walls == sketch.floor) | (sketch.starts != starts) | (sketch.goals != goals)
    offsets = _offsets(file, lines_above, source)
    spellings = {role: _spelling(reading, source, role) for role in _NEW_SYMBOLS}
    for row, column in reversed(cells_where(changed)):  # from the right, since a word's length may change
        is_role = {START: starts, GOAL: goals, WALL: walls, FLOOR: ~walls}
        spelling = spellings[next(role for role, cells in is_role.items() if cells[row, column])]
        if spelling is not None:
            index = lines_above + source.rows[row].number - 1
            start, end = (offsets[row] + place for place in _span(source, row, column))
            file[index] = file[index][:start].ljust(start) + spelling + file[index][end:]


def _offsets(file: list[str], lines_above: int, source: Source) -> list[int]:
    """Where each row begins in its line. One line of a list may hold several."""
    offsets, ends = [], dict[int, int]()
    for number, text in source.rows:
        offsets.append(max(0, file[lines_above + number - 1].find(text, ends.get(number, 0))))
        ends[number] = offsets[-1] + len(text)
    return offsets


def _span(source: Source, row: int, column: int) -> Span:
    """Where a cell is in its row, with its quotes but without the spaces around it."""
    if not source.separator:
        return source.step * column, source.step * column + 1
    text, column = source.rows[row].text, source.first_column + column
    if source.separator == " ":
        return list(re.finditer(r"'.'|\S+", text))[column].span()
    pieces = text.split(source.separator)
    start = sum(map(len, pieces[:column])) + column + len(pieces[column]) - len(pieces[column].lstrip())
    return start, start + len(pieces[column].strip())


def _spelling(reading: Reading, source: Source, role: str) -> str | None:
    """As the grid writes its commonest symbol with that role. None if no symbol can stand for it."""
    grid = reading.grid
    symbols = [symbol for symbol in reading.having(role) if symbol in grid.counts]
    if "%" in grid.symbols and role == FLOOR:  # Pac-Man's other floors are ghosts, and its dot is a goal
        symbols = [symbol for symbol in symbols if symbol == SPACE]
        if not symbols:
            return " "
    row, column = grid.first_place(max(symbols, key=grid.counts.__getitem__)) if symbols else (0, 0)
    example = source.rows[row].text[slice(*_span(source, row, column))]
    if symbols:
        return example
    if example[:1] in QUOTES and bare(example) != example:
        return example[0] + _NEW_SYMBOLS[role] + example[0]
    return None if source.is_code else _NEW_SYMBOLS[role]
