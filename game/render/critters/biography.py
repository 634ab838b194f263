"""Describes what has happened to critters: the feed of a world's events, their skills, and one critter's biography."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from pygame import FRect

from ...sim.critters import event_log
from ...sim.critters.event_log import NOBODY, name_of
from ...sim.critters.life import GENES
from ...sim.critters.run import WorldRun
from ...sim.critters.things import BUMPED, CRITTER, EMPTY, MOVE, PLANT, POISON, PREDATOR, REST, ROCK, TEXTURE_OF
from ...sim.learners.linear import Linear
from ..toolkit import theme, widgets
from ..toolkit.actions import Call, Command
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button, counted
from .hex_board import SYMBOLS, format_gene
from .inspection import ALL_CELLS, best_action, think

LINE_HEIGHT, ROW_HEIGHT = 20, 22  # in the feed, and in the table of ancestors
_CAUSES_OF_DEATH = {
    event_log.UNKNOWN: "died",
    event_log.STARVED: "starved",
    event_log.POISONING: "died of poison",
    event_log.EATEN: "was eaten",
    event_log.OLD_AGE: "died of old age",
    event_log.DIVERGED: "died when its network diverged",
}


class News(NamedTuple):
    step: int
    text: str
    colour: theme.Colour = theme.TEXT
    more: str = ""  # it follows the text, if there is room


def end_of(cause: int, killer: int = NOBODY) -> str:
    return _CAUSES_OF_DEATH[cause] + ("" if killer == NOBODY else f" by {name_of(killer)}")


def latest_news(run: WorldRun, lines: int, skills: Sequence[News] = ()) -> list[News]:
    """Return the latest events, newest first. The kinds take turns, so that none crowds out the rest."""
    record = run.world.log
    births, meals, generations, fulls, arrivals = (record.latest_events(kind)[::-1] for kind in event_log.EVENTS)
    births = births[~np.isin(births["number"], generations["number"])]
    first_of = "{} is the first of generation {:,}".format
    kinds = [
        _extinctions(run),
        [_full(run, event) for event in fulls[:1]],
        _flips(run),
        [_death(run, death) for death in record.latest_deaths()[::-1][:lines]],
        list(reversed(skills)),
        [News(each.step, f"{name_of(each.number)} was born to {name_of(each.other)}") for each in births],
        [News(each.step, first_of(name_of(each.number), each.amount), theme.GOOD) for each in generations[:1]],
        [News(each.step, f"The predator {name_of(each.number)} was let loose") for each in arrivals],
        [_meals(run, event) for event in meals],
    ]
    in_turn = [news for turn in zip_longest(*kinds) for news in turn if news]
    return sorted(in_turn[:lines], key=lambda news: -news.step)


def _slot_of(run: WorldRun, number: int) -> int | None:
    """Find an animal's slot. It keeps the slot, alive or dead, until another is born into it."""
    slots = np.flatnonzero(run.world.log.identities["number"] == number)
    return int(slots[0]) if len(slots) else None


def _death(run: WorldRun, death: Any) -> News:
    name = f"The predator {name_of(death.number)}" if death.kind == PREDATOR else name_of(death.number)
    text = f"{name} {end_of(death.cause, death.killer)}"
    if death.cause == event_log.STARVED and (slot := _slot_of(run, death.number)) is not None:
        text += _last_steps(run, slot)
    meals = f"after {counted(death.meals, 'meal')}" if death.meals else "having never eaten"
    return News(death.step, text, more=f", {meals}")


def _last_steps(run: WorldRun, slot: int) -> str:
    """Describe what a starved animal was doing in its last two steps."""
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


def _meals(run: WorldRun, event: Any) -> News:
    slot, (verb, noun) = _slot_of(run, event.number), ("had", "meal")
    if slot is not None:
        verb, noun = ("made", "catch") if run.world.bodies[slot].kind == PREDATOR else ("ate", "plant")
    return News(event.step, f"{name_of(event.number)} {verb} its {event.amount:,}th {noun}")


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
    news, bodies = [], run.world.bodies
    for kind, name in ((CRITTER, "critter"), (PREDATOR, "predator")):
        theirs = bodies["kind"] == kind
        if not bodies["alive"][theirs].any() and (last := bodies["died_at"][theirs].max(initial=0)):
            news.append(News(last, f"The last {name} died", theme.BAD))
    return news


