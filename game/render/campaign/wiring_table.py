"""The weights from one felt cell, to be set by hand."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from pygame import FRect

from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.things import ACTION_NAMES, ACTIONS, texture_names
from ...sim.engine.state import Array
from ..toolkit import theme, widgets
from ..toolkit.actions import Call
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button

MOST_WEIGHT, ROW, LABELS, TOP = 9, 24, 62, 88
TABS_AT_ONCE = 6


class Wiring(NamedTuple):
    felt: tuple[int, ...]
    weights: Array  # (felt cells, textures, actions)
    given: Array  # the same, as the level has them
    place: int  # of the cell that is open, among the felt ones


def wiring_height(textures: int) -> float:
    return TOP + ROW * textures + 10


def draw_wiring(
    pen: Pen,
    rect: FRect,
    wiring: Wiring,
    open_cell: Callable[[int], object],
    nudge: Callable[[int, int, int], object],
    buttons: list[Button],
) -> None:
    """`nudge` is told a texture, an action, and 1 or −1."""
    inside = widgets.card(pen, rect)
    title = pen.text("Wiring", (inside.x, inside.y + 10), 15, face="bold")
    right = widgets.buttons(pen, (inside.right, inside.y + 10), buttons, 22, 12, leftwards=True)
    _draw_tabs(pen, FRect(inside.x, inside.y + 27, inside.w, 26), wiring, open_cell)
    width, top = (inside.w - LABELS) / ACTIONS, rect.y + TOP
    advice = "point at a weight, and click − or +"
    for action, name in enumerate(ACTION_NAMES):
        pen.text(name, (inside.x + LABELS + (action + 0.5) * width, top - 11), 11.5, theme.MUTED, "center")
    for texture, name in enumerate(texture_names(wiring.weights.shape[1])):
        pen.text(name, (inside.x, top + (texture + 0.5) * ROW - 1), 12.5, theme.MUTED)
        for action in range(ACTIONS):
            box = FRect(inside.x + LABELS + action * width + 1, top + texture * ROW, width - 2, ROW - 2)
            weight, given = (float(each[wiring.place, texture, action]) for each in (wiring.weights, wiring.given))
            halves = [Call(nudge, texture, action, by) for by in (-1, 1)]
            _draw_weight(pen, box, weight, weight != given, halves)
            if pen.is_over(box):
                advice = f"{name} there adds {widgets.amount(weight)} to the Q of {ACTION_NAMES[action]}"
    pen.text(advice, (title.right + 12, inside.y + 11), 12, theme.MUTED, width=right - title.right - 16)


def _draw_tabs(pen: Pen, strip: FRect, wiring: Wiring, open_cell: Callable[[int], object]) -> None:
    """A dot marks a cell whose weights the player has changed. With many cells, the tabs follow the open one."""
    count = min(len(wiring.felt), TABS_AT_ONCE)
    first = min(max(0, wiring.place - count // 2), len(wiring.felt) - count)
    names = [CELL_NAMES[cell] for cell in wiring.felt[first : first + count]]
    widths = [pen.measure(name, 12) for name in names]
    spare, x = (strip.w - sum(widths) + 4) / count, strip.x
    for place, (name, width) in enumerate(zip(names, widths, strict=True), first):
        tab = FRect(x, strip.y, width + spare - 4, strip.h)
        widgets.button(pen, tab, Button(name, Call(open_cell, place), place == wiring.place), 12)
        if (wiring.weights[place] != wiring.given[place]).any():
            pen.dot((tab.right - 3, tab.y + 2), 4, theme.TEXT)
        x += width + spare


def _draw_weight(pen: Pen, box: FRect, weight: float, is_changed: bool, halves: list[Call]) -> None:
    red, green, blue = theme.shades(np.array(0.5 + 0.4 * weight / MOST_WEIGHT), theme.WEIGHT_RAMP).tolist()
    pen.box(box, (red, green, blue), 4)
    if is_changed:
        pen.outline(box, theme.TEXT, 4, 1.2)
    pen.text(widgets.amount(weight), box.center, 12.5, theme.TEXT if weight else theme.FAINT, "center", "bold")
    for side, action in enumerate(halves):
        is_hovered = pen.hot(FRect(box.x + side * box.w / 2, box.y, box.w / 2, box.h), action)
        if pen.is_over(box):
            at = box.right - 8 if side else box.x + 8, box.centery
            pen.text("−+"[side], at, 13, theme.ACCENT_LIT if is_hovered else theme.MUTED, "center", "bold")
