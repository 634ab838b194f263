"""Let a new predator loose in a world that is under way."""

import numpy as np

from ...errors import InputError
from ..engine.state import SAVED, Role, Struct, arrays_of
from ..level import WorldLevel
from ..limits import MAX_CRITTERS
from ..simulation import edits_the_run
from .event_log import ARRIVAL, NOBODY
from .run import WorldRun
from .teams import check_memory
from .things import EMPTY, PREDATOR

MORE_SLOTS = 8


@edits_the_run
def drop_predator(run: WorldRun, cell: tuple[int, int]) -> None:
    """Put a new predator in an empty cell. It gets the network of the oldest predator alive, if there is one."""
    if run.world.grid[cell] != EMPTY:
        return
    if run.teams[-1].kind != PREDATOR or run.world.log.identities[-1].number != NOBODY:
        _add_predator_slots(run)
    world, team, brains = run.world, len(run.teams) - 1, run.state.brains[-1]
    first, identities = int(world.teams[team]), world.log.identities
    predator = int(np.argmax(identities["number"][first:] == NOBODY))  # a slot that has never been used
    if run.measures.alive(team):
        brains.take_network(predator, brains, np.argmax(brains.age * world.bodies["alive"][first:]))

    number = int(np.count_nonzero(identities["number"] != NOBODY))
    if run.life:
        number = int(run.life.counts.numbers_given)
        run.life.counts.numbers_given += 1
    identity, body = identities[first + predator], world.bodies[first + predator]
    identity.number, identity.family, identity.born_at = number, number, run.steps
    body.energy, (body.from_row, body.from_column) = run.level.settings.predators.start_energy, cell
    world.stand(team, first + predator, *cell, 0)
    world.log.report(ARRIVAL, run.steps, number, NOBODY, 0)


def _add_predator_slots(run: WorldRun) -> None:
    """Predators are the last team, so every array of the world as it was is the start of the larger one."""
    settings = run.level.settings
    if len(run.world.bodies) + MORE_SLOTS > MAX_CRITTERS:
        raise InputError(f"there is no room for another predator: the limit is {MAX_CRITTERS:,} animals")
    slots = MORE_SLOTS + sum(team.slots for team in run.teams if team.kind == PREDATOR)
    predators = settings.predators.model_copy(update={"max_count": slots})
    settings = settings.model_copy(update={"predators": predators})
    check_memory(settings)
    larger = WorldRun(WorldLevel(settings))
    groups = len(larger.teams) - 1  # their brains are kept as they are, since they may be a user's own
    larger.state = larger.state.replace(brains=run.state.brains[:groups] + larger.state.brains[groups:])
    if run.life:
        larger.state = larger.state.replace(instincts=run.state.instincts[:groups] + larger.state.instincts[groups:])
    _copy_into_larger(run.state, larger.state)
    alive = np.flatnonzero(larger.world.bodies["alive"])
    larger.world.occupant[larger.world.bodies["row"][alive], larger.world.bodies["column"][alive]] = alive
    run.level, run.teams, run.state = larger.level, larger.teams, larger.state
    run.templates = run.templates[:groups] + larger.templates[groups:]
    run.set_divergence_limits()


def _copy_into_larger(source: Struct, target: Struct) -> None:
    larger = arrays_of(target, (*SAVED, Role.NOTE))
    for path, array in arrays_of(source, (*SAVED, Role.NOTE)).items():
        larger[path][tuple(map(slice, array.shape))] = array
