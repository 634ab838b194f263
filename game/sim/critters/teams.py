"""Who lives in a world: each group of critters, and the predators, is a team with its own learner."""

from typing import NamedTuple, get_args

from ...errors import InputError
from ..limits import MAX_BRAIN_BYTES, MAX_CRITTERS
from ..settings import Colour, Group, WorldSettings
from .brains import Brains
from .life import GENES
from .things import CRITTER, PREDATOR

TEMPLATES = 32  # fresh brains for each team. A child starts as one of them, which matters if they start at random


class Team(NamedTuple):
    name: str
    kind: int
    count: int  # type: ignore[assignment]  # at the start
    slots: int  # the most that can be alive at once
    colour: str
    settings: WorldSettings  # the world's, with the team's own on top

    @property
    def learner(self) -> type[Brains]:
        return self.settings.learner_class

    @property
    def templates(self) -> int:
        return min(TEMPLATES, self.slots) if self.settings.life else 0


def teams_of(settings: WorldSettings) -> list[Team]:
    teams: list[Team] = []
    life, predators = settings.life, settings.predators
    groups = settings.groups or (Group(name="critters", critters=settings.critters),)
    taken = {group.colour for group in groups}
    spare_colours = (colour for colour in get_args(Colour) if colour not in taken)
    for group in groups:
        own = settings.model_copy(update=group.model_dump(include=Group.LEARNING, exclude_none=True))
        if teams:
            own = own.model_copy(update={"wiring": {}})
        slots = group.critters
        if life and group.critters:
            slots = group.max_critters or life.max_critters or _room_to_breed(settings, group.critters)
        colour = group.colour or next(spare_colours)
        teams.append(Team(group.name or own.learner, CRITTER, group.critters, slots, colour, own))
    if predators.have_slots:
        genes = predators.model_dump(include=set(GENES))
        own = settings.model_copy(update={"learner": "linear", "wiring": {}, **genes})
        slots = _room_to_breed(settings, predators.count) if life and predators.birth_energy else predators.count
        teams.append(Team("predators", PREDATOR, predators.count, predators.max_count or slots, "predator", own))
    return teams


def _room_to_breed(settings: WorldSettings, founders: int) -> int:
    """Return a slot for every fourth cell, or twice the founders, as far as a team's share of the limit allows."""
    spare = MAX_CRITTERS - settings.critter_count - settings.predators.count
    share = spare // (max(1, len(settings.groups)) + 1)
    return min(max(settings.rows * settings.columns // 4, 2 * founders), founders + share)


def check_memory(settings: WorldSettings) -> None:
    """Refuse a world whose networks and remembered steps would pass the budget."""
    teams, life = teams_of(settings), settings.life
    if (slots := sum(team.slots for team in teams)) > MAX_CRITTERS:
        raise InputError(
            f"max_critters and max_count make room for {slots:,} animals in all, and the limit is {MAX_CRITTERS:,}"
        )
    has_instincts = bool(life and life.inherit == "instincts")
    needed = sum(
        (team.slots + team.templates) * team.learner.bytes_each(team.settings, has_instincts) for team in teams
    )
    if needed > MAX_BRAIN_BYTES:
        fewer = "a lower life.max_critters" if life else "fewer critters"
        raise InputError(
            f"the critters' brains would take {needed / 2**30:.1f} GiB, and the limit is "
            f"{MAX_BRAIN_BYTES // 2**30} GiB: use {fewer}, fewer senses or smaller brains"
        )
