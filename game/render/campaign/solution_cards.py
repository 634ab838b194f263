"""Draws the cards with which the player builds a solution: pieces, sliders and wiring."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pygame import FRect

from ...lab.campaign.level_settings import challenge_of
from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.terrain import SYMBOLS
from ...sim.critters.things import ACTION_NAMES, ACTIONS, EMPTY, THING_NAMES, texture_names
from ...sim.engine.state import Array
from ...sim.level import Level, MazeLevel
from ...sim.maze.cells import kinds_in
from ...sim.maze.layout import BLOCK, FLOOR
from ..maze.cell_types import type_of
from ..toolkit import theme, widgets
from ..toolkit.actions import Call
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button, reward_text

TRAY_HEIGHT, SLIDERS_FOOT = 118, 46


def _name_and_icon(level: Level, word: str) -> tuple[str, str]:
    if not isinstance(level, MazeLevel):
        thing, _ = SYMBOLS[word]
        return ("Fertile ground", "plant") if thing == EMPTY else (THING_NAMES[thing].title(), THING_NAMES[thing])
    if word in (BLOCK, FLOOR):
        return ("Block", "block") if word == BLOCK else ("Clear a reward", "restart")
    maze = replace(level.maze, vocabulary=(*level.maze.vocabulary, word))  # the grid may not use the word yet
    cell = type_of(word, kinds_in(maze, level.settings)[word], maze)
    return f"{cell.TOOL} {reward_text(cell.rule.reward)}", cell.ICON


def draw_tray(
    pen: Pen,
    rect: FRect,
    level: Level,
    selected: str,
    placed: int,
    take: Callable[[str], object],
    buttons: list[Button],
) -> None:
    """Draw the pieces that a level offers. A click on one calls `take`."""
    challenge = challenge_of(level)
    inside = widgets.card(pen, rect, "Pieces", f"{placed} of {challenge.most_pieces} placed")
    width = min(170, (inside.w + 6) / len(challenge.pieces))
    for place, word in enumerate(challenge.pieces):
        box, (name, icon) = FRect(inside.x + place * width, inside.y, width - 6, 36), _name_and_icon(level, word)
        is_hovered = pen.hot(box, Call(take, word))
        pen.box(box, theme.CONTROL_LIT if is_hovered else theme.CONTROL)
        if word == selected:
            pen.outline(box, theme.ACCENT, 8, 2)
        pen.icon(icon, (box.x + 20, box.centery), 22)
        pen.text(name, (box.x + 38, box.centery), 13, width=box.w - 42)
    y = inside.bottom - 12
    right = widgets.buttons(pen, (inside.right, y), buttons, 24, 12, leftwards=True)
    advice = "Click a cell to place one, and again to lift it."
    pen.text(advice, (inside.x, y), 12.5, theme.MUTED, width=right - inside.x)


def sliders_height(count: int) -> float:
    return 10 + 48 * math.ceil(count / _sliders_across(count)) + SLIDERS_FOOT


def _sliders_across(count: int) -> int:
    return min(count, 2 if count <= 4 else 3)


def draw_sliders(pen: Pen, rect: FRect, row: list[widgets.Slider], room_for: int, buttons: list[Button]) -> None:
    """Draw a level's sliders in a grid with `room_for` of them, above the meaning of the one under the mouse."""
    inside = widgets.card(pen, rect)
    hovered = widgets.sliders(pen, inside, row, _sliders_across(room_for))
    foot = FRect(inside.x, rect.bottom - SLIDERS_FOOT + 2, inside.w, 38)
    foot.w = widgets.buttons(pen, (foot.right, foot.centery), buttons, 24, 12, leftwards=True) - foot.x - 10
    meaning = (hovered or row[0]).meaning if hovered or len(row) == 1 else "Point at a slider to see what it means."
    widgets.two_lines(pen, foot.move(0, -1.5), meaning, 12.5, theme.MUTED)


MOST_WEIGHT, ROW, LABELS, TOP = 9, 24, 62, 88
TABS_AT_ONCE = 6


class Wiring(NamedTuple):
    felt: tuple[int, ...]
    weights: Array  # (felt cells, textures, actions)
    given: Array  # the same, as the level has them
    place: int  # of the cell that is open, among the felt ones
    open_cell: Callable[[int], object]
    nudge: Callable[[int, int, int], object]  # is given a weight's texture, its action, and 1 or −1


def wiring_height(textures: int) -> float:
    return TOP + ROW * textures + 10


def draw_wiring(pen: Pen, rect: FRect, wiring: Wiring, buttons: list[Button]) -> None:
    """Draw the weights from one felt cell. A click on either half of one lowers or raises it."""
    inside = widgets.card(pen, rect)
    title = pen.text("Wiring", (inside.x, inside.y + 10), 15, face="bold")
    right = widgets.buttons(pen, (inside.right, inside.y + 10), buttons, 22, 12, leftwards=True)
    _draw_tabs(pen, FRect(inside.x, inside.y + 27, inside.w, 26), wiring)
    width, top = (inside.w - LABELS) / ACTIONS, rect.y + TOP
    advice = "point at a weight, and click − or +"
    for action, name in enumerate(ACTION_NAMES):
        pen.text(name, (inside.x + LABELS + (action + 0.5) * width, top - 11), 11.5, theme.MUTED, "center")
    for texture, name in enumerate(texture_names(wiring.weights.shape[1])):
        pen.text(name, (inside.x, top + (texture + 0.5) * ROW - 1), 12.5, theme.MUTED)
        for action in range(ACTIONS):
            box = FRect(inside.x + LABELS + action * width + 1, top + texture * ROW, width - 2, ROW - 2)
            weight, given = (float(each[wiring.place, texture, action]) for each in (wiring.weights, wiring.given))
            halves = [Call(wiring.nudge, texture, action, by) for by in (-1, 1)]
            _draw_weight(pen, box, weight, weight != given, halves)
            if pen.is_over(box):
                advice = f"{name} there adds {widgets.amount(weight)} to the Q of {ACTION_NAMES[action]}"
    pen.text(advice, (title.right + 12, inside.y + 11), 12, theme.MUTED, width=right - title.right - 16)


def _draw_tabs(pen: Pen, strip: FRect, wiring: Wiring) -> None:
    """Draw a tab for each felt cell near the open one. A dot marks a cell whose weights the player has changed."""
    count = min(len(wiring.felt), TABS_AT_ONCE)
    first = min(max(0, wiring.place - count // 2), len(wiring.felt) - count)
    names = [CELL_NAMES[cell] for cell in wiring.felt[first : first + count]]
    widths = [pen.measure(name, 12) for name in names]
    spare, x = (strip.w - sum(widths) + 4) / count, strip.x
    for place, (name, width) in enumerate(zip(names, widths, strict=True), first):
        tab = FRect(x, strip.y, width + spare - 4, strip.h)
        widgets.button(pen, tab, Button(name, Call(wiring.open_cell, place), place == wiring.place), 12)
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
