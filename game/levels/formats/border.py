"""What a grid's border and its connected regions say about which cells are walls."""

import numpy as np
from numpy.typing import NDArray

from ...sim.maze.layout import Cell
from .characters import Grid


def ring(shape: tuple[int, ...]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows and columns of the border's cells, clockwise from the top left."""
    rows, columns = shape
    if min(rows, columns) == 1:
        return np.divmod(np.arange(rows * columns), columns)
    across, down = np.arange(columns - 1), np.arange(rows - 1)
    return (
        np.concatenate([0 * across, down, 0 * across + rows - 1, rows - 1 - down]),
        np.concatenate([across, 0 * down + columns - 1, columns - 1 - across, 0 * down]),
    )


def is_filled(cells: Grid) -> bool:
    """Whether these cells fill the border, but for a few gaps or marks."""
    around = cells[ring(cells.shape)]
    return min(cells.shape) > 2 and int(np.count_nonzero(~around)) <= max(2, len(around) // 5)


def _gap_starts(floor: Grid) -> NDArray[np.intp]:
    is_open = floor[ring(floor.shape)]
    return np.flatnonzero(is_open & ~np.roll(is_open, 1))


def count_gaps(floor: Grid) -> int:
    return len(_gap_starts(floor))


def gaps(floor: Grid) -> list[Cell]:
    """The first cell of each run of floor around the border, if the border is mostly wall."""
    rows, columns = ring(floor.shape)
    if 2 * np.count_nonzero(floor[rows, columns]) > len(rows):
        return []
    return sorted((int(rows[place]), int(columns[place])) for place in _gap_starts(floor))


def _regions(floor: Grid) -> NDArray[np.int32]:
    """A number for each connected region of floor, and 0 for the walls."""
    from scipy import ndimage  # it is slow to import, and most files need none of this

    return ndimage.label(floor)[0]


def joins(floor: Grid, starts: Grid, goals: Grid) -> bool:
    """Whether the starts and goals are all on floor, with a way from one to the other."""
    if not floor[starts | goals].all():
        return False
    regions = _regions(floor)
    return bool(np.isin(regions[goals], regions[starts]).any())


def encloses_a_maze(walls: Grid) -> bool:
    """Whether these cells fill the border, round one region of passages that reaches all four sides."""
    if not is_filled(walls) or walls.all():
        return False
    regions = _regions(~walls)
    sizes = np.bincount(regions.ravel())[1:]
    inside = (regions == sizes.argmax() + 1)[1:-1, 1:-1]
    reaches_sides = inside.any(axis=0).all() and inside.any(axis=1).all()
    return bool(reaches_sides and sizes.max() >= max(3, 0.8 * sizes.sum()))