def draw_feed(pen: Pen, rect: FRect, run: WorldRun, skills: Sequence[News] = ()) -> None:
    inside = widgets.card(pen, rect, "In the meadow")
    latest = latest_news(run, int(inside.h / LINE_HEIGHT + 0.2), skills)
    if not latest:
        pen.text("Nothing has happened yet.", (inside.x, inside.y + 9), 13, theme.MUTED)
    margin = pen.measure("0" * len(f"{run.steps:,}"), 12)
    for line, news in enumerate(latest):
        y = inside.y + 9 + line * LINE_HEIGHT
        pen.text(f"{news.step:,}", (inside.x + margin, y), 12, theme.MUTED, "midright")
        room, whole = inside.w - margin - 12, news.text + news.more
        text = whole if pen.measure(whole, 13) <= room else news.text
        pen.text(text, (inside.x + margin + 12, y), 13, news.colour, width=room)


TALL = 480  # from this height on, a card can spare a second line for its heading
USUAL_STATE_WIDTH = 235  # so that the heading keeps its shape as the numbers in it grow


class Biography(NamedTuple):
    """Copies of one critter's records, which stay valid after its slot has gone to another."""

    identity: Any
    body: Any
    genes: Any  # None in a world without [life], and so are the ancestors
    ancestors: Any

    @classmethod
    def of(cls, run: WorldRun, animal: int) -> "Biography":
        identity, body = (rows[[animal]][0] for rows in (run.world.log.identities, run.world.bodies))
        if not run.life:
            return cls(identity, body, None, None)
        ancestors = run.life.ancestors[animal]
        return cls(identity, body, run.life.genes[[animal]][0], ancestors[ancestors["number"] != NOBODY])


def draw_heading(pen: Pen, inside: FRect, run: WorldRun, who: Biography, name: str, tabs: list[Button]) -> FRect:
    """Draw the critter's name, its state and the tabs, and return the room below them."""
    steps = {"‹": Command.PREVIOUS_CRITTER, "›": Command.NEXT_CRITTER}
    controls = [Button(label, command, tip=command.shortcut.help) for label, command in steps.items()] + tabs
    y = inside.y + 12
    left = widgets.buttons(pen, (inside.right, y), controls, 24, 12.5, leftwards=True) - 8
    end = pen.text(name, (inside.x, y), 16, face="bold", width=left - inside.x).right + 10
    state, colour = _state(run, who)
    if inside.h < TALL and end + max(USUAL_STATE_WIDTH, pen.measure(state, 12.5)) < left:
        pen.text(state, (end, y + 1), 12.5, colour)
        return FRect(inside.x, inside.y + 30, inside.w, inside.h - 30)
    title = f"{'Predator' if who.body.kind == PREDATOR else 'Critter'} {who.identity.number}"
    if end + pen.measure(title, 12.5) < left:
        pen.text(title, (end, y + 1), 12.5, theme.MUTED)
    pen.text(state, (inside.x, y + 23), 12.5, colour, width=inside.w)
    return FRect(inside.x, inside.y + 45, inside.w, inside.h - 45)


def _state(run: WorldRun, who: Biography) -> tuple[str, theme.Colour]:
    identity, body = who.identity, who.body
    if run.steps < identity.born_at:
        return f"not born until step {identity.born_at:,}", theme.MUTED
    death_log = run.world.log.latest_deaths()
    if len(death_log := death_log[death_log["number"] == identity.number]):
        step, meals, end = death_log[0].step, death_log[0].meals, end_of(death_log[0].cause, death_log[0].killer)
    elif not body.alive:
        step, meals, end = body.died_at, body.meals, end_of(body.cause)
    elif identity.number in run.world.log.identities["number"]:
        age, energy = widgets.brief(run.steps - identity.born_at), widgets.brief(np.ceil(body.energy))
        return f"age {age}   {counted(body.meals, 'meal')}   energy {energy}", theme.MUTED
    else:
        return "died too long ago for the world to remember how", theme.BAD
    ending = f"died at step {step:,}, after {counted(meals, 'meal')}"
    return ending if end == "died" else f"{ending}: {end.removeprefix('died ').removeprefix('was ')}", theme.BAD


