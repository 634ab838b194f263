"""The latest events in a world, in words."""

from itertools import zip_longest
from typing import Any, NamedTuple

from pygame import FRect

from ...sim.critters import chronicle
from ...sim.critters.names import name_of
from ...sim.critters.run import WorldRun
from ...sim.critters.things import CRITTER, POISON, PREDATOR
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


def end_of(cause: int, killer: int = chronicle.NOBODY) -> str:
    return _ENDS[cause] + ("" if killer == chronicle.NOBODY else f" by {name_of(killer)}")


def latest_news(run: WorldRun, lines: int) -> list[News]:
    """Newest first. Each kind of event takes its turn, so that births and deaths do not crowd out the rest."""
    record = run.world.chronicle
    events = {kind: record.latest_events(kind)[::-1] for kind in chronicle.EVENTS}
    firsts = set(events[chronicle.GENERATION]["number"].tolist())
    kinds = [
        _extinctions(run),
        [_full(run, event) for event in events[chronicle.FULL][:1]],
        _flips(run),
        [_death(grave) for grave in record.latest_graves()[::-1][:lines]],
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
        [News(each.step, f"{name_of(each.number)} had its {each.amount:,}th meal") for each in events[chronicle.MEALS]],
    ]
    in_turn = [news for turn in zip_longest(*kinds) for news in turn if news]
    return sorted(in_turn[:lines], key=lambda news: -news.step)


def _death(grave: Any) -> News:
    name = f"The predator {name_of(grave.number)}" if grave.kind == PREDATOR else name_of(grave.number)
    return News(grave.step, f"{name} {end_of(grave.cause, grave.killer)}, after {counted(grave.meals, 'meal')}")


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


def draw_feed(pen: Pen, rect: FRect, run: WorldRun) -> None:
    inside = widgets.card(pen, rect, "In the meadow")
    latest = latest_news(run, int(inside.h / LINE_HEIGHT + 0.2))
    if not latest:
        pen.text("Nothing has happened yet.", (inside.x, inside.y + 9), 13, theme.MUTED)
    margin = pen.measure("0" * len(f"{run.steps:,}"), 12)
    for line, news in enumerate(latest):
        y = inside.y + 9 + line * LINE_HEIGHT
        pen.text(f"{news.step:,}", (inside.x + margin, y), 12, theme.MUTED, "midright")
        pen.text(news.text, (inside.x + margin + 12, y), 13, news.colour, width=inside.w - margin - 12)
