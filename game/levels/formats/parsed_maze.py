"""What a reader finds in a maze file, and the rules for a start or goal that the file leaves unmarked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...sim.limits import MAX_UNKNOWN_SYMBOLS
from ...sim.maze import layout
from ...sim.maze.layout import LONE_FLOOR, Cell, Maze, distances_from
from ..opened import Choices
from .legend import CLIFF, EXIT, FLOOR, GOAL, PIT, START, WALL, Reading, UnknownSymbols, check_legend, interpret
from .symbol_grid import Grid, NoMazeError, SymbolGrid, border_gaps, cells_where, check_size, fills_border, format_cells

# Each role's word in a level's `grid`.
WORDS = {WALL: layout.BLOCK, FLOOR: layout.FLOOR, START: layout.START, GOAL: layout.GOAL, PIT: "H", CLIFF: "C"}
MAX_GUESSES = 4  # with more unknown symbols than this, a guessed legend is unlikely to be right
# A FrozenLake map means what it does in Gymnasium.
LAKE_SETTINGS = {
    "step_reward": 0, "goal_reward": 1, "slip": 2 / 3, "discount_rate": 0.99,
    "cells": {WORDS[PIT]: {"reward": 0, "then": "end"}},
}  # fmt: skip


@dataclass
class ParsedMaze:
    """The passages and marks that a reader found. `finish` turns them into a `Maze`."""

    across: Grid  # as for Maze.from_passages
    down: Grid
    starts: Grid
    goals: Grid
    gaps: list[Cell] = field(default_factory=list)  # one cell for each opening in the border
    floor: Grid | None = None  # for a grid of blocks
    notes: list[str] = field(default_factory=list)
    drawing: list[str] | None = None  # a wall drawing's own lines
    words: NDArray[np.integer] | None = None  # for a grid with rewards, as for Maze.with_words
    vocabulary: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)  # those that the file's format implies
    needs_goal: bool = True  # a grid with rewards does not
    has_open_corners: bool = False  # the top left and the bottom right are floor, and are not walled in
    reading: Reading | None = None  # for a grid of symbols
    has_used_legend: bool = False

    @classmethod
    def of_words(cls, cells: NDArray[np.int32], words: list[str]) -> Self:
        """Make a maze in which each wall is a whole cell. `cells` index `words`, which are as in a level's `grid`."""
        walls, starts, goals = (np.equal(words, word)[cells] for word in (layout.BLOCK, layout.START, layout.GOAL))
        plain = [layout.FLOOR, LONE_FLOOR, layout.BLOCK, layout.START, layout.GOAL]
        vocabulary = list(dict.fromkeys([layout.FLOOR, *(word for word in words if word not in plain)]))
        places = {word: place for place, word in enumerate(vocabulary)}
        parsed = cls(~(walls[:, :-1] | walls[:, 1:]), ~(walls[:-1] | walls[1:]), starts, goals, floor=~walls)
        parsed.words, parsed.vocabulary = np.array([places.get(word, 0) for word in words], np.int32)[cells], vocabulary
        return parsed

    def within(self, drawing: "ParsedMaze | None") -> Self:
        """Add a drawing's walls and goals to this grid, and its start if the grid marks none."""
        if drawing is None:
            return self
        if drawing.goals.shape != self.goals.shape:
            sizes = "{} × {} cells, but maze has {} × {}".format(*self.goals.shape, *drawing.goals.shape)
            raise InputError(f"grid has {sizes}: make them the same size, or keep just one")
        self.across, self.down = self.across & drawing.across, self.down & drawing.down
        self.starts = self.starts if self.starts.any() else drawing.starts
        self.goals = self.goals | drawing.goals
        return self

    def finish(self, start: Cell | None = None, goals: Sequence[Cell] = ()) -> Maze:
        """Return the maze. `start` and `goals` override the file, and any assumption is added to `notes`."""
        self._check("--start", [start] if start else [])
        self._check("--goal", goals)
        marked = cells_where(self.starts, limit=2)
        if start is None and len(marked) > 1:
            raise InputError(f"there are starts at {format_cells(marked)}: keep one, or choose with --start ROW,COLUMN")
        start = start or next(iter(marked), None)
        maze = Maze.from_passages(self.across, self.down, start or (0, 0), self.goals)
        if goals:
            maze = maze.with_goals(list(goals))
        if self.needs_goal and (start is None or not maze.goals.any()):
            maze = self._assume(maze, start)
            start = maze.start
        return maze if self.words is None else self._with_words(maze, start)

    def _with_words(self, maze: Maze, start: Cell | None) -> Maze:
        assert self.words is not None and self.floor is not None
        if start is None:
            from_bottom = cells_where((self.floor & (self.words == 0) & ~maze.goals)[::-1], limit=1)
            if not from_bottom:
                raise InputError("the grid has no floor to start on: mark a cell S")
            start = maze.rows - 1 - from_bottom[0][0], from_bottom[0][1]
            self.notes.append(f"Assumed start {format_cells([start])}, the first floor from the bottom left.")
        maze = maze.with_start(start).with_words(self.words, self.vocabulary)
        words = np.where(maze.solid & self.floor, len(self.vocabulary), self.words)
        return maze.with_words(words, [*self.vocabulary, LONE_FLOOR])

    def _check(self, option: str, cells: Sequence[Cell]) -> None:
        rows, columns = self.goals.shape
        for row, column in cells:
            if not (0 <= row < rows and 0 <= column < columns):
                raise InputError(f"{option} {row},{column} is outside the maze, which ends at {rows - 1},{columns - 1}")
            if self.floor is not None and not self.floor[row, column]:
                raise InputError(f"{option} {row},{column} is inside a wall: count rows and columns from 0, top left")

    def _assume(self, maze: Maze, start: Cell | None) -> Maze:
        """Choose the start or goal that the file leaves unmarked."""
        needs_start, needs_goal = start is None, not maze.goals.any()
        gaps = [gap for gap in self.gaps if gap != start and not maze.goals[gap]]
        if len(gaps) == needs_start + needs_goal:
            ends, reason = (gaps[0], gaps[-1:]), "the gaps in the border"
        elif self.has_open_corners and needs_start and needs_goal:
            ends, reason = ((0, 0), [(maze.rows - 1, maze.columns - 1)]), "the top left and the bottom right"
        elif self.floor is not None:
            safe = maze if self.words is None else maze.without(self.words != 0)
            ends, reason = self._far_apart(safe, start), "cells far apart"
            if ends[0] in ends[1] or maze.goals[ends[0]]:
                raise InputError(f"cell {format_cells([ends[0]])} is walled in: mark S and G, or check the --legend")
        elif not gaps:
            middle = [sorted({(side - 1) // 2, side // 2}) for side in maze.exits.shape]
            centre = [(row, column) for row in middle[0] for column in middle[1]]
            ends, reason = ((maze.rows - 1, 0), centre), "the bottom left and the centre"
        else:
            raise InputError(
                f"the {'start' if needs_start else 'goal'} is not marked, and the border's gaps "
                f"({format_cells(gaps[:6])}) do not settle it: mark S and G, or give --start and --goal"
            )
        assumed = [f"start {format_cells([ends[0]])}"] * needs_start + [f"goal {format_cells(ends[1])}"] * needs_goal
        self.notes.append(f"Assumed {' and '.join(assumed)}, going by {reason}.")
        maze = maze.with_start(start or ends[0])
        return maze.with_goals(ends[1]) if needs_goal else maze

    def _far_apart(self, maze: Maze, start: Cell | None) -> tuple[Cell, list[Cell]]:
        def farthest(distances: NDArray[np.int32]) -> Cell:
            return divmod(int(distances.argmax()), maze.columns)

        if start is None:
            start = farthest(maze.distances if maze.goals.any() else self._distances_in_largest_region(maze))
        return start, [] if maze.goals.any() else [farthest(maze.with_goals([start]).distances)]

    def _distances_in_largest_region(self, maze: Maze) -> NDArray[np.int32]:
        """Return distances within the largest of a few connected regions, tried from the middle of the floor."""
        assert self.floor is not None
        unseen = self.floor.copy() if self.words is None else self.floor & (self.words == 0)
        best, best_size = np.zeros(0, np.int32), 0
        if not unseen.any():
            raise InputError("it has no floor to stand on")
        for _ in range(16):
            cells = np.flatnonzero(unseen)
            if len(cells) <= best_size:
                break
            source = np.zeros_like(unseen)
            source.flat[cells[len(cells) // 2]] = True
            distances = distances_from(maze.exits, source)
            unseen &= distances < 0
            if (size := int(np.count_nonzero(distances >= 0))) > best_size:
                best, best_size = distances, size
        return best


def parse_grid(grid: SymbolGrid, choices: Choices) -> ParsedMaze:
    """Turn a grid of symbols into a maze in which each wall is a whole cell, or ask what its symbols mean."""
    check_size(*grid.cells.shape)
    if grid.cells.size < 2:
        raise NoMazeError("there is no maze in it: one cell is not enough")
    reading = interpret(grid, check_legend(choices.legend), choices.start, choices.goals)
    if len(unknown := reading.unknown) > MAX_UNKNOWN_SYMBOLS:
        some = " ".join(symbol[:10] for symbol in unknown[:5])
        raise NoMazeError(f"there is no maze in it: it has {len(unknown):,} different symbols, such as {some}")
    if unknown:
        raise UnknownSymbols(reading, len(unknown) <= MAX_GUESSES and _is_guess_sensible(reading, choices))
    return _from_blocks(reading)


def _is_guess_sensible(reading: Reading, choices: Choices) -> bool:
    """Return whether the guessed legend gives a maze with a path, in which most of the floor can be reached."""
    guessed = replace(reading, roles=reading.roles | reading.guesses(), notes=[])
    odd = reading.grid.where({*reading.unknown} & {*guessed.having(WALL, FLOOR)})
    if odd[0].sum() > 1 and not odd[1:].any():
        return False  # the first line is probably a header
    try:
        parsed = _from_blocks(guessed)
        maze = parsed.finish(choices.start, choices.goals)
    except InputError:
        return False
    safe = maze.without(maze.words != 0)
    floor = reading.grid.where(guessed.having(FLOOR, START, GOAL))
    return not parsed.needs_goal or bool(safe.shortest and (safe.distances[floor] >= 0).mean() >= 0.5)


def _from_blocks(reading: Reading) -> ParsedMaze:
    """Make the maze of a grid in which every symbol has a role."""
    grid = reading.grid
    words = [WORDS.get(reading.roles[symbol], symbol) for symbol in grid.symbols]  # an exit's word is its number
    if set(words) == {layout.BLOCK}:
        raise NoMazeError("there is no maze in it: every cell is a wall")
    parsed = ParsedMaze.of_words(grid.cells, words)
    parsed.notes, parsed.reading, parsed.has_used_legend = grid.notes + reading.notes, reading, True
    parsed.needs_goal = not reading.having(EXIT)
    parsed.settings = LAKE_SETTINGS if reading.is_lake else _hazard_settings(reading, parsed.notes)
    if not (reading.is_lake or reading.having(PIT, CLIFF, EXIT)):
        parsed.words = None
    if parsed.floor is not None and not grid.is_moving_ai:
        safe = grid.where(reading.having(FLOOR, START, GOAL))
        corners = safe[:2, :2], safe[::-1, ::-1][:2, :2]
        parsed.has_open_corners = all(each[0, 0] and each[0].sum() + each[:, 0].sum() > 2 for each in corners)
        is_unmarked = not (parsed.starts.any() or parsed.goals.any())
        if fills_border(~parsed.floor) or not (parsed.has_open_corners and is_unmarked):
            parsed.gaps = border_gaps(safe)
    return parsed


def _hazard_settings(reading: Reading, notes: list[str]) -> dict[str, Any]:
    """Return the settings for a grid's pits and cliffs, and add their costs to `notes`."""
    cells: dict[str, Any] = {}
    if reading.having(PIT):
        # A pit must cost more than any walk, or the best policy would be to jump in.
        cost = 10 ** max(2, math.ceil(math.log10(reading.grid.cells.size)))
        cells[WORDS[PIT]] = {"reward": -cost, "then": "end"}
        notes.append(f"A pit costs {cost:,} and ends the trial.")
    if reading.having(CLIFF):
        cells[WORDS[CLIFF]] = {"reward": -100, "then": layout.START}
        notes.append("A cliff costs 100 and leads back to the start.")
    return {"cells": cells} if cells else {}
