"""For a test's own compiled functions. With `@compiled`, this process would no longer share the game's cached code."""

import numba

from game.sim.engine.compiler import compile_entry
from game.sim.engine.rng import uniform


def machine_code(function):
    compile_entry(uniform)  # which tells numba about every kernel
    return numba.njit(nogil=True)(function)
