"""Who lives in a world: each group of critters, and the predators, is a team with its own learner."""

from typing import NamedTuple, get_args

from ...errors import InputError
from ..limits import MAX_BRAIN_BYTES
from ..registry import CRITTER_LEARNERS
from ..settings import Colour, Group, WorldSettings
from .brains import Brains
from .things import CRITTER, PREDATOR

_LEARNING = ("learning_rate", "discount_rate", "exploitation_rate")


class Team(NamedTuple):
    name: str
    kind: int
    count: int  # type: ignore[assignment]
    colour: str
    settings: WorldSettings  # the world's, with the team's own on top

    @property
    def learner(self) -> type[Brains]:
        return CRITTER_LEARNERS[self.settings.learner]


def teams_of(settings: WorldSettings) -> list[Team]:
    teams = []
    groups = settings.groups or (Group(name="critters", critters=settings.critters),)
    taken = {group.colour for group in groups}
    spare_colours = (colour for colour in get_args(Colour) if colour not in taken)
    for group in groups:
        own = settings.model_copy(update=group.model_dump(include={"learner", *_LEARNING}, exclude_none=True))
        teams.append(Team(group.name or own.learner, CRITTER, group.critters, group.colour or next(spare_colours), own))
    if (predators := settings.predators).count:
        own = settings.model_copy(update={"learner": "linear", **predators.model_dump(include=set(_LEARNING))})
        teams.append(Team("predators", PREDATOR, predators.count, "predator", own))
    return teams


def check_memory(settings: WorldSettings) -> None:
    """Refuse a world whose networks and remembered steps would pass the budget."""
    needed = sum(team.count * team.learner.bytes_each(team.settings) for team in teams_of(settings))
    if needed > MAX_BRAIN_BYTES:
        raise InputError(
            f"the critters' brains would take {needed / 2**30:.1f} GiB, and the limit is "
            f"{MAX_BRAIN_BYTES // 2**30} GiB: use fewer critters, fewer senses or smaller brains"
        )
