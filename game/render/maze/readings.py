"""A learner's numbers as they are drawn in each cell: figures, wedges, arrows and the route that they make."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pygame
from pygame import Rect, Vector2

from ...sim.maze.layout import Cell
from ..toolkit import art, theme
from ..toolkit.camera import View
from ..toolkit.widgets import brief, slight
from .marks import ANGLES, centre_of, tag, towards

# The least size of a cell, in pixels, at which each is drawn. Numbers and arrows grow with the text size.
ARROWS, WEDGES, NUMBERS, WEDGE_NUMBERS = 17, 25, 33, 120


class Shading(NamedTuple):
    """NaN is a cell never visited."""

    values: Any  # (rows, columns)
    shares: Any  # each value's place on the ramp, from 0 to 1
    ramp: Any
    decimals: int = 1
    wedges: Any = None  # (rows, columns, 4): a value for each direction, shown in place of the cell's one
    wedge_shares: Any = None


class Readings(NamedTuple):
    """What the visible cells show."""

    shading: Shading | None = None
    arrows: Any = None  # a direction for each cell, or −1
    chances: Any = None  # (rows, columns, 4), or NaN: shown in place of the arrows
    glow: Any = None  # from 0 to 1: how much to light each cell up
    route: Sequence[Cell] = ()  # where the arrows lead from the start


def _has_wedges(readings: Readings, size: int) -> bool:
    return readings.shading is not None and readings.shading.wedges is not None and size >= WEDGES


def _beside_wedge_numbers(view: View, scale: float) -> Vector2:
    """How far from the middles of cells with wedges a line must run, so as not to cross their numbers."""
    size = view.cell_width
    if size < NUMBERS * scale:
        return Vector2()
    return Vector2(-0.15, 0.15) * size if size >= WEDGE_NUMBERS * scale else Vector2(-0.37, 0.28) * size


def trail_offset(view: View, scale: float) -> Vector2:
    """Among wedges, the trail runs on one side of the numbers and the route on the other."""
    return -_beside_wedge_numbers(view, scale)


def _route_offset(view: View, readings: Readings, scale: float) -> Vector2:
    if _has_wedges(readings, int(view.cell_width)):
        return _beside_wedge_numbers(view, scale)
    return Vector2(0.38, 0.28) * view.cell_width  # a cell's one number is at its top left


def _is_light(red: Any, green: Any) -> Any:
    """Whether dark ink reads better on a colour."""
    return red * 0.3 + green * 0.6 > 122


def _ink(is_light: bool) -> theme.Colour:
    return theme.INK if is_light else theme.TEXT


def _label(value: float, decimals: int, room: int = 6) -> str:
    """In at most `room` characters, if dropping decimals can do that."""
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
    return theme.shades((shading.wedge_shares * 31).round() / 31, shading.ramp)


def draw_wedges(surface: pygame.Surface, area: Rect, size: int, readings: Readings) -> None:
    shading = readings.shading
    if not (shading and _has_wedges(readings, size)):
        return
    colours = _wedge_colours(shading).tolist()
    for row, column in np.argwhere(~np.isnan(shading.values)).tolist():
        corner = area.x + column * size, area.y + row * size
        surface.fill(theme.CARD, Rect(corner, (size, size)).clip(surface.get_clip()))
        surface.fblits([(_wedge(size, way, tuple(colours[row][column][way])), corner) for way in range(4)])
        if readings.glow is not None and (strength := round(float(readings.glow[row, column]), 1)):
            surface.blit(_halo(size, strength), corner)


def _halo(size: int, strength: float) -> pygame.Surface:
    edge = max(2, size / 24)
    box = f'x="{edge}" y="{edge}" width="{size - 2 * edge}" height="{size - 2 * edge}" rx="{edge * 2}"'
    paint = f'fill="#fff" fill-opacity="{strength * 0.3}" stroke="#fff" stroke-opacity="{strength}"'
    return art.vector(f'<rect {box} {paint} stroke-width="{edge}"/>', size, size)


def draw_readings(
    surface: pygame.Surface, view: View, area: Rect, readings: Readings, floor: Any, scale: float
) -> None:
    """`floor` has each cell's colour."""
    size, shading = int(view.cell_width), readings.shading
    is_light = _is_light(floor >> 16 & 255, floor >> 8 & 255)
    has_numbers = shading is not None and size >= NUMBERS * scale
    _draw_route(surface, view, readings.route, _route_offset(view, readings, scale) if has_numbers else Vector2())
    offsets = [Vector2(0, size * 0.1 if has_numbers and size < 60 else 0)] * 4
    side = round(size * 0.24) if size > 40 else round(size * 0.42)
    if shading and has_numbers:
        if not _has_wedges(readings, size):
            _draw_numbers(surface, area, size, shading, is_light, scale)
        elif size >= WEDGE_NUMBERS * scale:
            _draw_wedge_numbers(surface, area, size, shading, scale)
            side = round(size * 0.18)
        else:
            _draw_tags(surface, area, size, shading, scale)
            offsets, side = [towards(way) * size * (0.33 if way % 2 else 0.41) for way in range(4)], round(size * 0.22)
    if readings.chances is not None:
        _draw_chances(surface, area, size, readings.chances, is_light)
    elif readings.arrows is not None:
        _draw_arrows(surface, area, size, readings.arrows, is_light, side, offsets)


