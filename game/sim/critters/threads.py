"""Run a large world's ticks on several threads. The kernels release the GIL.

The animals decide in parallel, and then act on one thread. Each has its own random number generator, so the result is
the same with any number of threads.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ..engine.kernels import IS_JIT_DISABLED, usual_threads
from ..engine.state import Array, Role
from .brains import NONE, Brains
from .life import Life
from .tick import Teams, act, decide, run_ticks
from .world import World

ANIMALS_FOR_A_THREAD = 1500  # with fewer, handing the work to a thread takes about as long as doing it
MOST_THREADS = 8
PADDING = 128  # bytes. Threads that write closer together than this slow each other down


def take_ticks(world: World, life: Life | None, teams: Teams, ticks: int, most_threads: int | None) -> None:
    """Do `run_ticks` on as many threads as are allowed and useful. None allows one for each core."""
    threads = _threads_for(world, teams, most_threads)
    if threads == 1 or ticks == 0:
        run_ticks(world, life, teams, ticks)
        return
    copies = [tuple((_for_one_thread(brains), inheritance) for brains, inheritance in teams) for _ in range(threads)]
    with ThreadPoolExecutor(threads - 1) as pool:
        for _ in range(ticks):
            others = [pool.submit(decide, world, life, copies[part], part, threads) for part in range(1, threads)]
            diverged = decide(world, life, copies[0], 0, threads) + sum(other.result() for other in others)
            if not act(world, life, teams, diverged):
                break
    for copy in copies:
        for (brains, _), (own, _) in zip(teams, copy, strict=True):
            if own.divergence.critter != NONE:
                brains.check_for_divergence(own.divergence.critter, own.divergence.q)


def _threads_for(world: World, teams: Teams, allowed: int | None) -> int:
    if len(world.bodies) < 2 * ANIMALS_FOR_A_THREAD or IS_JIT_DISABLED:
        return 1
    if not all(vars(type(brains)).get("IS_THREAD_SAFE") for brains, _ in teams):
        return 1
    animals = int(np.sum(world.ends - world.teams[:-1]))
    return max(1, min(allowed or usual_threads(), MOST_THREADS, animals // ANIMALS_FOR_A_THREAD))


def _for_one_thread(brains: Brains) -> Brains:
    """Return the same critters, with working space and a divergence alarm of their own."""
    scratch = {name: _padded_copy(getattr(brains, name)) for name, role in brains.ROLES.items() if role is Role.SCRATCH}
    return brains.replace(divergence=_padded_copy(np.asarray(brains.divergence))[()], **scratch)


def _padded_copy(array: Array) -> Array:
    copy = np.ndarray(array.shape, array.dtype, np.zeros(array.nbytes + 2 * PADDING, np.uint8), PADDING)
    copy[...] = array
    return copy
