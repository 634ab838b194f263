"""New mazes, from a seed."""

import numpy as np

from .layout import Maze


def generate(rows: int, columns: int, seed: int = 0, loops: float = 0.0) -> Maze:
    """Return a maze from the bottom left to the top right. `loops` is the share of its walls then knocked through.

    Corridors are dug depth first, which joins every two cells by exactly one path.
    """
    generator = np.random.default_rng(seed)
    width = columns + 1  # a spare column and row, already dug, keep the digger inside
    dug = np.ones((rows + 1, width), np.uint8)
    dug[:rows, :columns] = 0
    is_dug, across, down = bytearray(dug.tobytes()), bytearray(dug.size), bytearray(dug.size)
    samples = iter(generator.integers(12, size=rows * columns, dtype=np.uint8).tobytes())
    path = [(rows - 1) * width]
    is_dug[path[0]] = True
    while path:
        cell = path[-1]
        onward = [near for near in (cell - 1, cell + width, cell + 1, cell - width) if not is_dug[near]]
        if not onward:
            path.pop()
            continue
        chosen = onward[next(samples) % len(onward)]
        is_dug[chosen] = (across if abs(chosen - cell) == 1 else down)[min(cell, chosen)] = True
        path.append(chosen)

    def passages(opened: bytearray, height: int, length: int) -> np.ndarray:
        grid = np.frombuffer(opened, np.bool_).reshape(dug.shape)[:height, :length]
        return grid | (generator.random(grid.shape) < loops)

    goals = np.zeros((rows, columns), np.bool_)
    goals[0, -1] = True
    return Maze.from_passages(
        passages(across, rows, columns - 1), passages(down, rows - 1, columns), (rows - 1, 0), goals
    )
