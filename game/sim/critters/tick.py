"""One tick of the world: where it meets its learners."""

from ..engine.crew import Alone, Crew
from ..engine.hints import assume, index, sum_over, usually
from ..engine.kernels import compiled, kernel
from .brains import NONE, Brains
from .world import World

LOOK_AHEAD = 6  # what a critter needs is fetched from memory so many turns before its own

# The world is compiled once, whichever learners live in it: even beside a user's plain Python.
sense, act = compiled(World.sense), compiled(World.act)


@compiled
def tick(world: World, teams: tuple[Brains, ...], ticks: int, crew: Alone | Crew) -> None:
    """All sense, all decide and learn, then all act. Stops after a tick in which a network diverges."""
    for _ in range(ticks):
        diverged = crew.share(sense, think_in_part, world, (teams,))
        if crew.is_helper:
            return
        act(world)
        if diverged:
            return


@kernel
def think_in_part(world: World, part: int, parts: int, teams: tuple[Brains, ...]) -> int:
    """One part of each team. Nobody moves meanwhile, so the parts can be done in any order, or all at once."""
    return sum_over(think, teams, world, part, parts)


@compiled
def think(brains: Brains, team: int, world: World, part: int, parts: int) -> bool:
    """Each critter chooses its action. Returns whether a network has diverged."""
    return usually(brains.has_usual_sizes(), think_in_turn, brains, team, world, part, parts)


@kernel
def think_in_turn(brains: Brains, team: int, world: World, part: int, parts: int) -> bool:
    assume_sizes(brains, world)
    first = index(world.teams[team])
    for animal in world.members(team, part, parts):
        if world.bodies[index(animal)].alive:
            choose(brains, index(animal - first), world, index(animal))
    return brains.alarm.critter != NONE


@kernel
def assume_sizes(brains: Brains, world: World) -> None:
    assume(world.felt.shape[1] == brains.last_x.shape[1])
    brains.assume_sizes()


@kernel
def choose(brains: Brains, critter: int, world: World, animal: int) -> None:
    if critter + LOOK_AHEAD < len(brains.age):
        brains.fetch_ahead(critter + LOOK_AHEAD)
    body, x = world.bodies[animal], world.felt[animal]
    u = brains.step(critter, x, body.reward)
    brains.remember(critter, x, u)
    body.action = u
