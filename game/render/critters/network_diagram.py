"""A network as units and connections."""

import numpy as np
import pygame
from pygame import FRect

from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.things import ACTION_NAMES, texture_names
from ..toolkit import theme
from ..toolkit.actions import Call
from ..toolkit.pen import Pen
from ..toolkit.widgets import figure
from .network_parts import Imagine, Network, Part

MOST_LINES = 700  # in a layer; past it, only the strongest of those from silent units are drawn


def draw_diagram(pen: Pen, rect: FRect, network: Network, imagine: Imagine) -> Part | None:
    """Returns the part under the mouse."""
    activities, textures = network.activities, network.textures
    xs = np.linspace(rect.x + 140, rect.right - 62, len(activities))
    slots = [np.arange(len(units)) + 0.5 for units in activities]
    slots[0] += np.arange(network.inputs) // textures * 0.5  # a gap after each cell
    ys = [rect.y + places / (places[-1] + 0.5) * rect.h for places in slots]
    hovered: Part | None = None
    for layer in range(len(network.layers)):
        hovered = _connections(pen, network, layer, xs[layer : layer + 2], ys[layer : layer + 2]) or hovered

    for layer, units in enumerate(activities):
        pitch, is_output = rect.h / (slots[layer][-1] + 0.5), layer == len(activities) - 1
        radius = min(pitch * 0.44, 17 if is_output else 7)
        for unit, (y, activity) in enumerate(zip(ys[layer].tolist(), units.tolist(), strict=True)):
            centre, place = (
                (float(xs[layer]), y),
                FRect(xs[layer] - max(radius, 7), y - pitch / 2, 2 * max(radius, 7), pitch),
            )
            if is_output:
                is_taken = unit == network.action
                pen.dot(centre, radius, theme.ACCENT if is_taken else theme.CONTROL)
                label = figure(activity, 1 if abs(activity) < 10 else 0)
                pen.text(
                    label, centre, min(11, radius), theme.INK if is_taken else theme.TEXT, "center", width=2 * radius
                )
                pen.text(ACTION_NAMES[unit], (centre[0] + radius + 5, y), 12, theme.ACCENT if is_taken else theme.MUTED)
            else:
                pen.dot(centre, radius, theme.mix(theme.CONTROL_LIT, theme.ACCENT, round(min(1, max(0, activity)), 1)))
            if layer == 0:
                cell, texture = divmod(unit, textures)
                pen.hot(place, Call(imagine, cell, texture), f"What if it felt: {network.name(0, unit)}?")
                if pitch >= 9 or (activity and pitch * textures >= 14 * (textures - 1)):
                    colour = theme.TEXT if activity else theme.FAINT
                    pen.text(
                        texture_names(textures)[texture],
                        (centre[0] - 11, y),
                        min(11, max(9, pitch)),
                        colour,
                        "midright",
                    )
            if pen.is_over(place) and abs(pen.mouse[1] - y) <= max(radius, 4):  # type: ignore[index]
                hovered = "unit", layer, unit
    for cell, y in enumerate(ys[0].reshape(-1, textures).mean(axis=1).tolist()):
        pen.text(CELL_NAMES[cell], (rect.x, y), min(12.5, rect.h / len(network.thought.x) * 0.85), width=82)
    return hovered


def _connections(pen: Pen, network: Network, layer: int, xs: np.ndarray, ys: list[np.ndarray]) -> Part | None:
    """Those from active units are drawn last, and brightest."""
    count = len(ys[0])
    weights, colours = network.layers[layer][:count], network.colours(layer)[:count]
    is_active = np.broadcast_to((network.activities[layer] > 0)[:, None], weights.shape)
    colours = np.where(
        is_active[..., None], np.maximum(colours, theme.CONTROL_LIT), (colours + 1.5 * np.array(theme.CARD)) // 2.5
    ).astype(int)
    widths = np.maximum(1, pen.scale * (1 + 2.2 * is_active * abs(weights) / max(abs(weights).max(), 0.5)))
    order = np.lexsort((abs(weights).ravel(), is_active.ravel()))[-MOST_LINES:]
    sources, targets = np.divmod(order, weights.shape[1])
    left, right = (xs * pen.scale).tolist()
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        ends = (left, ys[0][source] * pen.scale), (right, ys[1][target] * pen.scale)
        pygame.draw.aaline(pen.surface, colours[source, target].tolist(), *ends, int(widths[source, target]))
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
