"""From a grid whose symbols have their roles to a sketch, in which each wall is a whole cell."""

import math
from typing import Any

import numpy as np

from ...sim.limits import MAX_UNKNOWN_SYMBOLS
from ...sim.maze import layout
from . import border
from .characters import Grid, NoMaze, check_size
from .legend import CLIFF, EXIT, GOAL, PIT, START, WALL, Reading, UnknownSymbols
from .sketch import Sketch
from .symbol_grid import MISSING

WORDS = {PIT: "H", CLIFF: "C"}  # as a level's grid would have them
CLIFF_REWARD = -100
# A FrozenLake map means what it does in Gymnasium.
LAKE_SETTINGS = {
    "step_reward": 0, "goal_reward": 1, "slip": 2 / 3, "discount_rate": 0.99,
    "cells": {WORDS[PIT]: {"reward": 0, "then": "end"}},
}  # fmt: skip


def sketch_of(reading: Reading) -> Sketch:
    grid = reading.grid
    check_size(*grid.cells.shape)
    if grid.cells.size < 2:
        raise NoMaze("there is no maze in it: one cell is not enough")
    if len(unknown := reading.unknown) > MAX_UNKNOWN_SYMBOLS:
        some = " ".join(symbol[:10] for symbol in unknown[:5])
        raise NoMaze(f"there is no maze in it: it has {len(unknown):,} different symbols, such as {some}")
    if unknown:
        raise UnknownSymbols(reading)
    floor = ~grid.where([*reading.having(WALL), MISSING])
    if not floor.any():
        raise NoMaze("there is no maze in it: every cell is a wall")
    sketch = Sketch.of_blocks(floor, grid.where(reading.having(START)), grid.where(reading.having(GOAL)))
    sketch.notes, sketch.reading, sketch.has_used_legend = grid.notes + reading.notes, reading, True
    if reading.is_lake or reading.having(PIT, CLIFF, EXIT):
        _add_words(sketch, reading)
    if not grid.is_moving_ai:
        safe = floor & ~grid.where(reading.having(PIT, CLIFF, EXIT))
        sketch.has_open_corners = _has_open_corners(safe)
        is_unmarked = not (sketch.starts.any() or sketch.goals.any())
        if border.is_filled(~floor) or not (sketch.has_open_corners and is_unmarked):
            sketch.gaps = border.gaps(safe)
    return sketch


def _has_open_corners(floor: Grid) -> bool:
    """Whether the top left and the bottom right are floor, and not walled in."""
    return all(each[0, 0] and (each[:2, 0].sum() + each[0, :2].sum() > 2) for each in (floor, floor[::-1, ::-1]))


def _add_words(sketch: Sketch, reading: Reading) -> None:
    grid, roles = reading.grid, reading.roles
    words = [symbol if roles[symbol] == EXIT else WORDS.get(roles[symbol], layout.FLOOR) for symbol in grid.symbols]
    sketch.vocabulary = list(dict.fromkeys([layout.FLOOR, *words]))
    places = {word: place for place, word in enumerate(sketch.vocabulary)}
    sketch.words = np.array([places[word] for word in words], np.int32)[grid.cells]
    sketch.needs_goal = not reading.having(EXIT)
    if reading.is_lake:
        sketch.settings = LAKE_SETTINGS
        return
    cells: dict[str, Any] = {}
    if reading.having(PIT):
        # A pit must cost more than any walk, or the best policy would be to jump in.
        cost = 10 ** max(2, math.ceil(math.log10(grid.cells.size)))
        cells[WORDS[PIT]] = {"reward": -cost, "then": "end"}
        sketch.notes.append(f"A pit costs {cost:,} and ends the trial.")
    if reading.having(CLIFF):
        cells[WORDS[CLIFF]] = {"reward": CLIFF_REWARD, "then": layout.START}
        sketch.notes.append(f"A cliff costs {-CLIFF_REWARD} and leads back to the start.")
    sketch.settings = {"cells": cells} if cells else {}
