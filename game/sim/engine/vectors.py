"""One number for each of a critter's seven actions.

To Python a vector is a NumPy array. Compiled code holds it in one of the processor's registers and works on all
seven numbers at once. There it can do `+`, `-`, `*`, `len`, `[action]`, `.max()` and what is in this file.
"""

import numpy as np

from .state import Array

SIZE = 7
Vector = Array


def zeros() -> Vector:
    return np.zeros(SIZE)


def vector(row: Array) -> Vector:
    """A copy of a row of seven numbers."""
    return row.copy()


def copy_into(row: Array, values: Vector) -> None:
    row[:] = values


def exp(values: Vector) -> Vector:
    """For values of at most 0."""
    return np.exp(values)
