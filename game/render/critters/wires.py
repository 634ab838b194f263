"""Draws a brain as wires from what a critter can feel to what it can do. A learner with a table has its own picture."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pygame
from pygame import FRect, Vector2

from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.things import EMPTY, REST, texture_names
from ...sim.engine.state import Array
from ...sim.learners.table import Table
from ..toolkit import art, theme, widgets
from ..toolkit.actions import Call, DropTarget, NoAction
from ..toolkit.pen import Pen
from .hex_board import SPRITES
from .inspection import describe_lookup
from .senses_tab import draw_hexagon

Sensation = tuple[int, int]  # a cell's place among the felt ones, and a texture
Wire = tuple[int, int, int]  # a sensation and an action

# From top to bottom.
ACTIONS = {0: "forward", 5: "left", 1: "right", 4: "sharp left", 2: "sharp right", 3: "turn round", REST: "rest"}
LEAST_ROW, MOST_ROW, CELL_GAP = 15, 64, 0.35
FEW_WIRES, MOST_WIRES = 10, 140  # up to the first, every wire shows its weight. Past the second, the weakest are hidden
MOST_SQUARES = 1000  # in a larger table, each stands for several entries


class Wires(NamedTuple):
    felt: Sequence[int]
    weights: Array  # (felt cells, textures, actions)
    sensed: Sequence[int]  # the texture in each felt cell now, or none at all
    picked: Sensation | None = None
    selected: Wire | None = None


def draw_wires(
    pen: Pen, rect: FRect, wires: Wires, pick: Callable[[int, int], object], connect: Callable[..., object] | None
) -> None:
    """Draw the picture. A click on a sensation calls `pick`, and a click or a drop on an action calls `connect`.

    A click on a wire's weight calls `connect` with its action and its sensation.
    """
    starts, radius, gap = _place_sensations(rect, wires)
    pitch = rect.h / len(ACTIONS)
    size = min(20, pitch / 2 - 3)
    ends = {action: Vector2(rect.right - 64 - size, rect.y + (n + 0.5) * pitch) for n, action in enumerate(ACTIONS)}
    boxes = {each: FRect(rect.x, at.y - radius, at.x + radius + 4 - rect.x, 2 * radius) for each, at in starts.items()}
    shown = next((each for each, box in boxes.items() if pen.is_over(box)), wires.picked)
    _draw_lines(pen, wires, {each: at + Vector2(radius, 0) for each, at in starts.items()}, ends, shown, connect)
    if connect and wires.picked and not wires.selected and pen.mouse and not pen.is_over(boxes[wires.picked]):
        _draw_line(pen, starts[wires.picked], Vector2(pen.mouse), theme.TEXT, 1.5, is_dashed=True)

    names = texture_names(wires.weights.shape[1])
    for (place, texture), at in starts.items():
        is_felt, where = texture in wires.sensed[place : place + 1], CELL_NAMES[wires.felt[place]]
        pen.hot(boxes[place, texture], Call(pick, place, texture), f"{where}: {names[texture]}")
        rim = theme.TEXT if (place, texture) == shown else theme.ACCENT if is_felt else theme.GRASS[1]
        draw_hexagon(pen, at, radius * 1.1, theme.GRASS[1], rim, 2)
        if texture != EMPTY:
            pen.icon(SPRITES[texture], at, radius * 1.3, theme.THINGS[texture])
        elif radius > 16:
            pen.text("empty", (at.x, at.y), 11, theme.MUTED, "center")
    for place, cell in enumerate(wires.felt):
        heights = [at.y for each, at in starts.items() if each[0] == place]
        top, bottom, words = heights[0] - radius, heights[-1] + radius, CELL_NAMES[cell].split()
        words = words if bottom - top + gap > 26 else ["".join(word[0] for word in words) if cell < 6 else words[-1]]
        for line, word in enumerate(words if bottom - top + gap >= 11.5 else ()):
            at = Vector2(rect.x, (top + bottom) / 2 + 13 * (line - (len(words) - 1) / 2))
            pen.text(word, (at.x, at.y), 11.5, theme.MUTED)
        pen.rule((rect.x + 35, top + 2), (rect.x + 35, bottom - 2), theme.CONTROL_LIT)

    sums = wires.weights[np.arange(len(wires.sensed)), list(wires.sensed)].sum(axis=0)
    for action, at in ends.items():
        is_best = sums[action] == sums.max() > sums.min()
        box = FRect(at.x - size - 6, at.y - pitch / 2, 2 * size + 70, pitch)
        tip = (
            ""
            if connect and wires.picked
            else "Its number adds up the wires from all that is felt now. The highest wins."
        )
        is_hovered = pen.hot(box, DropTarget(connect, action) if connect else NoAction.TIP, tip)
        pen.dot(at, size, theme.ACCENT if is_best else theme.CONTROL_LIT if is_hovered else theme.CONTROL)
        icon, angle = ("pause", 0) if action == REST else ("arrow", 60 * action - 90)
        pen.icon(icon, at, size * 1.15, theme.INK if is_best else theme.TEXT, angle)
        pen.text(ACTIONS[action], (at.x + size + 5, at.y - 7 * sums.any()), 11.5, theme.MUTED)
        if sums.any():
            pen.text(_weight(sums[action]), (at.x + size + 5, at.y + 7), 12.5, theme.ACCENT if is_best else theme.TEXT)


def _weight(value: float) -> str:
    return widgets.signed(f"{round(value, 1) + 0:g}") if abs(value) < 10 else widgets.brief(value)


def _place_sensations(rect: FRect, wires: Wires) -> tuple[dict[Sensation, Vector2], float, float]:
    """Return each sensation's centre, their radius, and the gap between cells.

    With too little room, only the picked cell shows all its sensations.
    """
    cells, textures = wires.weights.shape[:2]
    rows = [(place, texture) for place in range(cells) for texture in range(textures)]
    if (len(rows) + CELL_GAP * cells) * LEAST_ROW > rect.h:
        sensed, opened = wires.sensed or [EMPTY] * cells, wires.picked[0] if wires.picked else None
        rows = [(place, texture) for place, texture in rows if place == opened or texture == sensed[place]]
    pitch = min(MOST_ROW, rect.h / (len(rows) + CELL_GAP * (cells - 1)))
    gap = (rect.h - pitch * len(rows)) / max(1, cells - 1) if cells > 1 else 0
    x, top = rect.x + 42 + pitch / 2, rect.y if cells > 1 else rect.centery - pitch * len(rows) / 2
    return {row: Vector2(x, top + (n + 0.5) * pitch + row[0] * gap) for n, row in enumerate(rows)}, pitch / 2 - 0.5, gap


def _draw_lines(
    pen: Pen,
    wires: Wires,
    starts: dict[Sensation, Vector2],
    ends: dict[int, Vector2],
    shown: Sensation | None,
    connect: Callable[..., object] | None,
) -> None:
    """Draw each weight that is not 0: solid if it is above, and dashed if it is below. Those in use are bright."""
    weights, largest = wires.weights, max(float(abs(wires.weights).max()), 1)
    every = [(*each, action) for each in starts for action in ACTIONS if abs(weights[*each, action]) >= 0.05]
    is_few, badges = len(every) <= FEW_WIRES, list[tuple[FRect, Wire, theme.Colour]]()

    def is_bright(wire: Wire) -> bool:
        return wire[:2] == shown if shown and not is_few else wire[1] in wires.sensed[wire[0] : wire[0] + 1]

    for wire in sorted(every, key=lambda wire: (is_bright(wire), abs(weights[wire])))[-MOST_WIRES:]:
        weight, start, end = float(weights[wire]), starts[wire[:2]], ends[wire[2]]
        colour = theme.ACCENT if weight > 0 else theme.LINE
        brightness = (0.55, 1) if is_few else (0.12, 0.3 + 0.7 * abs(weight) / largest)
        shade = theme.mix(theme.CARD, colour, brightness[is_bright(wire)])
        _draw_line(pen, start, end, shade, 1 + 3.5 * abs(weight) / largest, is_dashed=weight < 0)
        if is_few or wire[:2] == shown:
            places = [FRect(0, 0, 28, 17).move_to(center=start.lerp(end, share)) for share in (0.55, 0.3, 0.7, 0.15)]
            taken = [badge[0] for badge in badges]
            badges.append((next((each for each in places if each.collidelist(taken) < 0), places[0]), wire, colour))
    for place, wire, colour in badges:
        if connect:
            pen.hot(place, Call(connect, wire[2], wire[:2]), "This wire's weight. Click to change it.")
        pen.box(place, theme.TEXT if wire == wires.selected else colour, 8)
        pen.text(_weight(weights[wire]), place.center, 11.5, theme.INK, "center", "bold")


def _draw_line(pen: Pen, start: Vector2, end: Vector2, colour: theme.Colour, width: float, is_dashed: bool) -> None:
    parts = int(start.distance_to(end) / 14) * 2 + 1 if is_dashed else 1
    for part in range(0, parts, 2):
        first, last = (start.lerp(end, share / parts) * pen.scale for share in (part, part + 1))
        pygame.draw.aaline(pen.surface, colour, first, last, max(1, round(width * pen.scale)))


def draw_table(pen: Pen, rect: FRect, brains: Table, critter: int, x: Array) -> None:
    """Draw a square for each entry that the table has room for, and say whether it has one for the sensation `x`."""
    used, size, room = int(brains.entries[critter, 0]), brains.table_size, rect.copy()
    pen.text(f"Its table: {used:,} of {size:,} entries", widgets.cut_top(room, 28).midleft, 14, face="bold")
    text = describe_lookup(brains, critter, x)
    if used == size:
        text += " The table is full: it keeps its old entries, and learns nothing about any other sensation."
    else:
        text += " Each whole sensation takes one entry. Once the table is full, new ones are not stored."
    pen.paragraph(text, widgets.cut_bottom(room, 102 if room.w < 380 else 66).move(0, 6), 13)
    squares = min(size, MOST_SQUARES)
    across = int(np.ceil(np.sqrt(squares * room.w / room.h)))
    pitch = min(room.w / across, room.h / np.ceil(squares / across))
    side = max(2, round(pitch * pen.scale * 0.82))
    full, free = (art.rounded(side, side, side / 5, colour) for colour in (theme.ACCENT, theme.WELL))
    for square in range(squares):
        row, column = divmod(square, across)
        centre = room.x + (column + 0.5) * pitch, room.y + (row + 0.5) * pitch
        pen.stamp(full if square < used * squares / size else free, centre)
