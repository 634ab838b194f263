"""One critter between two steps: what is around it, what its present weights make of that, and what it will learn.

Every view of a critter is drawn from this one moment, so they agree with each other and with the board.
"""

from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...sim.critters.brains import NONE, Brains, Thought
from ...sim.critters.hexes import CELL_NAMES, touched_cells
from ...sim.critters.run import WorldRun
from ...sim.critters.things import EMPTY, TEXTURE_OF
from ...sim.engine.state import Array, Role
from ...sim.learner import Equation
from ...sim.learners.linear import Linear
from .network_parts import Network, Part

RING_ONE, ALL_CELLS = 6, len(CELL_NAMES)


@dataclass(frozen=True)
class Focus:
    """Which critter is open, and how it is being looked at."""

    animal: int
    imagined: tuple[int, ...] | None = None  # what the player has put in place of `things_around`
    pinned: Part | None = None
    unfolded: int = 0  # the input cell whose every row shows, where there is no room for them all


class Update(NamedTuple):
    """What a critter learns from its last action."""

    action: int
    inputs: Array  # those that were lit when it acted
    equations: list[Equation]
    is_coming: bool  # it is made in the next step. Otherwise it was made in the last
    follows_replays: bool = False  # which come first, and shift its numbers a little


def things_around(run: WorldRun, animal: int) -> tuple[int, ...]:
    """What is in each cell of both rings. Of the dead, only what they last felt is known."""
    body, grid = run.world.bodies[animal], run.world.grid
    if body.alive:
        cells = touched_cells(int(body.row), int(body.column), int(body.heading), ALL_CELLS, grid.shape)
        return tuple(int(grid[cell]) for cell in cells)
    _, brains, critter = run.locate(animal)
    last = dict(zip(run.level.settings.felt, brains.last_x[critter].tolist(), strict=True))
    return tuple(last.get(cell, EMPTY) for cell in range(ALL_CELLS))


def think(run: WorldRun, animal: int, things: tuple[int, ...]) -> Thought:
    """What the animal would make of these surroundings. The run is not disturbed."""
    _, brains, critter = run.locate(animal)
    x = [TEXTURE_OF[brains.textures][things[cell]] for cell in run.level.settings.felt]
    return brains.what_if(critter, np.array(x, np.uint8))


def things_shown(run: WorldRun, focus: Focus) -> tuple[int, ...]:
    return focus.imagined or things_around(run, focus.animal)


def network_of(run: WorldRun, focus: Focus) -> Network:
    _, brains, critter = run.locate(focus.animal)
    thought = think(run, focus.animal, things_shown(run, focus))
    return Network(brains.layers(critter), thought, run.level.settings.felt, brains.textures)


def update_of(run: WorldRun, animal: int, thought: Thought) -> Update | None:
    """The update that follows from `thought`, worked out on a copy. Of any other kind of learner, its last one."""
    _, brains, critter = run.locate(animal)
    body, last_x, last_u = run.world.bodies[animal], brains.last_x[critter], int(brains.last_u[critter])
    first_inputs = np.arange(len(last_x)) * brains.textures
    if not isinstance(brains, Linear):
        learned_u, equations = int(brains.notes[critter].learned_u), brains.equations(critter)
        if learned_u == NONE or not equations:
            return None
        return Update(learned_u, first_inputs + brains.learned_x[critter], equations, is_coming=False)
    if last_u == NONE or not body.alive:
        return None
    twin = deepcopy(brains.replace(**_rows_of(brains, critter)))
    twin.learn(0, last_x, last_u, body.reward, thought.q.max())
    return Update(last_u, first_inputs + last_x, twin.equations(0), True, getattr(brains, "replays", 0) > 0)


def _rows_of(brains: Brains, critter: int) -> dict[str, Array]:
    fields = {name: getattr(brains, name) for name, role in brains.ROLES.items() if role != Role.SCRATCH}
    return {name: field[critter : critter + 1] for name, field in fields.items() if isinstance(field, np.ndarray)}
