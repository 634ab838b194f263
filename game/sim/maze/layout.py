"""The walls, start and goals of a maze. A `Maze` never changes: an edit makes a new one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]  # row, column; row 0 is at the top

# The order in which the robot looks, and so breaks ties.
LEFT, DOWN, RIGHT, UP = range(4)
DIRECTION_NAMES = ("left", "down", "right", "up")
ROW_STEP = (0, 1, 0, -1)
COLUMN_STEP = (-1, 0, 1, 0)
UNREACHABLE = -1
# A grid's own words. `_` is floor too, and keeps a cell with a wall on every side from being taken for a block.
FLOOR, LONE_FLOOR, BLOCK, START, GOAL = ".", "_", "#", "S", "G"


def neighbour(cell: Cell, direction: int) -> Cell:
    return cell[0] + ROW_STEP[direction], cell[1] + COLUMN_STEP[direction]


def opposite(direction: int) -> int:
    return (direction + 2) % 4


def open_ways(exits: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Return each cell's exits, spread along a last axis of the four directions."""
    return (exits[..., None] >> np.arange(4, dtype=np.uint8) & 1).astype(np.bool_)


@dataclass(frozen=True, eq=False)
class Maze:
    exits: NDArray[np.uint8]  # (rows, columns); bit d is set where direction d is open
    start: Cell
    goals: NDArray[np.bool_]  # (rows, columns)
    words: NDArray[np.uint16]  # (rows, columns): each cell's place in the vocabulary
    vocabulary: tuple[str, ...] = (FLOOR,)  # and the grid's other words in order, such as "+1" or "H"

    @classmethod
    def from_passages(
        cls, across: NDArray[np.bool_], down: NDArray[np.bool_], start: Cell, goals: NDArray[np.bool_]
    ) -> Self:
        """Build a maze. `across[r, c]` joins a cell to the one on its right, and `down[r, c]` to the one below.

        Their shapes are (rows, columns - 1) and (rows - 1, columns), so the border is always closed.
        """
        exits = np.zeros(goals.shape, np.uint8)
        exits[:, :-1] |= across * np.uint8(1 << RIGHT)
        exits[:, 1:] |= across * np.uint8(1 << LEFT)
        exits[:-1] |= down * np.uint8(1 << DOWN)
        exits[1:] |= down * np.uint8(1 << UP)
        return cls(exits, start, goals, np.zeros(goals.shape, np.uint16))

    @classmethod
    def from_floor(cls, floor: NDArray[np.bool_], start: Cell, goals: NDArray[np.bool_]) -> Self:
        """Build a maze from a grid of blocks, by joining neighbouring floor cells."""
        return cls.from_passages(floor[:, :-1] & floor[:, 1:], floor[:-1] & floor[1:], start, goals)

    @property
    def rows(self) -> int:
        return self.exits.shape[0]

    @property
    def columns(self) -> int:
        return self.exits.shape[1]

    def state_of(self, cell: Cell) -> int:
        return int(cell[0]) * self.columns + int(cell[1])

    def cell_of(self, state: int) -> Cell:
        return divmod(int(state), self.columns)

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.rows and 0 <= cell[1] < self.columns

    def is_open(self, cell: Cell, direction: int) -> bool:
        return bool(self.exits[cell] >> direction & 1)

    def open_towards(self, direction: int) -> NDArray[np.bool_]:
        """Return, for every cell, whether `direction` is open."""
        return self.exits & (1 << direction) != 0

    @cached_property
    def solid(self) -> NDArray[np.bool_]:
        """Cells walled in on every side, such as the blocks of a grid."""
        solid = (self.exits == 0) & ~self.goals & (self.words == 0)
        solid[self.start] = False
        return solid

    @cached_property
    def goal_cells(self) -> NDArray[np.intp]:
        return np.argwhere(self.goals)

    @cached_property
    def distances(self) -> NDArray[np.int32]:
        """Steps from each cell to the nearest goal. For the scoreboard: no learner sees it."""
        return distances_from(self.exits, self.goals)

    @property
    def shortest(self) -> int | None:
        steps = int(self.distances[self.start])
        return None if steps == UNREACHABLE else steps

    def with_wall(self, cell: Cell, direction: int, wall: bool) -> Self:
        """Build or remove one wall. The border stays."""
        beyond = neighbour(cell, direction)
        if not self.contains(beyond) or self.is_open(cell, direction) != wall:
            return self
        exits = self.exits.copy()
        exits[cell] ^= 1 << direction
        exits[beyond] ^= 1 << opposite(direction)
        return replace(self, exits=exits)

    def with_words(self, words: NDArray[np.integer], vocabulary: Sequence[str]) -> Self:
        """Return the maze with new words. `words` indexes `vocabulary`, which may be unsorted and have unused words."""
        used = np.flatnonzero(np.bincount(words.ravel())).tolist()
        kept = (FLOOR, *sorted({vocabulary[place] for place in used} - {FLOOR}))
        places = {word: place for place, word in enumerate(kept)}
        renumbered = np.array([places.get(word, 0) for word in vocabulary], np.uint16)
        return replace(self, words=renumbered[words], vocabulary=kept)

    def where(self, word: str) -> NDArray[np.bool_]:
        """Return the cells that have a word."""
        if word == GOAL:
            return self.goals
        found = np.zeros(self.exits.shape, np.bool_)
        if word == START:
            found[self.start] = True
        elif word in self.vocabulary:
            found = self.words == self.vocabulary.index(word)
        return found

    def without(self, cells: NDArray[np.bool_]) -> Self:
        """Return the maze with those cells walled in."""
        rest = self.from_floor(~cells, self.start, self.goals)
        return replace(self, exits=self.exits & rest.exits)

    def with_start(self, cell: Cell) -> Self:
        return replace(self, start=cell)

    def with_goals(self, cells: list[Cell]) -> Self:
        goals = np.zeros_like(self.goals)
        for cell in cells:
            goals[cell] = True
        return replace(self, goals=goals)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Maze)
            and self.start == other.start
            and np.array_equal(self.exits, other.exits)
            and np.array_equal(self.goals, other.goals)
            and self.vocabulary == other.vocabulary
            and np.array_equal(self.words, other.words)
        )

    def __deepcopy__(self, _memo: object) -> Self:
        return self


def _moves_by_exits(columns: int) -> list[list[int]]:
    """[exits][direction] is what a move adds to row × columns + column: 0 into a wall."""
    return [[(ROW_STEP[d] * columns + COLUMN_STEP[d]) * (exits >> d & 1) for d in range(4)] for exits in range(16)]


def distances_from(exits: NDArray[np.uint8], sources: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Breadth-first search, in plain Python so that reading a maze needs no compiler."""
    moves = [list(filter(None, each)) for each in _moves_by_exits(exits.shape[1])]
    masks = exits.tobytes()
    found = np.where(sources, 0, UNREACHABLE).astype(np.int32)
    distance = found.reshape(-1).data
    frontier, steps = np.flatnonzero(sources).tolist(), 0
    while frontier:
        reached, steps = [], steps + 1
        for cell in frontier:
            for move in moves[masks[cell]]:
                if distance[cell + move] == UNREACHABLE:
                    distance[cell + move] = steps
                    reached.append(cell + move)
        frontier = reached
    return found
