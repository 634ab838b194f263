"""A network as units and connections."""

import numpy as np
import pygame
from pygame import FRect

from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.things import ACTION_NAMES, texture_names
from ..toolkit import theme
from ..toolkit.actions import Call
from ..toolkit.pen import Pen, Point
from .network_parts import Imagine, Network, Part, percent, short

MOST_LINES = 384  # in a layer; past it, only the strongest of those from silent units are drawn
LEAST_LABELLED = 12  # the distance between inputs at which each has room for its name


def draw_diagram(pen: Pen, rect: FRect, network: Network, imagine: Imagine) -> Part | None:
    """Returns the part under the mouse."""
    activities, textures = network.activities, network.textures
    xs = np.linspace(rect.x + 146, rect.right - 70, len(activities))
    slots = [np.arange(len(units)) + 0.5 for units in activities]
    slots[0] += np.arange(network.inputs) // textures * 0.5  # a gap after each cell
    pitches = [rect.h / (places[-1] + 0.5) for places in slots]
    ys = [rect.y + places * pitch for places, pitch in zip(slots, pitches, strict=True)]
    hovered: Part | None = None
    for layer in range(len(network.layers)):
        hovered = _connections(pen, network, layer, xs[layer : layer + 2], ys[layer : layer + 2]) or hovered

    for layer, (units, pitch) in enumerate(zip(activities, pitches, strict=True)):
        for unit, (y, activity) in enumerate(zip(ys[layer].tolist(), units.tolist(), strict=True)):
            x = float(xs[layer])
            place = FRect(x - 7, y - pitch / 2, 14, pitch)
            if layer == len(activities) - 1:
                place = _draw_output(pen, (x, y), pitch, network, unit)
            else:
                colour = theme.mix(theme.CONTROL_LIT, theme.ACCENT, round(min(1, max(0, activity)), 1))
                pen.dot((x, y), min(pitch * 0.44, 7), colour)
            if layer == 0:
                pen.hot(place, Call(imagine, *divmod(unit, textures)), f"What if it felt: {network.name(0, unit)}?")
            if pen.is_over(place):
                hovered = "unit", layer, unit
    _label_inputs(pen, FRect(rect.topleft, (xs[0] - 11 - rect.x, rect.h)), network, ys[0], pitches[0])
    return hovered


def _draw_output(pen: Pen, centre: Point, pitch: float, network: Network, action: int) -> FRect:
    """Its Q, and beside that its name and its chance. Returns where the Q is."""
    thought, is_best = network.thought, action == network.best
    place = FRect(0, 0, 44, min(24, pitch - 4)).move_to(center=centre)
    pen.box(place, theme.ACCENT if is_best else theme.CONTROL, 12)
    pen.text(short(thought.q[action]), centre, 11.5, theme.INK if is_best else theme.TEXT, "center", "mono")
    x, has_chances = place.right + 6, thought.chances.any()
    colour = theme.ACCENT if is_best else theme.TEXT
    pen.text(ACTION_NAMES[action], (x, centre[1] - (6.5 if has_chances else 0)), 12, colour)
    if has_chances:
        pen.text(percent(thought.chances[action]), (x, centre[1] + 6.5), 11, theme.MUTED)
    return place


def _label_inputs(pen: Pen, rect: FRect, network: Network, ys: np.ndarray, pitch: float) -> None:
    """Every input, if there is room. Otherwise each cell's lit one, level with the cell's name."""
    names, size = texture_names(network.textures), min(12.5, rect.h / len(network.felt) - 0.5)
    for cell, heights in enumerate(ys.reshape(-1, network.textures)):
        middle, lit = float(heights.mean()), network.thought.x[cell]
        pen.text(CELL_NAMES[network.felt[cell]], (rect.x, middle), size)
        if pitch < LEAST_LABELLED:
            pen.text(names[lit], (rect.right, middle), min(11.5, size), theme.MUTED, "midright")
            continue
        for texture, y in enumerate(heights.tolist()):
            pen.text(names[texture], (rect.right, y), 11, theme.TEXT if texture == lit else theme.FAINT, "midright")


def _connections(pen: Pen, network: Network, layer: int, xs: np.ndarray, ys: list[np.ndarray]) -> Part | None:
    """Those from active units are drawn last, and brightest."""
    count = len(ys[0])
    weights, colours = network.layers[layer][:count], network.shades(network.layers[layer][:count], layer)
    is_active = np.broadcast_to((network.activities[layer] > 0)[:, None], weights.shape)
    colours = np.where(
        is_active[..., None], np.maximum(colours, theme.CONTROL_LIT), (colours + 1.5 * np.array(theme.CARD)) // 2.5
    ).astype(int)
    widths = np.maximum(1, pen.scale * (1 + 2.2 * is_active * abs(weights) / max(abs(weights).max(), 0.5)))
    order = np.lexsort((abs(weights).ravel(), is_active.ravel()))[-MOST_LINES:]
    sources, targets = np.divmod(order, weights.shape[1])
    left, right = (xs * pen.scale).tolist()
    starts, ends = (ys[0][sources] * pen.scale).tolist(), (ys[1][targets] * pen.scale).tolist()
    looks = colours[sources, targets].tolist(), widths[sources, targets].astype(int).tolist()
    for start, end, colour, width in zip(starts, ends, *looks, strict=True):
        pygame.draw.aaline(pen.surface, colour, (left, start), (right, end), width)
    if not pen.mouse or not xs[0] < pen.mouse[0] < xs[1]:
        return None
    along = (pen.mouse[0] - xs[0]) / (xs[1] - xs[0])
    misses = (
        abs(ys[0][sources] * (1 - along) + ys[1][targets] * along - pen.mouse[1]) + 2 * ~is_active[sources, targets]
    )
    if misses.min() > 5:
        return None
    source, target = int(sources[misses.argmin()]), int(targets[misses.argmin()])
    pen.curve([(xs[0], ys[0][source]), (xs[1], ys[1][target])], theme.TEXT, 2)
    return "weight", layer, source, target