def draw_biography(pen: Pen, inside: FRect, run: WorldRun, who: Biography, choose: Callable[[int], object]) -> None:
    """Draw the critter's parent, children and ancestors. `choose` opens the critter in a slot."""
    identity, identities, alive = who.identity, run.world.log.identities, run.world.bodies["alive"]
    origin = "It was here at the start." if identity.born_at == 0 else f"It was let loose at step {identity.born_at:,}."
    if identity.parent != NOBODY:
        origin = f"Born to {name_of(identity.parent)} at step {identity.born_at:,}, "
        origin += f"in generation {identity.generation:,} of {name_of(identity.family)}'s family."
    y = inside.y + 4
    y += pen.paragraph(origin, FRect(inside.x, y, inside.w, 40), 13.5) + 18

    children = np.flatnonzero(alive & (identities["parent"] == identity.number))
    label = "Living children:" if len(children) else "It has no living children."
    x = pen.text(label, (inside.x, y), 13, theme.MUTED).right + 8
    for shown, slot in enumerate(children.tolist()):
        if x + pen.measure(name := name_of(identities[slot].number), 12.5) + 50 > inside.right:
            pen.text(f"+{len(children) - shown}", (x, y), 12.5, theme.MUTED)
            break
        x = widgets.buttons(pen, (x, y), [Button(name, Call(choose, slot))], 24, 12.5) + 5
    if who.genes is not None:
        _draw_ancestors(pen, FRect(inside.x, y + 22, inside.w, inside.bottom - y - 22), run, who, choose)


def _draw_ancestors(pen: Pen, rect: FRect, run: WorldRun, who: Biography, choose: Callable[[int], object]) -> None:
    """Draw the critter's genes, and under them each ancestor's. A living ancestor can be clicked."""
    columns = [rect.x + rect.w * share for share in (0.47, 0.64, 0.8, 0.98)]
    pen.text("Its line", (rect.x + 8, rect.y + 10), 13, face="bold")
    for x, title in zip(columns, ("born", *SYMBOLS.values()), strict=True):
        pen.text(title, (x, rect.y + 10), 12.5, theme.MUTED, "midright")
    line = [(who.identity, who.genes), *((each, each) for each in who.ancestors)][
        : max(1, int(rect.h / ROW_HEIGHT) - 2)
    ]
    for back, (identity, genes) in enumerate(line):
        row = FRect(rect.x, rect.y + ROW_HEIGHT * (back + 1), rect.w, ROW_HEIGHT - 2)
        slot, colour = _slot_of(run, identity.number), theme.MUTED if back else theme.ACCENT
        if back and slot is not None and run.world.bodies[slot].alive:
            is_hovered, colour = pen.hot(row, Call(choose, slot), "Still alive: click to meet it"), theme.TEXT
            pen.box(row, theme.CONTROL if is_hovered else theme.WELL, 5)
        pen.text(name_of(identity.number), (row.x + 8, row.centery), 13, colour, width=rect.w * 0.27)
        values = widgets.brief(identity.born_at), *(format_gene(gene, genes[gene]) for gene in GENES)
        for x, value in zip(columns, values, strict=True):
            pen.text(value, (x, row.centery), 12, colour, "midright", width=rect.w * 0.165)
    if (earlier := who.identity.generation + 1 - len(line)) > 0:
        rest = f"and {earlier:,} more, back to {name_of(who.identity.family)}"
        pen.text(rest, (rect.x + 8, rect.y + ROW_HEIGHT * (len(line) + 1.5)), 12.5, theme.MUTED, width=rect.w - 8)


