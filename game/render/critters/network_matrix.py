"""A network as a matrix: a row of weights for each input, and a column for each unit that they feed."""

import numpy as np
from pygame import FRect

from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.things import ACTION_NAMES, ACTIONS, texture_names
from ..toolkit import theme
from ..toolkit.actions import Call
from ..toolkit.pen import Pen
from .network_parts import Imagine, Network, Part

LABELS = 150  # the width left of the weights
LEAST_ROW = 10.5


def draw_matrix(pen: Pen, rect: FRect, network: Network, imagine: Imagine) -> Part | None:
    """Returns the part under the mouse."""
    weights = FRect(rect.x + LABELS, rect.y + 18, rect.w - LABELS, rect.h - 18)
    pen.text("inputs", (weights.x - 6, rect.y + 7), 11.5, theme.MUTED, "midright")
    hovered = None
    if len(network.layers) > 1:
        pen.text("weights into the hidden units", (weights.centerx, rect.y + 7), 11.5, theme.MUTED, "center")
        pitch = min(12, rect.h / 30)
        weights.h -= pitch * (ACTIONS + 2) + 10
        hovered = _second_layer(pen, FRect(weights.x, weights.bottom, weights.w, 0), network, pitch)
    else:
        for u, name in enumerate(ACTION_NAMES):
            colour = theme.ACCENT if u == network.action else theme.MUTED
            pen.text(name, (weights.x + (u + 0.5) * weights.w / ACTIONS, rect.y + 7), 11.5, colour, "center")
    return _first_layer(pen, weights, network, imagine) or hovered


def _tiles(pen: Pen, rect: FRect, colours: np.ndarray, pitch: float | None = None) -> int | None:
    """A row of weights, `pitch` apart. Returns the one under the mouse."""
    pitch = pitch or rect.w / len(colours)
    width = rect.w - pitch * (len(colours) - 1)
    gap, hovered = min(2, width / 6), None
    for place, colour in enumerate(colours.tolist()):
        tile = FRect(rect.x + place * pitch, rect.y, width, rect.h)
        pen.fill(tile.inflate(-gap, -min(1.5, rect.h / 6)), colour)
        hovered = place if pen.is_over(tile) else hovered
    return hovered


def _first_layer(pen: Pen, rect: FRect, network: Network, imagine: Imagine) -> Part | None:
    """A row for each texture of each cell; or, with too little room, a cell's textures side by side."""
    cells, textures = len(network.thought.x), network.textures
    colours, names = network.colours(0), texture_names(textures)
    block = min(rect.h / cells, 24 * textures)
    gap, pitch = min(6, block / 8), rect.w / colours.shape[1]
    is_roomy = (block - gap) / textures >= LEAST_ROW
    hovered: Part | None = None
    for cell, felt in enumerate(network.thought.x.tolist()):
        top = rect.y + cell * block
        pen.text(CELL_NAMES[cell], (rect.x - LABELS, top + (block - gap) / 2), min(12.5, block * 0.9), width=84)
        if not is_roomy and block >= 34 and felt >= 0:
            pen.text(names[felt], (rect.x - 35, top + (block - gap) / 2 + 13), 11, theme.MUTED, "center")
        for texture in range(textures):
            unit, is_lit = cell * textures + texture, texture == felt
            if is_roomy:
                row = FRect(rect.x, top + texture * (block - gap) / textures, rect.w, (block - gap) / textures)
                switch = FRect(rect.x - 66, row.y, 64, row.h)
                colour = theme.TEXT if is_lit else theme.FAINT
                pen.text(names[texture], (rect.x - 22, row.centery), min(11, row.h), colour, "midright")
                centre = rect.x - 12, row.centery
            else:
                stripe = (pitch - min(4, pitch / 8)) / textures
                row = FRect(rect.x + texture * stripe, top, rect.w - pitch + stripe, block - gap)
                switch = FRect(rect.x - 4 - (textures - texture) * 62 / textures, top, 62 / textures, row.h)
                centre = switch.center
            lamp = theme.ACCENT if is_roomy or not texture else theme.THINGS[texture]
            pen.dot(centre, min(4.5, switch.h / 2.4, switch.w / 2.4), lamp if is_lit else theme.CONTROL)
            if pen.hot(switch, Call(imagine, cell, texture), f"What if it felt: {network.name(0, unit)}?"):
                hovered = "unit", 0, unit
            if (target := _tiles(pen, row, colours[unit], pitch)) is not None:
                hovered = "weight", 0, unit, target
            width = row.w - pitch * (colours.shape[1] - 1)
            if is_lit and is_roomy:
                pen.outline(row.inflate(2, 0.5), theme.TEXT, 3, 1)
            elif is_lit:
                _tiles(pen, FRect(row.x, row.bottom - 1, row.w, 2), np.full_like(colours[unit], 235), pitch)
            if len(network.layers) == 1 and network.changed_action is not None and unit in network.changed_inputs:
                changed_mark(pen, (row.x + network.changed_action * pitch + width / 2, row.centery))
    return hovered


def changed_mark(pen: Pen, centre: tuple[float, float]) -> None:
    pen.dot(centre, 3.4, theme.INK)
    pen.dot(centre, 2.2, theme.TEXT)


def _second_layer(pen: Pen, rect: FRect, network: Network, pitch: float) -> Part | None:
    """Under each hidden unit's column: its bias, its activity, and its weights into the actions."""
    hidden, size = network.activities[1], min(11, pitch + 0.5)
    activity = theme.shades(0.5 + hidden / max(1, abs(hidden).max()) / 2, theme.WEIGHT_RAMP)
    hovered: Part | None = None
    rows = [("bias", network.colours(0)[-1], 0), ("hidden activity", activity, pitch + 4)]
    rows += [(f"into {name}", network.colours(1)[:, u], (u + 2) * pitch + 8) for u, name in enumerate(ACTION_NAMES)]
    for number, (label, colours, down) in enumerate(rows):
        u, row = number - 2, FRect(rect.x, rect.y + down, rect.w, pitch)
        colour = theme.ACCENT if u == network.action else theme.TEXT if u == -1 else theme.MUTED
        pen.text(label, (rect.x - 22, row.centery), size, colour, "midright")
        unit = _tiles(pen, row, colours[: len(hidden)])
        if u >= 0 and _tiles(pen, FRect(rect.x - 17, row.y, 13, pitch), colours[-1:]) is not None:
            unit = len(hidden)  # the action's bias
        if unit is not None:
            hovered = (("weight", 0, network.inputs, unit), ("unit", 1, unit), ("weight", 1, unit, u))[min(number, 2)]
    return hovered
