"""What a world gives critters that act at random, for comparison on its graphs."""

from ..sim.critters.run import WorldRun
from ..sim.level import WorldLevel

STEPS, MOST_CRITTER_STEPS = 2000, 1_000_000


def random_baseline(level: WorldLevel) -> WorldRun:
    settings = level.settings
    plain = {"learner": "random", "groups": (), "critters": settings.critter_count}
    run = WorldRun(WorldLevel(settings.model_copy(update=plain)))
    run.advance(min(STEPS, MOST_CRITTER_STEPS // max(1, len(run.world.bodies))))
    return run
