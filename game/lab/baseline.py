"""What a world gives critters that act at random, for comparison on its graphs."""

from ..sim.critters.run import WorldRun
from ..sim.critters.teams import teams_of
from ..sim.critters.things import CRITTER
from ..sim.level import WorldLevel

STEPS, MOST_CRITTER_STEPS = 2000, 1_000_000


def random_baseline(level: WorldLevel) -> WorldRun:
    settings = level.settings
    plain = {"learner": "random", "groups": (), "critters": settings.critter_count}
    if settings.life and settings.groups:  # as one group, they need the room that they had as several
        room = sum(team.slots for team in teams_of(settings) if team.kind == CRITTER)
        plain["life"] = settings.life.model_copy(update={"max_critters": room or None})
    run = WorldRun(WorldLevel(settings.model_copy(update=plain)))
    run.advance(min(STEPS, MOST_CRITTER_STEPS // max(1, len(run.world.bodies))))
    return run
