"""One tick of the world: where it meets its learners."""

from ..engine.hints import index, sum_over
from ..engine.kernels import compiled, kernel
from ..engine.state import prefetch_weights
from .brains import NONE, Brains
from .world import World

# A crowd's networks do not fit in the processor's cache, so each is fetched a few critters ahead of its turn.
CROWD, LOOK_AHEAD = 8000, 6

# The world is compiled once, whichever learners live in it: even beside a user's plain Python.
sense, act = compiled(World.sense), compiled(World.act)


@compiled
def tick(world: World, teams: tuple[Brains, ...], ticks: int) -> None:
    """All sense, all decide and learn, then all act. Stops after a tick in which a network diverges."""
    for _ in range(ticks):
        sense(world)
        diverged = sum_over(think, teams, world)
        act(world)
        if diverged:
            return


@compiled
def think(brains: Brains, team: int, world: World) -> bool:
    """Each of a team's critters chooses its action. Returns whether a network has diverged."""
    first, count = index(world.teams[team]), len(brains.age)
    for critter in range(count):
        if count > CROWD and critter + LOOK_AHEAD < count:
            prefetch_weights(brains, critter + LOOK_AHEAD)
        if world.bodies[index(first + critter)].alive:
            choose(brains, critter, world, index(first + critter))
    return brains.alarm.critter != NONE


@kernel
def choose(brains: Brains, critter: int, world: World, animal: int) -> None:
    body, x = world.bodies[animal], world.felt[animal]
    u = brains.step(critter, x, body.reward)
    brains.remember(critter, x, u)
    body.action = u
