"""One critter's network: what it felt, what it made of that, and what it last learned."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pygame import FRect

from ...sim.critters.brains import NONE
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTION_NAMES, ACTIONS
from ...sim.learner import Equation
from ..toolkit import theme, widgets
from ..toolkit.actions import Call, NoAction
from ..toolkit.equations import number_of
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button, figure
from .biography import HEADING_HEIGHT, Biography, draw_heading
from .network_diagram import draw_diagram
from .network_matrix import LABELS, changed_mark, draw_matrix
from .network_parts import Imagine, Network, Part


@dataclass(frozen=True)
class Focus:
    """Which critter is open, and how it is being looked at."""

    animal: int
    imagined: tuple[int, ...] | None = None  # textures that the player has put in place of what it feels
    pinned: Part | None = None


class NetworkActions(NamedTuple):
    """What clicks in the panel do."""

    pin: Callable[[Part], object]
    imagine: Imagine
    stop_imagining: Callable[[], object]


def network_of(run: WorldRun, focus: Focus) -> Network:
    _, brains, critter = run.locate(focus.animal)
    layers = brains.layers(critter)
    if focus.imagined is not None:
        thought = brains.what_if(critter, np.array(focus.imagined, np.uint8))
        return Network(layers, thought, brains.textures, None, (), None)
    taken = brains.last_u[critter], brains.notes[critter].learned_u
    action, learned = (None if u == NONE else int(u) for u in taken)
    changed = np.arange(brains.learned_x.shape[1]) * brains.textures + brains.learned_x[critter]
    thought = brains.last_thought(critter)
    if action is None:
        thought = thought._replace(x=np.full(len(thought.x), NONE))  # it has felt nothing yet
    return Network(layers, thought, brains.textures, action, changed, learned)


def draw_network(
    pen: Pen, rect: FRect, run: WorldRun, focus: Focus, is_diagram: bool, actions: NetworkActions, tabs: list[Button]
) -> None:
    _, brains, critter = run.locate(focus.animal)
    network, inside = network_of(run, focus), widgets.card(pen, rect)
    draw_heading(pen, inside, run, Biography.of(run, focus.animal), tabs)

    is_deep = len(network.layers) > 1
    foot = 166 if is_deep or is_diagram else 150
    picture = FRect(inside.x, inside.y + HEADING_HEIGHT, inside.w, inside.h - HEADING_HEIGHT - foot)
    hovered = None
    if network.layers:
        draw = draw_diagram if is_diagram else draw_matrix
        hovered = draw(pen, picture, network, actions.imagine)
    else:
        pen.paragraph("This critter has no network. It acts at random, as a baseline.", picture, 13.5, theme.MUTED)
    outputs = FRect(inside.x, inside.bottom - 146, inside.w, 62)
    hovered = _outputs(pen, outputs, network, named=is_deep or is_diagram or not network.layers) or hovered
    if hovered and hovered[:2] != ("unit", 0):
        pen.hot(
            FRect(picture.topleft, (inside.w, outputs.bottom - picture.y)),
            Call(actions.pin, hovered),
            network.describe(hovered),
        )

    lines = FRect(inside.x, outputs.bottom + 9, inside.w, 50)
    if focus.imagined is not None:
        end = widgets.buttons(
            pen,
            (lines.right, lines.centery),
            [Button("Back to live", Call(actions.stop_imagining), True)],
            26,
            12.5,
            True,
        )
        story = "What if: these are the Q-values for the inputs that you set. The run is not disturbed."
        pen.paragraph(story, FRect(lines.x, lines.y + 4, end - lines.x - 8, 40), 12.5, theme.ACCENT)
    else:
        _last_update(pen, lines, brains.equations(critter), network)
    part = hovered or focus.pinned
    if reading := part and network.describe(part):
        pen.text(reading, (inside.x, inside.bottom - 8), 12.5, width=inside.w)
    elif network.layers:
        _key(pen, FRect(inside.x, inside.bottom - 16, inside.w, 16), has_marks=not (is_deep or is_diagram))


def _outputs(pen: Pen, rect: FRect, network: Network, named: bool) -> Part | None:
    thought, width = network.thought, (rect.w - LABELS) / ACTIONS
    pen.text("Q = sum of lit rows" if not named else "Q", (rect.x, rect.y + 9), 12.5)
    if thought.chances.any():
        pen.text("chance of choosing", (rect.x, rect.y + 40), 12.5)
    hovered = None
    for u, (q, chance) in enumerate(zip(thought.q.tolist(), thought.chances.tolist(), strict=True)):
        column = FRect(rect.x + LABELS + u * width, rect.y, width, rect.h)
        colour = theme.ACCENT if u == network.action else theme.TEXT
        if named:
            pen.text(ACTION_NAMES[u], (column.centerx, rect.y - 8), 11, theme.MUTED, "center")
        value = figure(q) if abs(q) < 10 else widgets.brief(q, int(abs(q) < 100))
        pen.text(value, (column.centerx, rect.y + 9), min(12, width / 3.3), colour, "center", "mono")
        if thought.chances.any():
            bar = FRect(column.x + 5, rect.y + 21, width - 10, 25)
            pen.box(bar, theme.WELL, 3)
            filled = FRect(bar.x, bar.bottom - bar.h * chance, bar.w, bar.h * chance)
            pen.box(filled, theme.ACCENT if u == network.action else theme.LINE, 3)
            pen.text(f"{chance:.0%}", (column.centerx, rect.y + 55), 11, theme.MUTED, "center")
        hovered = ("unit", len(network.activities) - 1, u) if pen.is_over(column) else hovered
    return hovered


def _last_update(pen: Pen, rect: FRect, equations: list[Equation], network: Network) -> None:
    if network.changed_action is None or not network.layers:
        pen.text(
            f"It has not {'taken a step' if network.action is None else 'learned anything'} yet.",
            (rect.x, rect.y + 12),
            12.5,
            theme.MUTED,
        )
        return
    for number, equation in enumerate(equations):
        sums = "".join(number_of(term) for term in equation.terms)
        words = equation.meaning.replace("reward", f"reward for {ACTION_NAMES[network.changed_action]}")
        y = rect.y + 7 + 17.5 * number
        end = pen.text(sums, (rect.x, y), 12.5, theme.ACCENT, face="mono", width=rect.w).right
        if end + pen.measure(words, 11.5) + 8 < rect.right:
            pen.text(words, (rect.right, y), 11.5, theme.MUTED, "midright")
        pen.hot(FRect(rect.x, y - 8, rect.w, 16), NoAction.TIP, words)


def _key(pen: Pen, rect: FRect, has_marks: bool) -> None:
    x = pen.text("weight −", rect.midleft, 11.5, theme.MUTED).right + 5
    widgets.colour_bar(pen, FRect(x, rect.centery - 4, 56, 8), theme.WEIGHT_RAMP)
    x = pen.text("+", (x + 61, rect.centery), 11.5, theme.MUTED).right + 14
    if has_marks:
        changed_mark(pen, (x, rect.centery))
        x = pen.text("just changed", (x + 8, rect.centery), 11.5, theme.MUTED).right + 14
    pen.text("click an input: what if?", rect.midright, 11.5, theme.MUTED, "midright", width=rect.right - x)
