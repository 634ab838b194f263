"""Draws a learner's numbers in the cells: values, a wedge for each action, arrows, and the greedy route."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pygame
from pygame import Vector2

from ...sim.maze.layout import Cell
from ..toolkit import art, theme
from ..toolkit.camera import View
from ..toolkit.widgets import brief, slight
from .marks import ANGLES, Tiles, centre_of, tag, towards

# The least size of a cell, in pixels, at which each is drawn. Numbers and arrows grow with the text size.
ARROWS, WEDGES, NUMBERS, WEDGE_NUMBERS = 17, 25, 33, 120
INKS = theme.TEXT, theme.INK


class Shading(NamedTuple):
    """Holds a value for each visible cell, and its colour. NaN marks a cell that was never visited."""

    label: str  # in the legend
    ends: tuple[float, float]  # of the legend's colour bar
    ramp: Any
    values: Any  # (rows, columns)
    shares: Any  # each value's place on the ramp, from 0 to 1
    decimals: int = 1
    wedges: Any = None  # (rows, columns, 4): a value for each direction, shown in place of the cell's one


class Readings(NamedTuple):
    """Holds everything that the visible cells show of what the learner knows."""

    shading: Shading | None = None
    arrows: Any = None  # a direction for each cell, or −1
    chances: Any = None  # (rows, columns, 4), or NaN: shown in place of the arrows
    glow: Any = None  # from 0 to 1: how much to light each cell up
    route: Sequence[Cell] = ()  # where the arrows lead from the start


def beside_wedge_numbers(view: View, scale: float) -> Vector2:
    """Return how far from the centres of cells with wedges a line must run, to miss their numbers."""
    size = view.cell_width
    if size < NUMBERS * scale:
        return Vector2()
    return Vector2(-0.15, 0.15) * size if size >= WEDGE_NUMBERS * scale else Vector2(-0.37, 0.28) * size


def _label(value: float, decimals: int, room: int = 6) -> str:
    """Format a value in at most `room` characters, if dropping decimals can do that."""
    if 0 < abs(value) < 0.5 * 10**-decimals and decimals > 1:
        return slight(value, 1)
    labels = [brief(value, places).replace(",", "") for places in range(decimals, -1, -1)]
    return next((label for label in labels if len(label) <= room), labels[-1])


@lru_cache(maxsize=512)
def _wedge(size: int, direction: int, colour: theme.Colour) -> pygame.Surface:
    middle = size / 2
    shape = f'<path d="M{middle + 0.7} {middle}L{size - 0.5} {size - 1.2}V1.2z" fill="{art.css(colour)}"'
    return art.vector(f'{shape} transform="rotate({ANGLES[direction]} {middle} {middle})"/>', size, size)


def _wedge_colours(shading: Shading) -> Any:
    low, high = shading.ends
    return theme.shades(((shading.wedges - low) / (high - low) * 31).round() / 31, shading.ramp)


def draw_wedges(tiles: Tiles, readings: Readings) -> None:
    shading, surface, size = readings.shading, tiles.surface, tiles.size
    if not shading or shading.wedges is None or size < WEDGES:
        return
    visited = ~np.isnan(shading.values)
    tiles.stamp(art.rounded(size, size, 0, theme.CARD), visited)
    for corner, colours in zip(tiles.corners(visited).tolist(), _wedge_colours(shading)[visited].tolist(), strict=True):
        surface.fblits([(_wedge(size, way, tuple(colour)), corner) for way, colour in enumerate(colours)])
    if readings.glow is not None:
        strengths = readings.glow.astype(float).round(1)
        for strength in set(strengths[visited].tolist()) - {0}:
            tiles.stamp(_halo(size, strength), visited & (strengths == strength))


def _halo(size: int, strength: float) -> pygame.Surface:
    edge = max(2, size / 24)
    box = f'x="{edge}" y="{edge}" width="{size - 2 * edge}" height="{size - 2 * edge}" rx="{edge * 2}"'
    paint = f'fill="#fff" fill-opacity="{strength * 0.3}" stroke="#fff" stroke-opacity="{strength}"'
    return art.vector(f'<rect {box} {paint} stroke-width="{edge}"/>', size, size)


def draw_readings(tiles: Tiles, readings: Readings, floor: Any) -> None:
    """Draw the route, the numbers and the arrows. `floor` has each cell's colour, as a packed pixel."""
    size, scale, shading = tiles.size, tiles.scale, readings.shading
    is_light = _is_light(floor >> 16 & 255, floor >> 8 & 255)
    side, offsets = round(size * (0.24 if size > 40 else 0.42)), [Vector2()] * 4  # of the arrows
    if not shading or size < NUMBERS * scale:
        _draw_route(tiles, readings.route, Vector2())
    elif shading.wedges is None or size < WEDGES:
        _draw_route(tiles, readings.route, Vector2(0.38, 0.28) * size)
        _draw_numbers(tiles, shading, is_light)
        offsets = [Vector2(0, size * 0.1 if size < 60 else 0)] * 4
    elif size >= WEDGE_NUMBERS * scale:
        _draw_route(tiles, readings.route, beside_wedge_numbers(tiles.view, scale))
        _draw_wedge_numbers(tiles, shading)
        side = round(size * 0.18)
    else:
        _draw_route(tiles, readings.route, beside_wedge_numbers(tiles.view, scale))
        _draw_best_values(tiles, shading)
        side, offsets = round(size * 0.22), [towards(way) * size * (0.33 if way % 2 else 0.41) for way in range(4)]
    if readings.chances is not None:
        _draw_chances(tiles, readings.chances, is_light)
    elif readings.arrows is not None:
        for way, light in np.ndindex(4, 2):
            arrow, cells = art.sprite("arrow", side, INKS[light], ANGLES[way], 0.7), readings.arrows == way
            tiles.stamp(arrow, cells & (is_light == light), offsets[way] + Vector2((size - side) // 2))


def _is_light(red: Any, green: Any) -> Any:
    """Return 1 for a colour on which dark text reads better, and otherwise 0: an index into `INKS`."""
    return (red * 0.3 + green * 0.6 > 122) * 1


def _draw_route(tiles: Tiles, route: Sequence[Cell], offset: Vector2) -> None:
    """Draw the route with dashes, so that it does not look like a wall."""
    width = max(2, round(tiles.size / 40))
    for start, end in pairwise(centre_of(tiles.view, cell) + offset for cell in route):
        count = max(2, round(start.distance_to(end) / (6 * width)))
        for number in range(count):
            dash = start.lerp(end, (number + 0.2) / count), start.lerp(end, (number + 0.8) / count)
            pygame.draw.aaline(tiles.surface, theme.CARD, *dash, width + 2)
            pygame.draw.aaline(tiles.surface, theme.TEXT, *dash, width)


def _draw_numbers(tiles: Tiles, shading: Shading, is_light: Any) -> None:
    """Write each cell's value at its top left."""
    pixels = round(min(tiles.size * 0.28, 6.5 * tiles.scale + tiles.size * 0.1))
    room = int(tiles.size * 0.86 / (pixels * 0.6))
    for row, column in np.argwhere(~np.isnan(shading.values)).tolist():
        value = shading.values[row, column]
        label = _label(value, shading.decimals if abs(value) < 99.95 else 0, room)
        image = art.lettering(label, "mono", pixels, INKS[is_light[row, column]])
        tiles.surface.blit(image, tiles.point(row + 0.06, column + 0.09))


def _draw_best_values(tiles: Tiles, shading: Shading) -> None:
    """Write the value of each cell's best action, between its four wedges."""
    pixels = round(min(tiles.size * 0.23, 6.5 * tiles.scale + tiles.size * 0.085))
    room = max(3, int(tiles.size * 0.52 / (pixels * 0.6)))  # characters, between the arrows at its sides
    for row, column in np.argwhere(~np.isnan(shading.values)).tolist():
        image = tag(_label(shading.values[row, column], shading.decimals, room), pixels, face="mono")
        art.stamp(tiles.surface, image, tiles.point(row + 0.5, column + 0.5))


def _draw_wedge_numbers(tiles: Tiles, shading: Shading) -> None:
    colours, pixels = _wedge_colours(shading).tolist(), round(5 * tiles.scale + tiles.size * 0.05)
    for row, column, way in np.argwhere(~np.isnan(shading.wedges)).tolist():
        label, colour = _label(shading.wedges[row, column, way], shading.decimals, 5), tuple(colours[row][column][way])
        image = tag(label, pixels, INKS[_is_light(*colour[:2])], "mono", colour)
        art.stamp(tiles.surface, image, tiles.point(row + 0.5, column + 0.5) + towards(way) * tiles.size * 0.31)


def _draw_chances(tiles: Tiles, chances: Any, is_light: Any) -> None:
    """Draw an arrow for every action, with an area in proportion to its probability."""
    sides = (np.sqrt(np.nan_to_num(chances)) * tiles.size * 0.36).round().astype(int)
    for row, column, way in np.argwhere(sides > 2).tolist():
        side, centre = int(sides[row, column, way]), tiles.point(row + 0.58, column + 0.5)
        image = art.sprite("arrow", side, INKS[is_light[row, column]], ANGLES[way], 0.8)
        art.stamp(tiles.surface, image, centre + towards(way) * (tiles.size * 0.06 + side * 0.4))
