"""The hexagonal torus. Odd rows sit half a cell to the right, and heading 0 points right."""

import numpy as np
from numpy.typing import NDArray

# The six headings, clockwise on screen, in axial coordinates (along the row, down the rows).
_AXES = np.array([(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)])
CELL_NAMES = (
    *("front", "front right", "back right", "back", "back left", "front left"),
    *(f"far, {hour}:00" for hour in (12, *range(1, 12))),
)


def _touch_offsets() -> NDArray[np.int8]:
    """[row parity, heading, touched cell] gives (rows down, columns right)."""
    offsets = np.empty((2, 6, 18, 2), np.int8)
    for heading in range(6):
        near = np.roll(_AXES, -heading, axis=0)
        far = np.stack([2 * near, near + np.roll(near, -1, axis=0)], axis=1).reshape(12, 2)
        along, down = np.concatenate([near, far]).T
        for parity in range(2):
            offsets[parity, heading] = np.stack([down, along + (down + parity) // 2], axis=1)
    return offsets


def _symmetries() -> NDArray[np.uint8]:
    """[mirrored, sixths turned, touched cell] gives the cell that the symmetry puts in its place."""
    sign, turn = np.array([1, -1])[:, None, None], np.arange(6)[None, :, None]
    near, far = (sign * np.arange(6) + turn) % 6, 6 + (sign * np.arange(12) + 2 * turn) % 12
    return np.concatenate([near, far], axis=2).astype(np.uint8)


TOUCH_OFFSETS, SYMMETRIES = _touch_offsets(), _symmetries()


def touched_cells(row: int, column: int, heading: int, count: int, shape: tuple[int, ...]) -> list[tuple[int, int]]:
    """Return the cells that a critter feels: clockwise from the front, then the second ring likewise."""
    offsets = TOUCH_OFFSETS[row % 2, heading, :count].tolist()
    return [((row + down) % shape[0], (column + right) % shape[1]) for down, right in offsets]


def within_reach(row: int, column: int, radius: int, shape: tuple[int, ...]) -> NDArray[np.intp]:
    """Return the flat indices of the cells at most `radius` moves from a cell."""
    reach = min(radius, sum(shape))
    down = np.arange(-min(reach, shape[0] // 2), min(reach, shape[0] // 2) + 1)[:, None]
    right = np.arange(-min(reach, shape[1] // 2), min(reach, shape[1] // 2) + 1)[None, :]
    along = right - (down + row % 2) // 2
    near = abs(along) + abs(down) + abs(along + down) <= 2 * radius
    return ((row + down) % shape[0] * shape[1] + (column + right) % shape[1])[near]