def _draw_route(surface: pygame.Surface, view: View, route: Sequence[Cell], offset: Vector2) -> None:
    """Dashed, so that it is not taken for a wall."""
    width = max(2, round(view.cell_width / 40))
    for start, end in pairwise(centre_of(view, cell) + offset for cell in route):
        count = max(2, round(start.distance_to(end) / (6 * width)))
        for number in range(count):
            dash = start.lerp(end, (number + 0.2) / count), start.lerp(end, (number + 0.8) / count)
            pygame.draw.aaline(surface, theme.CARD, *dash, width + 2)
            pygame.draw.aaline(surface, theme.TEXT, *dash, width)


def _draw_numbers(
    surface: pygame.Surface, area: Rect, size: int, shading: Shading, is_light: Any, scale: float
) -> None:
    pixels, blits = round(min(size * 0.28, 6.5 * scale + size * 0.1)), []
    room = int(size * 0.86 / (pixels * 0.6))
    for row, column in np.argwhere(~np.isnan(shading.values)).tolist():
        value = shading.values[row, column]
        label = _label(value, shading.decimals if abs(value) < 99.95 else 0, room)
        image = art.lettering(label, "mono", pixels, _ink(is_light[row, column]))
        blits.append((image, (area.x + (column + 0.09) * size, area.y + (row + 0.06) * size)))
    surface.fblits(blits)


def _draw_tags(surface: pygame.Surface, area: Rect, size: int, shading: Shading, scale: float) -> None:
    """The value of the best move, between the four wedges."""
    pixels = round(min(size * 0.23, 6.5 * scale + size * 0.085))
    room = max(3, int(size * 0.52 / (pixels * 0.6)))  # characters, between the arrows at its sides
    for row, column in np.argwhere(~np.isnan(shading.values)).tolist():
        image = tag(_label(shading.values[row, column], shading.decimals, room), pixels, face="mono")
        art.stamp(surface, image, (area.x + (column + 0.5) * size, area.y + (row + 0.5) * size))


def _draw_wedge_numbers(surface: pygame.Surface, area: Rect, size: int, shading: Shading, scale: float) -> None:
    colours, pixels = _wedge_colours(shading).tolist(), round(5 * scale + size * 0.05)
    for row, column, direction in np.argwhere(~np.isnan(shading.wedges)).tolist():
        label = _label(shading.wedges[row, column, direction], shading.decimals, 5)
        red, green, blue = colours[row][column][direction]
        image = tag(label, pixels, _ink(_is_light(red, green)), "mono", (red, green, blue))
        centre = Vector2(area.x + (column + 0.5) * size, area.y + (row + 0.5) * size)
        art.stamp(surface, image, centre + towards(direction) * size * 0.31)


def _draw_arrows(
    surface: pygame.Surface, area: Rect, size: int, arrows: Any, is_light: Any, side: int, offsets: list[Vector2]
) -> None:
    """`offsets` moves the arrows of each direction from the middle of their cells."""
    images = [art.sprite("arrow", side, colour, angle, 0.7) for colour in (theme.TEXT, theme.INK) for angle in ANGLES]
    shown = arrows >= 0
    corners = np.argwhere(shown)[:, ::-1] * size + area.topleft + (size - side) // 2 + np.array(offsets)[arrows[shown]]
    kinds = (arrows + 4 * is_light)[shown].tolist()
    surface.fblits([(images[kind], corner) for kind, corner in zip(kinds, corners.tolist(), strict=True)])


def _draw_chances(surface: pygame.Surface, area: Rect, size: int, chances: Any, is_light: Any) -> None:
    """An arrow for every move, whose area is its chance."""
    sides = (np.sqrt(np.nan_to_num(chances)) * size * 0.36).round().astype(int)
    for row, column, direction in np.argwhere(sides > 2).tolist():
        side = int(sides[row, column, direction])
        image = art.sprite("arrow", side, _ink(is_light[row, column]), ANGLES[direction], 0.8)
        centre = Vector2(area.x + (column + 0.5) * size, area.y + (row + 0.58) * size)
        art.stamp(surface, image, centre + towards(direction) * (size * 0.06 + side * 0.4))
