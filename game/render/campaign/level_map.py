"""The campaign's map: a row of hexagons for each chapter, and a card about the chosen level."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import pygame
from pygame import FRect, Vector2

from ...levels.catalogue import Chapter
from ..toolkit import art, theme, widgets
from ..toolkit.actions import Action
from ..toolkit.pen import Pen
from .scores import draw_stars

LEAST_ROW_HEIGHT, MOST_ROW_HEIGHT, LEAST_PITCH = 112, 170, 78
ICON_COLOURS = {"critter": theme.TEAMS["coral"], "predator": theme.TEAMS["predator"], "star": theme.ACCENT}
WON = (48, 82, 76)


class MapLevel(NamedTuple):
    """One level on the map."""

    number: str
    title: str
    tag: str
    stars: int | None  # None for a level with no goal
    is_chosen: bool
    action: Action


def heading_width(width: float) -> float:
    return min(290, max(176, width * 0.19))


def draw_chapter(pen: Pen, rect: FRect, chapter: Chapter, levels: Sequence[MapLevel], across: int) -> int | None:
    """Draw a row with room for `across` levels. Return the index of the level under the mouse."""
    inside, side = widgets.card(pen, rect), heading_width(rect.w)
    summary = pen.lines(chapter.summary, side - 16, 12.5)
    top = inside.centery - (70 + 18 * len(summary)) / 2
    pen.icon(chapter.icon, (inside.x + 26, top + 22), 46, ICON_COLOURS.get(chapter.icon, theme.TEXT))
    title = f"{chapter.number}  {chapter.title}" if chapter.number else chapter.title
    pen.text(title, (inside.x, top + 58), 16, face="bold", width=side - 8)
    pen.paragraph(chapter.summary, FRect(inside.x, top + 71, side - 16, 38), 12.5, theme.MUTED)

    pitch, hovered = (inside.w - side + 8) / across, None
    below = 58  # for a title of two lines, and the stars
    radius = min(42, (rect.h - 12 - below) / 2, pitch * 0.48)
    first = Vector2(inside.x + side + pitch / 2, rect.centery - below / 2)
    pen.fill(FRect(first.x, first.y - 1.5, pitch * (len(levels) - 1), 3), theme.CONTROL)
    for place, level in enumerate(levels):
        x = first.x + place * pitch
        is_hovered = pen.hot(FRect(x - pitch / 2, inside.y, pitch, inside.h), level.action)
        hovered = place if is_hovered else hovered
        _draw_level(pen, FRect(x - pitch / 2, first.y - radius, pitch, 2 * radius + below), radius, level, is_hovered)
    return hovered


def _draw_level(pen: Pen, rect: FRect, radius: float, level: MapLevel, is_hovered: bool) -> None:
    x, y = rect.centerx, rect.y + radius
    fill = theme.mix(WON if level.stars else theme.WELL, theme.TEXT, 0.14 if is_hovered else 0)
    pen.stamp(_hexagon(round(radius * pen.scale), fill, level.is_chosen), (x, y))
    is_lit = level.stars or level.is_chosen or is_hovered
    size = 18 if radius > 32 else 14
    pen.text(level.number, (x, y - size * 0.45), size, theme.TEXT if is_lit else theme.MUTED, "center", "bold")
    pen.text(level.tag, (x, y + size * 0.6), 12 if radius > 32 else 10.5, theme.MUTED, "center")
    lines = pen.lines(level.title, rect.w - 6, 13)
    shown = [lines[0], " ".join(lines[1:])] if len(lines) > 1 else lines
    middle = (y + radius + rect.bottom - 18) / 2
    for row, line in enumerate(shown):
        at = x, middle + 16 * (row - (len(shown) - 1) / 2)
        pen.text(line, at, 13, theme.TEXT if is_lit else theme.MUTED, "center", width=rect.w - 4)
    if level.stars is not None:
        draw_stars(pen, (x, rect.bottom - 11), level.stars, 16)


@lru_cache(maxsize=16)
def _hexagon(radius: int, fill: theme.Colour, is_chosen: bool) -> pygame.Surface:
    stroke = radius / 14
    corners = [Vector2(radius) + Vector2(0, radius - stroke).rotate(60 * corner) for corner in range(6)]
    points = " ".join(f"{corner.x},{corner.y}" for corner in corners)
    rim = f'stroke="{art.css(theme.ACCENT if is_chosen else fill)}" stroke-width="{stroke}" stroke-linejoin="round"'
    return art.vector(f'<polygon points="{points}" fill="{art.css(fill)}" {rim}/>', 2 * radius, 2 * radius)


def draw_details(pen: Pen, rect: FRect, heading: str, record: str, brief: str, row: Sequence[widgets.Button]) -> None:
    inside = widgets.card(pen, rect)
    inside.w = widgets.buttons(pen, inside.midright, row, 40, 15, leftwards=True) - inside.x - 16
    title = pen.text(heading, (inside.x, inside.y + 13), 18, face="bold", width=inside.w)
    pen.text(record, (title.right + 16, inside.y + 14), 13, theme.MUTED, width=inside.right - title.right - 16)
    pen.paragraph(brief, FRect(inside.x, inside.y + 31, inside.w, inside.h - 30), 13.5, theme.MUTED)
