"""A crowd thinks on several threads. Each critter has its own dice, so any number gives one result.

Only the leader senses and acts: passing the grid from one core's cache to another's can cost more than it saves.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..engine.crew import ALONE, MOST_THREADS, Alone, Crew, private_copy, usual_threads, work_together
from ..engine.kernels import IS_DISABLED
from ..engine.state import Role
from .brains import NONE, Brains
from .world import World

ANIMALS_FOR_A_THREAD = 1000  # with fewer, handing the work over takes as long as doing it
STEPS_FOR_A_THREAD = 4000  # and so does waking a thread for fewer critter steps than this

Teams = tuple[Brains, ...]


def take_ticks(
    loop: Callable[[Teams, int, Alone | Crew], None], world: World, teams: Teams, ticks: int, threads: int | None
) -> None:
    """Call `loop(teams, ticks, crew)` on as many threads as are allowed and worth while."""
    threads = _most_threads(world, teams, threads)
    if threads == 1:
        loop(teams, ticks, ALONE)
        return
    # The crew's code is used from here on, even by one thread, so that a growing crowd never waits for the compiler.
    animals = int(np.sum(world.ends - world.teams[:-1]))
    threads = max(1, min(threads, animals // ANIMALS_FOR_A_THREAD, animals * ticks // STEPS_FOR_A_THREAD))
    copies = [tuple(map(_for_one_thread, teams)) for _ in range(threads)] if threads > 1 else [teams]
    try:
        work_together([partial(loop, own_teams, ticks) for own_teams in copies])
    finally:
        for own_teams in copies:
            for brains, own in zip(teams, own_teams, strict=True):
                if own.alarm.critter != NONE:
                    brains.check_for_divergence(own.alarm.critter, own.alarm.q)


def _most_threads(world: World, teams: Teams, allowed: int | None) -> int:
    if len(world.bodies) < 2 * ANIMALS_FOR_A_THREAD or IS_DISABLED:
        return 1
    if not all(vars(type(brains)).get("THINKS_ALONE") for brains in teams):
        return 1
    return max(1, min(allowed or usual_threads(), MOST_THREADS))


def _for_one_thread(brains: Brains) -> Brains:
    """The same critters, with working space and an alarm of its own."""
    scratch = {name: private_copy(getattr(brains, name)) for name, role in brains.ROLES.items() if role is Role.SCRATCH}
    return brains.replace(alarm=private_copy(np.asarray(brains.alarm))[()], **scratch)
