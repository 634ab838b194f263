"""Rows of numbers that compiled code holds in the processor's registers, and works on all at once.

To Python each is a NumPy array. In compiled code, vectors and blocks can do `+`, `-`, `*` and what is in this file.
"""

import numpy as np

from .marked import kernel
from .state import Array

# One number for each of a critter's seven actions. It can also do `len`, `[action]` and `.max()`.
SIZE = 7
Vector = Array
# A longer row is taken a block at a time. The last block may be short.
BLOCK = 16
Block = Array


def zeros() -> Vector:
    return np.zeros(SIZE)


def vector(row: Array) -> Vector:
    """Return a copy of a row of seven numbers."""
    return row.copy()


def copy_into(row: Array, values: Vector) -> None:
    row[:] = values


def highest(values: Vector) -> float:
    """Return `values.max()`. This is the faster of the two for a sum of weights that have only just been changed."""
    return float(values.max())


def exp(values: Vector) -> Vector:
    """Return the exponential of each value. The values must be at most 0."""
    return np.exp(values)


def block(row: Array, first: int) -> Block:
    """Return a copy of the block that starts at `row[first]`."""
    return row[first : first + BLOCK].copy()


def put_block(row: Array, first: int, values: Block) -> None:
    row[first : first + BLOCK] = values


def larger(ones: Block, others: Block) -> Block:
    """Return the larger of each pair of numbers."""
    return np.where(others > ones, others, ones)


@kernel
def add_row(row: Array, other: Array) -> None:
    """`row += other`"""
    for first in range(0, len(row), BLOCK):
        put_block(row, first, block(row, first) + block(other, first))


def take(row: Array, source: Array, places: Array) -> None:
    """Fill a row of bytes from those at some places in another, which is as long."""
    row[:] = source[places[: len(row)]]
