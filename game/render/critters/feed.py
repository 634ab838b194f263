"""The latest events in a world, in words."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from pygame import FRect

from ...sim.critters import chronicle
from ...sim.critters.names import name_of
from ...sim.critters.run import WorldRun
from ...sim.critters.things import BUMPED, CRITTER, MOVE, PLANT, POISON, PREDATOR, REST, ROCK
from ..toolkit import theme, widgets
from ..toolkit.pen import Pen
from ..toolkit.widgets import counted

LINE_HEIGHT = 20
_ENDS = {
    chronicle.UNKNOWN: "died",
    chronicle.STARVED: "starved",
    chronicle.POISONING: "died of poison",
    chronicle.EATEN: "was eaten",
    chronicle.OLD_AGE: "died of old age",
    chronicle.DIVERGED: "died when its network diverged",
}


class News(NamedTuple):
    step: int
    text: str
    colour: theme.Colour = theme.TEXT
    more: str = ""  # it follows the text, if there is room


def end_of(cause: int, killer: int = chronicle.NOBODY) -> str:
    return _ENDS[cause] + ("" if killer == chronicle.NOBODY else f" by {name_of(killer)}")


def latest_news(run: WorldRun, lines: int, lessons: Sequence[News] = ()) -> list[News]:
    """Newest first. Each kind of event takes its turn, so that births and deaths do not crowd out the rest."""
    record = run.world.chronicle
    events = {kind: record.latest_events(kind)[::-1] for kind in chronicle.EVENTS}
    numbers = record.stories["number"].copy()  # side by side, they are quicker to search
    firsts = set(events[chronicle.GENERATION]["number"].tolist())
    kinds = [
        _extinctions(run),
        [_full(run, event) for event in events[chronicle.FULL][:1]],
        _flips(run),
        [_death(run, grave, _slot_of(numbers, grave.number)) for grave in record.latest_graves()[::-1][:lines]],
        list(reversed(lessons)),
        [
            News(each.step, f"{name_of(each.number)} was born to {name_of(each.other)}")
            for each in events[chronicle.BIRTH]
            if each.number not in firsts
        ],
        [
            News(each.step, f"{name_of(each.number)} is the first of generation {each.amount:,}", theme.GOOD)
            for each in events[chronicle.GENERATION][:1]
        ],
        [News(each.step, f"The predator {name_of(each.number)} was let loose") for each in events[chronicle.ARRIVAL]],
        [_meals(run, event, _slot_of(numbers, event.number)) for event in events[chronicle.MEALS]],
    ]
    in_turn = [news for turn in zip_longest(*kinds) for news in turn if news]
    return sorted(in_turn[:lines], key=lambda news: -news.step)


def _slot_of(numbers: Any, number: int) -> int | None:
    """An animal keeps its slot, alive or dead, until another is born into it."""
    slots = np.flatnonzero(numbers == number)
    return int(slots[0]) if len(slots) else None


def _death(run: WorldRun, grave: Any, slot: int | None) -> News:
    name = f"The predator {name_of(grave.number)}" if grave.kind == PREDATOR else name_of(grave.number)
    text = f"{name} {end_of(grave.cause, grave.killer)}"
    if grave.cause == chronicle.STARVED and slot is not None:
        text += _last_moments(run, slot)
    meals = f"after {counted(grave.meals, 'meal')}" if grave.meals else "having never eaten"
    return News(grave.step, text, more=f", {meals}")


def _last_moments(run: WorldRun, slot: int) -> str:
    """What its last two steps say about why it starved."""
    _, brains, critter = run.locate(slot)
    body, settings = run.world.bodies[slot], run.level.settings
    actions = {int(brains.last_u[critter]), int(brains.notes[critter].learned_u)}
    felt = dict(zip(settings.felt, brains.last_x[critter].tolist(), strict=True))
    # With few textures, critters feel like rocks and poison like plants, so there is no telling which it was.
    knows_rocks = settings.textures > CRITTER
    knows_plants = settings.textures > POISON or (settings.textures > ROCK and not settings.poison)
    if actions == {MOVE} and body.outcome == BUMPED:
        return ", stuck at a rock" if knows_rocks and felt.get(0) == ROCK else ", bumping into things"
    if body.kind == CRITTER and body.action != MOVE and knows_plants and PLANT in map(felt.get, range(6)):
        return " beside a plant"
    if actions == {REST}:
        return ", sitting still"
    if actions <= set(range(MOVE + 1, REST)):
        return ", turning on the spot"
    return ""


def _meals(run: WorldRun, event: Any, slot: int | None) -> News:
    count = f"{event.amount:,}th"
    if slot is None:
        return News(event.step, f"{name_of(event.number)} had its {count} meal")
    deed = f"made its {count} catch" if run.world.bodies[slot].kind == PREDATOR else f"ate its {count} plant"
    return News(event.step, f"{name_of(event.number)} {deed}")


def _full(run: WorldRun, event: Any) -> News:
    is_predators = run.teams[event.other % len(run.teams)].kind == PREDATOR
    who, key = ("predators", "max_count") if is_predators else ("critters", "max_critters")
    return News(event.step, f"Full, at {event.amount:,} {who}: raise {key}", theme.ACCENT)


def _flips(run: WorldRun) -> list[News]:
    every = run.world.rules.flip_every
    if not every or run.steps < every:
        return []
    good, bad = ("purple", "green") if run.world.food() == POISON else ("green", "purple")
    return [News(run.steps // every * every, f"The food flipped: {good} is good, {bad} is bad", theme.ACCENT)]


def _extinctions(run: WorldRun) -> list[News]:
    news = []
    for kind, name in ((CRITTER, "critter"), (PREDATOR, "predator")):
        bodies = run.world.bodies
        theirs = bodies["kind"] == kind
        if not bodies["alive"][theirs].any() and (last := bodies["died_at"][theirs].max(initial=0)):
            news.append(News(last, f"The last {name} died", theme.BAD))
    return news


def draw_feed(pen: Pen, rect: FRect, run: WorldRun, lessons: Sequence[News] = ()) -> None:
    inside = widgets.card(pen, rect, "In the meadow")
    latest = latest_news(run, int(inside.h / LINE_HEIGHT + 0.2), lessons)
    if not latest:
        pen.text("Nothing has happened yet.", (inside.x, inside.y + 9), 13, theme.MUTED)
    margin = pen.measure("0" * len(f"{run.steps:,}"), 12)
    for line, news in enumerate(latest):
        y = inside.y + 9 + line * LINE_HEIGHT
        pen.text(f"{news.step:,}", (inside.x + margin, y), 12, theme.MUTED, "midright")
        room, whole = inside.w - margin - 12, news.text + news.more
        text = whole if pen.measure(whole, 13) <= room else news.text
        pen.text(text, (inside.x + margin + 12, y), 13, news.colour, width=room)
