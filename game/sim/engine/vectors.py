"""Rows of numbers that compiled code holds in the processor's registers, and works on all at once.

To Python each is a NumPy array. In compiled code, vectors and blocks can do `+`, `-`, `*` and what is in this file.
"""

import math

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


def at_least(values: Vector, floor: float) -> Vector:
    return np.maximum(values, floor)


def shift_into_exponent(values: Vector) -> Vector:
    """Move the lowest bits of each number to where a float keeps its exponent."""
    return (values.view(np.int64) << 52).view(np.float64)


_ROUNDER = 1.5 * 2**52 + 1023  # adding it rounds to a whole n, and leaves the exponent of 2ⁿ in the low bits
_LOG2_E, _LN_2 = 1.4426950408889634, 0.6931471805599453
_C = tuple(1 / math.factorial(power) for power in range(12))


@kernel
def exp(x: Vector) -> Vector:
    """exp(x) = 2ⁿ × exp(r), with |r| ≤ ln 2 / 2 and Taylor's series. For x ≤ 0, to 13 digits or 1e-300.

    Python uses this too, and not `np.exp`, so that it gets the same last bits as compiled code.
    """
    x = at_least(x, -700.0)
    rounded = x * _LOG2_E + _ROUNDER
    r = x - (rounded - _ROUNDER) * _LN_2
    r2 = r * r
    r4 = r2 * r2
    low = (_C[0] + _C[1] * r) + (_C[2] + _C[3] * r) * r2
    middle = (_C[4] + _C[5] * r) + (_C[6] + _C[7] * r) * r2
    high = (_C[8] + _C[9] * r) + (_C[10] + _C[11] * r) * r2
    return (low + (middle + high * r4) * r4) * shift_into_exponent(rounded)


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
