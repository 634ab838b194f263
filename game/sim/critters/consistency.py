"""Whether compiled code can safely run on a world that came from a file."""

import numpy as np

from ..engine.state import within
from .event_log import CAUSES, NOBODY
from .life import MOST_EXPLOITATION, MOST_LEARNING, Life
from .measures import Census
from .teams import Team
from .things import ACTIONS, CRITTER, POISONED, PREDATOR
from .world import World


def world_is_consistent(world: World, teams: list[Team]) -> bool:
    bodies, (rows, columns) = world.bodies, world.grid.shape
    limits = {
        **dict.fromkeys(("row", "from_row"), rows - 1),
        **dict.fromkeys(("column", "from_column"), columns - 1),
        **dict.fromkeys(("heading", "from_heading"), 5),
        "action": ACTIONS - 1,
        "outcome": POISONED,
        "cause": len(CAUSES) - 1,
        "energy": 1e18,
    }
    if not all(within(bodies[name], 0, high) for name, high in limits.items()):
        return False
    alive = np.flatnonzero(bodies["alive"])
    cells = bodies["row"][alive].astype(np.int64) * columns + bodies["column"][alive]
    return (
        np.array_equal(bodies["kind"], np.repeat([team.kind for team in teams], [team.slots for team in teams]))
        and np.array_equal(np.sort(cells), np.flatnonzero(np.isin(world.grid, (CRITTER, PREDATOR))))
        and np.array_equal(world.grid.flat[cells], bodies["kind"][alive])
        and (not world.occupant.size or np.array_equal(world.occupant.flat[cells], alive))
        and all(within(bodies[name], -1e30, 1e30) for name in ("reward", "earned"))
        and np.count_nonzero(bodies["energy"]) == np.count_nonzero(bodies["energy"][alive])
        and NOBODY not in world.log.identities["number"][alive]
        and within(world.grid, 0, PREDATOR)
        and within(world.missing, -world.grid.size, 2**60)
        and world.history.is_consistent()
        and within(world.history.buckets[:, :, -1], -1e100, 1e100)
        and world.log.is_consistent()
    )


def life_is_consistent(life: Life, census: Census) -> bool:
    limits = {"learning_rate": MOST_LEARNING, "discount_rate": 1, "exploitation_rate": MOST_EXPLOITATION}
    counts = life.counts.tolist(), life.teams.tolist(), life.birthdays, census.rows["step"]
    return all(within(life.genes[gene], 0, most) for gene, most in limits.items()) and all(
        within(each, 0, 2**60) for each in counts
    )