# Skills are detected by asking one critter at a time what it would do beside each thing.

WATCHED, KEPT = 64, 32  # critters, and pieces of news
LOOKED_AT = 256  # rows and columns, to see whether the world has such a thing at all
LONGEST_GAP = 200  # steps between two frames
FRONT, SIDES = 0, (1, 5)  # the action that turns to a cell beside it has that cell's number
CLEAR_SHARE = 0.25  # of a thing's reward. A smaller change in Q may be only luck


def skills_of(run: WorldRun, animal: int) -> set[str]:
    """Find a critter's skills, by showing it one thing at a time. Each name follows the words "learned to"."""
    settings, food = run.level.settings, run.world.food()
    q_alone = think(run, animal, (EMPTY,) * ALL_CELLS).q

    def responds(thing: int, cell: int, reward: float) -> bool:
        """Say whether the critter goes for a thing that pays, or keeps away from one that costs."""
        forward = think(run, animal, tuple(thing if place == cell else EMPTY for place in range(ALL_CELLS)))
        action = MOVE if cell == FRONT else cell
        is_clear = reward != 0 and (forward.q[action] - q_alone[action]) / reward > CLEAR_SHARE
        return bool(is_clear and (best_action(forward) == action) == (reward > 0))

    sides = [cell for cell in SIDES if cell in settings.felt]
    has_plain_food = settings.eat_good > 0 and not (settings.ripe_at_edges or run.world.rules.flip_every)
    has_rocks, has_poison = (run.world.grid[:LOOKED_AT, :LOOKED_AT] == thing for thing in (ROCK, POISON))
    knows_poison = has_poison.any() and TEXTURE_OF[settings.textures][POISON] == POISON
    skills = {
        "eat": has_plain_food and responds(food, FRONT, settings.eat_good),
        "turn to a plant": has_plain_food and sides and all(responds(food, cell, settings.eat_good) for cell in sides),
        "keep off rocks": has_rocks.any() and settings.bump_cost < 0 and responds(ROCK, FRONT, settings.bump_cost),
        "leave poison alone": has_plain_food and knows_poison and responds(POISON, FRONT, -abs(settings.eat_bad)),
    }
    return {skill for skill, has_it in skills.items() if has_it}


class SkillWatcher:
    """Collects news of skills. Each is dated when it is noticed, which may be some steps after it was learned."""

    def __init__(self) -> None:
        self.news: deque[News] = deque(maxlen=KEPT)
        self._known: dict[int, tuple[int, set[str]]] = {}  # by slot: its critter's number, and its skills so far
        self._step, self._turn = -1, 0

    def watch(self, run: WorldRun) -> None:
        """Test one critter, once a frame. A user's own learner is left out, since a test would run its code."""
        if run.steps < self._step:  # it has been rewound
            self.news, self._known = deque((news for news in self.news if news.step <= run.steps), KEPT), {}
        if run.steps > self._step + LONGEST_GAP:  # after a jump, the step at which a skill was learned is unknown
            self._known = {}
        has_moved, self._step = run.steps != self._step, run.steps
        bodies = run.world.bodies[:WATCHED]
        slots = np.flatnonzero(bodies["alive"] & (bodies["kind"] == CRITTER)).tolist()
        numbers = run.world.log.identities["number"]
        untested = [slot for slot in slots if slot not in self._known]
        if not (untested or (slots and has_moved)):
            return
        self._turn += 1
        slot = untested[0] if untested else slots[self._turn % len(slots)]
        number = int(numbers[slot])
        skills = skills_of(run, slot) if isinstance(run.locate(slot)[1], Linear) else set()
        last_number, known = self._known.get(slot, (None, skills))
        if last_number != number:  # what it has when it is first seen may be inborn
            known = skills
        for skill in sorted(skills - known):
            self.news.append(News(run.steps, f"{name_of(number)} has learned to {skill}", theme.GOOD))
        self._known[slot] = number, known | skills
